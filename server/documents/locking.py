"""A document under its lock: reading what changed into the ledger, and writing so that a crash loses nothing."""

import json
import logging
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import asdict, replace
from typing import TypeVar

from brat_plugin.documents import QUIET, STALL, Changed, DocumentFiles, signature, sync_folder
from brat_plugin.edit_log import Edit, logged_edits
from brat_plugin.marks import Annotations
from ner.errors import UserError
from ner.messages import to_json
from server.documents import gold
from server.documents.conflicts import refuse_conflict_copy, refuse_merge_markers
from server.documents.decisions import decisions, is_lost_write, vanished
from server.documents.races import raced_state
from server.documents.records import Action, annotations_after, load_suggestions, read_state, record_change
from server.documents.renames import renamed_record
from server.documents.state import DocumentState, Suggestions, without_stale_markers
from server.project import Collection, check_name
from server.storage.documents import DocumentRecord
from server.storage.snapshots import Cause
from server.storage.texts import digest
from server.team.access import check_inside

log = logging.getLogger(__name__)

#: How long a command waits for a file that somebody keeps writing, in seconds.
PATIENCE = 30
T = TypeVar("T")


class DocumentMissing(UserError):
    """There is no such document."""


class DocumentBusy(UserError):
    """Somebody else keeps writing the document."""


@contextmanager
def lock_document(collection: Collection, name: str, *, patience: float = PATIENCE) -> Iterator["LockedDocument"]:
    """Lock a document against every other writer of ours, our Brat among them, and bring its record up to date.

    Hold one document at a time. Raises `UserError` if it cannot be read.
    """
    with document_lock(collection, name):
        yield LockedDocument(collection, name, patience)


def document_lock(collection: Collection, name: str) -> AbstractContextManager[None]:
    """A document's lock alone, which needs no ledger."""
    check_name(name, "The document")
    return collection.project.locks.hold(f"document {collection.name}/{name}")


def change_document(
    collection: Collection, name: str, step: "Callable[[LockedDocument], T]", *, patience: float = PATIENCE
) -> T:
    """Take a step that writes a document. If another writer comes first, it is taken again on what they wrote."""
    with lock_document(collection, name, patience=patience) as locked:
        while True:
            try:
                return step(locked)
            except Changed:
                locked.sync_from_disk()


