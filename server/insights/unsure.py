"""The spans that annotators have flagged for the lead, and settling them."""

from typing import NamedTuple

from ner.errors import UserError
from server.insights.quotes import Quote, quote
from server.project import Collection
from server.review import actions
from server.review.catalogue import Entry
from server.review.held import Held, change
from server.review.ledger import Action
from server.review.recorded import recorded_state
from server.review.state import State


class Question(NamedTuple):
    document: str
    #: The entity's ID in the `.ann`.
    entity: str
    type: str
    quote: Quote
    note: str
    #: Empty where the ledger no longer knows who flagged it.
    author: str


def questions(collection: Collection, entry: Entry) -> list[Question]:
    """Those of one document, in text order."""
    if (state := recorded_state(collection, entry.name)) is None:
        return []
    marks, found = state.annotations, []
    sql = "SELECT author FROM snapshots WHERE document = ? AND instr(added, ?) ORDER BY id DESC LIMIT 1"
    for line in sorted((line for key, line in marks.entities.items() if key in marks.unsure), key=lambda e: e.span):
        author = collection.project.database.value(sql, entry.id, f"\tUnsure {line.id}\n".encode(errors="replace"))
        note = marks.note(line.id)
        words = quote(state.text, *line.span.bounds)
        found.append(Question(entry.name, line.id, line.type, words, note.tail if note else "", author or ""))
    return found


def settle(collection: Collection, document: str, entity: str, kind: str, author: str) -> Action:
    """Keep a flagged span under a type, or remove it if the type is empty. Returns the step, for undoing."""
    action = Action("review", author)

    def decide(held: Held) -> State:
        marks = held.state.annotations
        if entity not in marks.unsure or entity not in marks.entities:
            raise UserError(f"That span of {held.files.label} has been settled by somebody else.")
        span = marks.entities[entity].span
        if not kind:
            actions.reject(held, {entity}, action)
        elif kind == span.type:
            actions.accept(held, {entity}, action)
        else:
            actions.correct(held, entity, span._replace(type=kind), action)
        return held.state

    actions.confirm_sources(collection, actions.accepted_sources(change(collection, document, decide)), action)
    return action
