"""The spans that annotators have flagged for the lead, and settling them."""

from typing import NamedTuple

from ner.errors import UserError
from server.annotation import actions
from server.documents.locking import LockedDocument, change_document
from server.documents.recorded import recorded_state
from server.documents.records import Action
from server.documents.state import DocumentState
from server.project import Collection
from server.quality.quotes import Quote, quote
from server.storage.documents import DocumentRow


class Question(NamedTuple):
    document: str
    #: The entity's ID in the `.ann`.
    entity: str
    type: str
    quote: Quote
    note: str
    #: Empty where the ledger no longer knows who flagged it.
    author: str


def questions(collection: Collection, entry: DocumentRow) -> list[Question]:
    """Those of one document, in text order."""
    if (state := recorded_state(collection, entry.name)) is None:
        return []
    marks, found = state.annotations, []
    for line in sorted((line for key, line in marks.entities.items() if key in marks.unsure), key=lambda e: e.span):
        flagged = collection.ledger.snapshots.last_adding(entry.id, f"\tUnsure {line.id}\n".encode(errors="replace"))
        note = marks.note(line.id)
        words = quote(state.text, *line.span.bounds)
        found.append(
            Question(
                entry.name, line.id, line.type, words, note.tail if note else "", flagged.author if flagged else ""
            )
        )
    return found


def settle(collection: Collection, document: str, entity: str, kind: str, author: str) -> Action:
    """Keep a flagged span under a type, or remove it if the type is empty. Returns the step, for undoing."""
    action = Action("review", author)

    def decide(locked: LockedDocument) -> DocumentState:
        marks = locked.state.annotations
        if entity not in marks.unsure or entity not in marks.entities:
            raise UserError(f"That span of {locked.files.label} has been settled by somebody else.")
        span = marks.entities[entity].span
        if not kind:
            actions.reject(locked, {entity}, action)
        elif kind == span.type:
            actions.accept(locked, {entity}, action)
        else:
            actions.correct(locked, entity, span._replace(type=kind), action)
        return locked.state

    actions.confirm_sources(collection, actions.accepted_sources(change_document(collection, document, decide)), action)
    return action