class LockedDocument:
    """A locked document. `state` and `record` follow each `look` and `write`."""

    state: DocumentState
    record: DocumentRecord

    def __init__(self, collection: Collection, name: str, patience: float = PATIENCE) -> None:
        self.collection, self.name = collection, name
        self._deadline = time.monotonic() + patience
        self.ledger = collection.ledger
        self.files = DocumentFiles(f"{collection.folder}/{name}", f"{collection.name}/{name}")
        self.sync_from_disk()

    def update(self, **columns: object) -> None:
        """Change the document's record in the ledger."""
        self.ledger.documents.update(self.record, **columns)

    def texts(self) -> list[str]:
        """The versions of its text that the ledger keeps, the newest first."""
        return self.ledger.texts.of(self.record.id)

    def snapshot(self, identifier: int) -> Annotations | None:
        return annotations_after(self.ledger, self.record.id, identifier)

    def mark_open(self, user: str) -> None:
        """Note that somebody has the document open."""
        self.update(opened_at=time.time(), opened_by=user)

    def sync_from_disk(self) -> None:
        """DocumentRecord what changed in the files."""
        record = self.ledger.documents.find(self.collection.name, self.name)
        seen, text, content = self._read(record)
        if record is None or record.digest != digest(text):
            record = renamed_record(self.collection, self.name, seen, digest(text), content) or record
        self.record = record = record or self.ledger.documents.create(self.collection.name, self.name)
        if record.intended is not None:
            self._recover(text, content)
        suggestions = load_suggestions(record.suggestions)
        found = Annotations.parse(content, record.next_id)
        if found.too_new:
            raise UserError(f"{self.files.label}.ann was marked by a newer brat-assist. Upgrade it.")
        after = without_stale_markers(found, suggestions, text)
        if record.content == content and record.digest == digest(text):
            self.state = read_state(self.collection, record, text, after, suggestions)
            if record.signature != seen:
                self.update(signature=seen, **_summary(self.state))
            return
        self._take_in(text, found, content, seen)

    def write(
        self,
        annotations: Annotations,
        action: Action,
        *,
        suggestions: Suggestions | None = None,
        done: bool | None = None,
    ) -> None:
        """Replace the `.ann`, under a new stamp. Raises `Changed`, having harmed nothing, if another writer came first.

        The intention is recorded first. After a crash, the stamp in the file says whether it was carried out.
        """
        state, record = self.state, self.record
        suggestions = state.suggestions if suggestions is None else suggestions
        stamped = annotations.stamped(record.revision + 1, done=state.annotations.done if done is None else done)
        content = stamped.to_bytes()
        with self.ledger.transaction():
            intention = json.dumps([asdict(action), to_json(suggestions)])
            self.update(intended=content, intention=intention, revision=stamped.revision, next_id=stamped.next_id)
        # Waiting for the disk is most of what a pass over many files takes, and suggestions can be made again.
        expendable = action.cause == "model" and record.version == 1 and stamped.only_suggestions
        try:
            self.files.replace_annotations(record.content, content, sync=not expendable)
        except OSError as error:
            message = f"{self.files.label}.ann cannot be written ({error.strerror}). It is unchanged; mend that."
            raise UserError(message) from error
        if action.cause != "model":
            sync_folder(self.files.ann)
        seen = signature(self.files.stem)
        # Where the files are no longer as we left them, the signature must not vouch for them.
        intact = self.files.read_annotations() == content and seen.split()[:1] == record.signature.split()[:1]
        with self.ledger.transaction():
            self._record(action, state.text, state.annotations, stamped, suggestions, content)
            self.update(signature=seen if intact else "")

    def update_suggestions(self, suggestions: Suggestions) -> None:
        """Store new confidences and reasons for a file that stays as it is."""
        if suggestions != self.state.suggestions:
            self.update(suggestions=to_json(suggestions))
            self.state = replace(self.state, suggestions=suggestions)

    def dismiss_loss(self, reported: int | None = None) -> None:
        """Stop reporting that work vanished from the file, because the lead meant it to.

        `reported` is the snapshot that the lead was told of, so that an old page cannot dismiss a newer loss.
        """
        if reported is not None and self.record.lost not in (None, reported):
            raise UserError(f"More work has vanished from {self.files.label} since this page was opened. Look again.")
        self.state = replace(self.state, lost=False)
        self.update(lost=None, version=self.record.version + 1, **_summary(self.state))

    def _read(self, record: DocumentRecord | None) -> tuple[str, str, bytes]:
        """The signature, text and `.ann`, from a moment when nobody else was writing them."""
        files = self.files
        while True:
            if not (seen := signature(files.stem)):
                raise DocumentMissing(f"There is no document {files.label}.txt. Check its name.")
            known = record is not None and record.signature == seen
            refuse_conflict_copy(files)
            check_inside(self.collection, self.name)
            wait = 0.0 if known else QUIET - files.age()
            if wait <= 0 and (read := self._contents(seen)):
                text, content = read
                if not known and record and _is_stump(content, record.content):
                    files.await_truncation()
                    wait = STALL * QUIET - files.age()
                if wait <= 0 and signature(files.stem) == seen:
                    refuse_merge_markers(files, text, content)
                    return seen, text, content
            if time.monotonic() + wait > self._deadline:
                raise DocumentBusy(f"Something keeps writing {files.label}. Try again when it has finished.")
            time.sleep(min(max(wait, 0), QUIET))

    def _contents(self, seen: str) -> tuple[str, bytes] | None:
        """The text and the `.ann`; None if they were moved just now, which is no fault to remember."""
        try:
            return self.files.read_text(), self.files.read_annotations()
        except OSError as error:
            if signature(self.files.stem) != seen:
                return None
            raise UserError(f"{self.files.label} cannot be read ({error.strerror}). Mend that.") from error

    def _take_in(self, text: str, found: Annotations, content: bytes, seen: str) -> None:
        """DocumentRecord a change that we did not write."""
        record, suggestions = self.record, load_suggestions(self.record.suggestions)
        known = Annotations.parse(record.content)
        known = raced_state(self.ledger, record, known, found) or known
        action = Action(self._cause(known, found, content))
        edited = action.cause == "edit" and known.lines != found.lines
        edits: list[Edit] = []
        if edited:
            latest = self.ledger.snapshots.latest(record.id)
            edits = logged_edits(self.collection.project.data, self.files.label, latest.time if latest else 0)
        wordings = [text]
        if edited and record.digest != digest(text):
            # Both files have changed. Spans that still fit the old text were decided on before it was edited.
            wordings[:0] = [old for old in self.texts()[:1] if all(each.fits(old) for each in found.entities.values())]
        with self.ledger.transaction():
            for wording in wordings:
                before, after = (without_stale_markers(marks, suggestions, wording) for marks in (known, found))
                self._record(action, wording, before, after, suggestions, content, edits)
            self.update(signature=seen)
            if edited:
                opened_at = max(record.opened_at, time.time() - self.files.age())
                self.update(opened_at=opened_at, opened_by=edits[-1].user if edits else "")
        if action.cause == "lost":
            advice = f" `brat-assist history {self.files.label}` restores the human work that vanished." * bool(
                record.lost
            )
            log.warning(
                "%s.ann was cut short or set back; what it lacks is not read as rejected.%s", self.files.label, advice
            )

    def _cause(self, known: Annotations, found: Annotations, content: bytes) -> Cause:
        # A stamp that is ahead of the ledger means that the ledger is a backup, and has missed some writes.
        if not self.record.digest or (found.revision > self.record.revision and not vanished(known, found)):
            return "found"
        return "lost" if is_lost_write(known.to_bytes(), content) else "edit"

    def _recover(self, text: str, content: bytes) -> None:
        """Settle a write that was intended and never confirmed."""
        record = self.record
        assert record.intended is not None and record.intention
        intended = Annotations.parse(record.intended)
        with self.ledger.transaction():
            if Annotations.parse(content).revision == intended.revision:
                action, suggestions = json.loads(record.intention)
                before = without_stale_markers(
                    Annotations.parse(record.content), load_suggestions(record.suggestions), text
                )
                self._record(Action(**action), text, before, intended, load_suggestions(suggestions), record.intended)
            self.update(intended=None, intention=None)

    def _record(
        self,
        action: Action,
        text: str,
        before: Annotations,
        after: Annotations,
        suggestions: Suggestions,
        content: bytes,
        edits: Sequence[Edit] = (),
    ) -> None:
        """Move the record on to a new state of the files, inside a transaction."""
        record, wording = self.record, digest(text)
        reworded = wording != record.digest
        if reworded:
            self.ledger.texts.add(record.id, text)
        if action.cause == "lost" and record.lost is None and vanished(before, after):
            latest = self.ledger.snapshots.latest(record.id)
            self.update(lost=latest and latest.id)
        elif record.lost and not vanished(self.snapshot(record.lost) or after, after):
            self.update(lost=None)
        human = action.cause != "model" and (action.cause == "found" or content != record.content)
        if human:
            verdict = action.cause in ("edit", "review", "done")
            record_change(
                self.ledger,
                record,
                action,
                before,
                after,
                decisions(before, after, text) if verdict else (),
                wording,
                edits,
            )
        if after.done and (action.cause in ("done", "found") or not record.done_digest):
            self.update(done_digest=wording)
        elif not after.done and (action.cause == "reopen" or record.done_digest == wording):
            self.update(done_digest="")
        self.state = read_state(self.collection, record, text, after, suggestions)
        self.update(
            content=content,
            suggestions=to_json(suggestions),
            intended=None,
            intention=None,
            digest=wording,
            revision=max(record.revision, after.revision),
            next_id=after.next_id,
            version=record.version + (human or reworded),
            **_summary(self.state),
        )


def _is_stump(content: bytes, known: bytes) -> bool:
    """Whether a file looks like one that Brat is in the middle of saving."""
    return len(content) < len(known) and not content.endswith(b"\n")


def _summary(state: DocumentState) -> dict[str, object]:
    """The columns from which documents are listed without opening them."""
    marks = state.annotations
    return {
        "presence": "present",
        "done": marks.done,
        "exclusion": gold.exclusion(state),
        "reviewable": not state.segments or any(segment.side == "target" for segment in state.segments),
        "spans": sum(state.side(line) == "target" for line in marks.human.values()),
        "pending": len(state.pending_on("target")),
        "unsure": len(marks.unsure),
        "problems": to_json(state.problems()),
    }
