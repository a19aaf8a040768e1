"""Each annotator's copy of a shared document: making it, leading them to it, and reading the finished ones.

The caller must hold no document lock.
"""

from collections.abc import Iterable
from contextlib import AbstractContextManager, suppress
from dataclasses import replace
from functools import partial
from itertools import groupby
from typing import NamedTuple

from brat_plugin.standoff.annotations import Annotations
from brat_plugin.standoff.documents import DocumentFiles, save, signature
from ner.documents import Document
from ner.errors import UserError
from ner.runtime.files import write_atomically
from ner.spans import overlap
from server.annotation.text_edits import follow, replace_text
from server.documents.locking import LockedDocument, document_lock, lock_document
from server.documents.offsets import has_new_words
from server.documents.recorded import recorded_state
from server.documents.records import Action
from server.documents.state import DocumentState
from server.project import Collection, check_name
from server.sets.names import FOLDER, own_copy_name
from server.storage.documents import DocumentRow
from server.storage.ledger import LedgerError
from server.storage.sets import SetRow, SharedRow
from server.storage.texts import digest


class AnnotationSet(NamedTuple):
    """One person's finished work on a document, under that document's name."""

    annotator: str
    document: Document
    saw_suggestions: bool


def sets_lock(collection: Collection) -> AbstractContextManager[None]:
    """Held while sets are handed out or merged, and taken before any document's lock."""
    return collection.project.locks.hold(f"sets of {collection.name}")


def finished_sets(collection: Collection) -> dict[str, list[AnnotationSet]]:
    """By the name of each document that has any."""
    ledger, found = collection.ledger, {}
    finished = (row for row in ledger.sets.of_collection(collection.name) if row.done)
    for (identifier, name), rows in groupby(finished, lambda row: (row.document, row.name)):
        saw_suggestions = ledger.sets.saw_suggestions(identifier)
        found[name] = [
            AnnotationSet(row.annotator, replace(state.document, name=name), saw_suggestions)
            for row in rows
            if (state := current_state(collection, row))
        ]
    return found


def current_state(collection: Collection, row: SetRow) -> DocumentState | None:
    """A finished copy as the ledger last saw it, once it has its document's text. None if that has reopened it."""
    with suppress(UserError):
        follow_text(collection, row)
        state = recorded_state(collection, row.copy_name)
        return state if state and state.annotations.done else None
    return None


def working_name(collection: Collection, name: str, person: str, *, is_lead: bool) -> str:
    """What a person sees at a document's address: the document itself, or their own copy, which is made if need be.

    An annotator never reaches a shared document itself. A lead does, unless they are still annotating a copy of it.
    """
    check_name(name)
    ledger = collection.ledger
    try:
        record = ledger.documents.find(collection.name, name)
    except LedgerError:
        if _has_copies(collection, name):
            raise
        return name
    if (record is None or record.presence != "present") and (
        collection.settings.overlap_share or _has_copies(collection, name)
    ):
        with suppress(UserError), lock_document(collection, name) as locked:
            record = locked.record
    shared = record and ledger.sets.shared(record.id)
    if record is None or not (
        shared or collection.is_due_for_overlap(record.id) or _has_stray_copy(collection, record, person)
    ):
        return name
    own = next((row for row in ledger.sets.of(record.id) if row.annotator == person), None)
    is_closed = record.done or bool(shared and shared.differences is not None)
    if is_lead and (own is None or (is_closed and (own.done or not (own.started or own.merged)))):
        return name
    if own is None and is_closed:
        raise UserError("%(document)s was shared out to other people. Choose another document.", document=name)
    if own is None:
        with sets_lock(collection):
            own = own_set(collection, name, person)
    follow_text(collection, own)
    return own.copy_name


def share(collection: Collection, name: str, wanted: int | None = None, *, suggested: bool | None = None) -> SharedRow:
    """Have a document annotated by several people, by default as the settings say. The caller must hold `sets_lock`."""
    sets, settings = collection.ledger.sets, collection.settings
    with lock_document(collection, name) as locked:
        if (shared := sets.shared(locked.record.id)) is None:
            seed = locked.state.annotations.unstamped()
            suggested = settings.overlap_suggestions if suggested is None else suggested
            seed = seed if suggested else seed.without(seed.suggested)
            columns = settings.overlap_annotators, bool(seed.suggested), seed.to_bytes(), locked.record.digest
            shared = SharedRow(locked.record.id, *columns)
            locked.update(opened_at=0, opened_by="")  # Whoever had it open goes on in a copy.
        sets.share(shared := shared._replace(wanted=wanted or shared.wanted))
        if shared.differences is None:
            locked.change(_withdraw_suggestions)
    return shared


