"""Moving a document's record in the ledger to a new state of its files, whoever wrote them.

The caller must hold the document's lock.
"""

import json
import logging
import time
from collections.abc import Sequence

from brat_plugin.edit_log import Edit, logged_edits
from brat_plugin.standoff.annotations import Annotations
from brat_plugin.standoff.documents import DocumentFiles
from ner.messages import to_json
from server.documents import gold
from server.documents.decisions import decisions, is_lost_write, vanished, without_sources
from server.documents.races import raced_state
from server.documents.records import Action, annotations_after, load_suggestions, read_state, record_change
from server.documents.stable_files import StableFiles
from server.documents.state import DocumentState, Suggestions, without_stale_markers
from server.project import Collection
from server.storage.documents import DocumentRecord
from server.storage.ledger import Ledger
from server.storage.snapshots import Cause
from server.storage.texts import digest

log = logging.getLogger(__name__)


def record_transition(
    collection: Collection,
    record: DocumentRecord,
    action: Action,
    text: str,
    before: Annotations,
    after: Annotations,
    suggestions: Suggestions,
    content: bytes,
    edits: Sequence[Edit] = (),
) -> DocumentState:
    """Record that the `.ann` now holds `content`, and return the new state. The caller must open a transaction."""
    ledger, text_digest = collection.ledger, digest(text)
    update = ledger.documents.update
    text_changed = text_digest != record.digest
    if text_changed:
        ledger.texts.add(record.id, text)
    if action.cause == "lost" and record.lost is None and vanished(before, after):
        latest = ledger.snapshots.latest(record.id)
        update(record, lost=latest and latest.id)
    elif record.lost and not vanished(annotations_after(ledger, record.id, record.lost) or after, after):
        update(record, lost=None)
    is_human = action.cause != "model" and (action.cause == "found" or content != record.content or text_changed)
    if is_human:
        decides = action.cause in ("edit", "review", "done") and not action.implied
        decided = without_sources(decisions(before, after, text), record.name, suggestions) if decides else []
        record_change(ledger, record, action, before, after, decided, text_digest, edits)
    if after.done and (action.cause in ("done", "found") or action.vouches or not record.done_digest):
        update(record, done_digest=text_digest)
    elif not after.done and (action.cause == "reopen" or before.done or record.done_digest == text_digest):
        update(record, done_digest="")
    state = read_state(collection, record, text, after, suggestions)
    update(
        record,
        content=content,
        suggestions=to_json(suggestions),
        intended=None,
        intention=None,
        digest=text_digest,
        revision=max(record.revision, after.revision),
        next_id=after.next_id,
        version=record.version + (is_human or text_changed),
        **summary_columns(ledger, record, state),
    )
    return state


def record_outside_change(
    collection: Collection, record: DocumentRecord, files: DocumentFiles, on_disk: StableFiles, found: Annotations
) -> DocumentState:
    """Record a change that another program wrote. `found` is the parsed `.ann`."""
    ledger, suggestions = collection.ledger, load_suggestions(record.suggestions)
    known = Annotations.parse(record.content)
    known = raced_state(ledger, record, known, found) or known
    action = Action(_cause(record, known, found, on_disk.content))
    edited = action.cause == "edit" and known.lines != found.lines
    edits: list[Edit] = []
    if edited:
        latest = ledger.snapshots.latest(record.id)
        edits = logged_edits(collection.project.data, files.label, latest.time if latest else 0)
    text_versions = [on_disk.text]
    if edited and record.digest != digest(on_disk.text):
        # Both files have changed. Spans that still fit the old text were decided on before it was edited.
        previous = ledger.texts.of(record.id)[:1]
        text_versions[:0] = [old for old in previous if all(line.fits(old) for line in found.entities.values())]
    with ledger.transaction():
        for text in text_versions:
            before, after = (without_stale_markers(each, suggestions, text) for each in (known, found))
            state = record_transition(
                collection, record, action, text, before, after, suggestions, on_disk.content, edits
            )
        ledger.documents.update(record, signature=on_disk.signature)
        if edited:
            opened_at = max(record.opened_at, time.time() - files.age())
            ledger.documents.update(record, opened_at=opened_at, opened_by=edits[-1].user if edits else "")
    if action.cause == "lost":
        advice = f" `brat-assist history {files.label}` restores the human work that vanished." if record.lost else ""
        log.warning("%s.ann was cut short or set back; what it lacks is not read as rejected.%s", files.label, advice)
    return state


def recover_interrupted_write(collection: Collection, record: DocumentRecord, on_disk: StableFiles) -> None:
    """Record a write that a crash interrupted if it reached the file, and otherwise forget it."""
    assert record.intended is not None and record.intention
    intended, text = Annotations.parse(record.intended), on_disk.text
    with collection.ledger.transaction():
        if Annotations.parse(on_disk.content).revision == intended.revision:
            fields, stored, *_ = json.loads(record.intention)
            action, suggestions = Action(**fields), load_suggestions(stored)
            before = without_stale_markers(
                Annotations.parse(record.content), load_suggestions(record.suggestions), text
            )
            record_transition(collection, record, action, text, before, intended, suggestions, record.intended)
        collection.ledger.documents.update(record, intended=None, intention=None)


def stopped_between_files(record: DocumentRecord, on_disk: StableFiles) -> bool:
    """Whether a write of ours has replaced the `.txt`, and not yet the `.ann` that goes with it."""
    intended_text = json.loads(record.intention or "[]")[2:]
    return intended_text == [digest(on_disk.text)] != [record.digest] and on_disk.content == record.content


def _cause(record: DocumentRecord, known: Annotations, found: Annotations, content: bytes) -> Cause:
    # A stamp that is ahead of the ledger means that the ledger is a backup, and has missed some writes.
    if not record.digest or (found.revision > record.revision and not vanished(known, found)):
        return "found"
    return "lost" if is_lost_write(known.to_bytes(), content) else "edit"


def summary_columns(ledger: Ledger, record: DocumentRecord, state: DocumentState) -> dict[str, object]:
    """The columns from which documents are listed without opening them."""
    annotations = state.annotations
    return {
        "presence": "present",
        "done": annotations.done,
        "exclusion": gold.exclusion(state),
        "reviewable": not state.segments or any(segment.side == "target" for segment in state.segments),
        "spans": sum(state.side(line) == "target" for line in annotations.human.values()),
        "pending": len(state.pending_on("target")),
        "unsure": len(annotations.unsure),
        "problems": to_json(state.problems(lambda: ledger.texts.of(record.id))),
    }
