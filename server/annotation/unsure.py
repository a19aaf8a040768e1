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


class UnsureSpan(NamedTuple):
    document: str
    #: The entity's ID in the `.ann`.
    entity: str
    type: str
    quote: Quote
    note: str
    #: Empty where the ledger no longer knows who flagged it.
    author: str


def unsure_spans(collection: Collection, row: DocumentRow) -> list[UnsureSpan]:
    """The unsure spans of one document, in text order."""
    if (state := recorded_state(collection, row.name)) is None:
        return []
    annotations, found = state.annotations, []
    for line in sorted(
        (line for key, line in annotations.entities.items() if key in annotations.unsure), key=lambda e: e.span
    ):
        flagged = collection.ledger.snapshots.last_adding(row.id, f"\tUnsure {line.id}\n".encode(errors="replace"))
        note = annotations.note(line.id)
        words = quote(state.text, *line.span.bounds)
        found.append(
            UnsureSpan(
                row.name, line.id, line.type, words, note.tail if note else "", flagged.author if flagged else ""
            )
        )
    return found


def settle(collection: Collection, document: str, entity: str, kind: str, author: str) -> Action:
    """Keep a flagged span under a type, or remove it if the type is empty. Returns the step, for undoing."""
    action = Action("review", author)

    def decide(locked: LockedDocument) -> DocumentState:
        annotations = locked.state.annotations
        if entity not in annotations.unsure or entity not in annotations.entities:
            raise UserError("That span of %(document)s has been settled by somebody else.", document=locked.files.label)
        span = annotations.entities[entity].span
        if not kind:
            actions.reject(locked, {entity}, action)
        elif kind == span.type:
            actions.accept(locked, {entity}, action)
        else:
            actions.correct(locked, entity, span._replace(type=kind), action)
        return locked.state

    actions.confirm_sources(collection, actions.accepted_sources(change_document(collection, document, decide)), action)
    return action