def own_set(collection: Collection, name: str, person: str, start: Annotations | None = None) -> SetRow:
    """A person's set. A new one begins as `start`, or else as all others did. The caller must hold `sets_lock`."""
    ledger, shared = collection.ledger, share(collection, name)
    if all(row.annotator != person for row in ledger.sets.of(shared.document)):
        state, copy = recorded_state(collection, name), own_copy_name(name, person)
        assert state
        if ledger.sets.of_copy(collection.name, copy):  # That of a document which had this name before.
            copy = own_copy_name(name, f"{person} {shared.document}")
        if start is None:
            seed_text = ledger.texts.find(shared.document, shared.digest) or state.text
            seed = replace(state, text=seed_text, annotations=Annotations.parse(shared.seed))
            start = follow(seed, state.text, drop_stranded=True).annotations
            start = start.without(
                {key for key in start.pending if start.entities[key].type not in collection.types(name)}
            )
        # Files that are there already hold this person's work, from before a crash or a restored ledger.
        if not signature(f"{collection.folder}/{copy}"):
            _write_files(collection, copy, state.text, start.to_bytes())
        with lock_document(collection, copy) as locked:
            ledger.sets.add(shared.document, person, locked.record.id)
    return next(row for row in ledger.sets.of(shared.document) if row.annotator == person)


def follow_text(collection: Collection, row: SetRow) -> None:
    """Give a copy its document's present text, and the text of the source file that is shown beside it."""
    if (text := _newer_text(collection, row.name, row.copy_name)) is not None:
        with lock_document(collection, row.copy_name) as locked:
            locked.change_whole(partial(_take_text, text=text, is_merged=row.merged is not None))
    source, beside = map(collection.task.source_document, (row.name, row.copy_name))
    if source and beside and (text := _newer_text(collection, source, beside)) is not None:
        _write_files(collection, beside, text, b"")
        with lock_document(collection, beside):
            pass


def copies_of(collection: Collection, names: Iterable[str]) -> list[str]:
    """The names of all copies of these documents."""
    wanted = set(names)
    return [row.copy_name for row in collection.ledger.sets.of_collection(collection.name) if row.name in wanted]


def hidden_documents(collection: Collection) -> set[str]:
    """The names of the documents whose own `.ann` no annotator may read."""
    shared = collection.ledger.sets.all_shared(collection.name)
    return {row.name for row in collection.documents() if row.id in shared} if shared else set()


def _take_text(locked: LockedDocument, text: str, is_merged: bool) -> None:
    """Until the merge, a finished copy that gains words goes back to its annotator, who has not read them."""
    was_read = any(done.new_text == digest(text) for done in locked.ledger.snapshots.standing_dones(locked.record.id))
    action, needs_review = Action("repair"), not (is_merged or was_read) and has_new_words(locked.state.text, text)
    replace_text(locked, text, action, needs_review=needs_review, drop_stranded=True)
    if (annotations := _with_returned_spans(locked)) is not locked.state.annotations:
        locked.write(annotations, action)


def _with_returned_spans(locked: LockedDocument) -> Annotations:
    """With the spans that were dropped when this very text was replaced, now that the lead has taken that back."""
    state, snapshots, text_digest = locked.state, locked.ledger.snapshots, digest(locked.state.text)
    annotations = state.annotations
    for change in snapshots.replacing_text(locked.record.id, text_digest):
        previous = snapshots.previous(locked.record.id, change.id)
        before, after = (previous and locked.snapshot(previous.id)) or Annotations(), locked.snapshot(change.id)
        for key, line in before.human.items():
            is_free = not any(key == each.id or overlap(each.span, line.span) for each in annotations.entities.values())
            if after and key not in after.entities and is_free and line.span.bounds not in state.rejected:
                own = (each for each in before.lines if each.id == key or list(each.targets) == [key])
                annotations = annotations.with_lines([*annotations.lines, *own])
    return annotations


def _has_copies(collection: Collection, name: str) -> bool:
    """Whether any document of its folder has."""
    return (collection.folder / name).with_name(FOLDER).exists()


def _has_stray_copy(collection: Collection, row: DocumentRow, person: str) -> bool:
    """Whether a person has a copy that the ledger has forgotten, as after it was lost."""
    copy, sets = own_copy_name(row.name, person), collection.ledger.sets
    is_there = bool(signature(f"{collection.folder}/{copy}"))
    return is_there and not sets.of_copy(collection.name, copy) and sets.is_untouched(row.id)


def _withdraw_suggestions(locked: LockedDocument) -> None:
    annotations = locked.state.annotations
    if annotations.replaceable:
        locked.write(annotations.without(annotations.replaceable), Action("model"), suggestions={})


def _newer_text(collection: Collection, name: str, copy: str) -> str | None:
    original, own = (collection.ledger.documents.find(collection.name, each) for each in (name, copy))
    if original is None or (own and own.digest == original.digest):
        return None
    return collection.ledger.texts.find(original.id, original.digest)


def _write_files(collection: Collection, name: str, text: str, content: bytes) -> None:
    files, documents = DocumentFiles(f"{collection.folder}/{name}", name), collection.ledger.documents
    with document_lock(collection, name):
        files.txt.parent.mkdir(parents=True, exist_ok=True)
        save(files.ann, content)
        write_atomically(files.txt, text.encode())
        record = documents.find(collection.name, name) or documents.create(collection.name, name)
        documents.update(record, signature=signature(files.stem))  # There is no other writer to wait for.
