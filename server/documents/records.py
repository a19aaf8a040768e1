"""Between a document's rows in the ledger and what they mean: reading its state, and recording a change."""

import json
import secrets
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from brat_plugin import standoff
from brat_plugin.edit_log import Edit
from brat_plugin.standoff.annotations import Annotations
from ner.messages import from_json
from ner.spans import Bounds, Source, Span, Suggestion
from server.documents.decisions import Decision
from server.documents.state import DocumentState, Suggestions, with_new_words
from server.project import Collection
from server.storage.decisions import DecisionRow
from server.storage.documents import DocumentRecord
from server.storage.ledger import Ledger
from server.storage.snapshots import Cause, Snapshot
from server.storage.texts import digest


@dataclass(frozen=True)
class Action:
    """Who changes a file, and why. Writes that share an action are undone together."""

    cause: Cause
    author: str = ""
    bulk: bool = False
    #: The snapshots whose decisions it takes back.
    undoes: tuple[int, ...] = ()
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    #: The snapshot that it puts back, with the decisions that stood then.
    restores: int = 0
    #: The entities that it leaves as they are, although it undoes their snapshot. The decisions on them stand.
    kept: tuple[str, ...] = ()
    #: Whether it only follows from a decision elsewhere, as a source span follows its translation.
    implied: bool = False
    #: Whether a done document stays done although its text gains words.
    vouches: bool = False

    def joined(self, later: "Action") -> "Action":
        """One action for two changes that are written at once."""
        return replace(
            later if self.cause == "review" else self,
            bulk=self.bulk or later.bulk,
            undoes=self.undoes + later.undoes,
            kept=self.kept + later.kept,
            implied=self.implied and later.implied,
            vouches=self.vouches or later.vouches,
        )


def load_suggestions(stored: str) -> dict[str, Suggestion]:
    return {
        key: Suggestion(Span(*span), confidence, from_json(reason), source and Source(source[0], Span(*source[1])))
        for key, (span, confidence, reason, source) in json.loads(stored).items()
    }


def read_state(
    collection: Collection, record: DocumentRecord, text: str, annotations: Annotations, suggestions: Suggestions
) -> DocumentState:
    """A document's files with the rejections and the done text that the ledger keeps."""
    ledger, text_digest = collection.ledger, digest(text)
    rejected = follow_bounds(ledger, record.id, ledger.decisions.rejected_bounds(record.id), text)
    state = DocumentState(
        record.name, collection.task, text, annotations, suggestions, frozenset(rejected), bool(record.lost)
    )
    if record.done_digest in ("", text_digest):
        return state
    return with_new_words(state, ledger.texts.find(record.id, record.done_digest) or "")


def follow_bounds(ledger: Ledger, document: int, by_digest: Mapping[str, list[Bounds]], text: str) -> set[Bounds]:
    """Where offsets into earlier versions of a document's text stand in this one."""
    found = set[Bounds]()
    for old_digest, bounds in by_digest.items():
        if old_digest in ("", digest(text)):
            found.update(bounds)
        elif (old := ledger.texts.find(document, old_digest)) is not None:
            from server.documents.offsets import TextEdit

            found.update(filter(None, map(TextEdit(old, text).map_bounds, bounds)))
    return found


def annotations_after(ledger: Ledger, document: int, snapshot: int) -> Annotations | None:
    """The `.ann` as a change left it, unless that is no longer kept."""
    content = ledger.snapshots.content(document, snapshot)
    return None if content is None else Annotations.parse(content)


def record_change(
    ledger: Ledger,
    record: DocumentRecord,
    action: Action,
    before: Annotations,
    after: Annotations,
    decided: Iterable[Decision],
    text_digest: str,
    edits: Sequence[Edit] = (),
) -> None:
    """Keep a snapshot of a change, with the decisions that it holds and without those that it takes back.

    `edits` are those that a stock Brat logged, which tell the authors of a change that we did not write.
    """
    now, authors = time.time(), ", ".join(dict.fromkeys(edit.user for edit in edits)) or action.author
    added = b"" if action.cause == "found" else _lines_only_in(after, before)
    removed, finished = _lines_only_in(before, after), after.done - before.done
    change = Snapshot(0, action.id, now, authors, action.cause, 0, removed, added, finished, record.digest, text_digest)
    snapshot = ledger.snapshots.add(record.id, change, max(record.revision, after.revision), after.to_bytes())
    for kind, line, suggested in decided:
        author = next((edit.user for edit in reversed(edits) if edit.concerns(line)), action.author)
        words = line.tail.encode(errors="replace").decode()
        columns = (kind, suggested, line.id, *line.span, words, text_digest)
        ledger.decisions.add(DecisionRow(record.id, snapshot, now, author, action.bulk, *columns))
    ledger.snapshots.mark_undone(record.id, snapshot, action.undoes, action.restores, action.kept)


def _lines_only_in(one: Annotations, other: Annotations) -> bytes:
    shared = {line.content for line in other.lines}
    return standoff.serialise(line for line in one.unstamped().lines if line.content not in shared)
