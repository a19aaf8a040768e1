"""The spans that annotators have flagged for the lead, and settling them."""

from typing import NamedTuple

from ner.documents import Document
from ner.errors import UserError
from ner.messages import Message
from ner.parallel import Verse
from ner.spans import overlap
from server.annotation import actions
from server.annotation.stepping import take_step
from server.documents.locking import LockedDocument
from server.documents.recorded import recorded_state
from server.documents.records import Action
from server.documents.state import DocumentState
from server.project import Collection
from server.quality.quotes import Quote, quote
from server.storage.documents import DocumentRow


class UnsureSpan(NamedTuple):
    document: str
    #: The entity's ID in the `.ann`.
    entity: str
    type: str
    quote: Quote
    note: str
    #: Empty where the ledger no longer knows who flagged it.
    author: str
    #: In parallel text, the verse in whose translation it stands.
    verse: Verse | None


def unsure_spans(collection: Collection, row: DocumentRow) -> list[UnsureSpan]:
    """The unsure spans of one document, in text order."""
    if (state := recorded_state(collection, row.name)) is None:
        return []
    annotations, found = state.annotations, []
    verses = _verses(collection, state)
    for line in sorted(
        (line for key, line in annotations.entities.items() if key in annotations.unsure), key=lambda e: e.span
    ):
        flagged = collection.ledger.snapshots.last_adding(row.id, f"\tUnsure {line.id}\n".encode(errors="replace"))
        note = annotations.note(line.id)
        words = quote(state.text, *line.span.bounds)
        verse = next((each for each in verses if each.target and overlap(each.target.segment, line.span)), None)
        about = note.tail if note else "", flagged.author if flagged else ""
        found.append(UnsureSpan(row.name, line.id, line.type, words, *about, verse))
    return found


def settle(collection: Collection, document: str, entity: str, kind: str, author: str) -> Action:
    """Keep a flagged span under a type, or remove it if the type is empty. Returns the step, for undoing."""

    def decide(locked: LockedDocument) -> None:
        annotations = locked.state.annotations
        if entity not in annotations.unsure or entity not in annotations.entities:
            raise UserError("That span of %(document)s has been settled by somebody else.", document=locked.files.label)
        span = annotations.entities[entity].span
        if not kind:
            actions.reject(locked, {entity}, step.action)
        elif kind == span.type:
            actions.accept(locked, {entity}, step.action)
        else:
            actions.correct(locked, entity, span._replace(type=kind), step.action)

    with take_step(collection, author, Message("settling an unsure span"), document=document) as step:
        step.change(document, decide)
    return step.action


def _verses(collection: Collection, state: DocumentState) -> list[Verse]:
    """The verses that have their translation in this document, also those that somebody is unsure of."""
    source = collection.task.source_document(state.name)
    states = filter(None, (state, recorded_state(collection, source) if source else None))
    verses = collection.task.verses(Document(each.name, each.text, tuple(each.segments)) for each in states)
    return [verse for verse in verses if verse.target and verse.target.document.name == state.name]
