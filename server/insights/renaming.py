"""Every place where a name is labelled, and retyping or removing it in many of them as one step."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from brat_plugin import standoff
from ner.documents import Document
from ner.errors import UserError
from ner.spans import Side, Span
from server.corpus.consistency import labelled, wording
from server.insights.quotes import Quote, quote
from server.project import Collection
from server.review import actions
from server.review.held import Held, change
from server.review.ledger import Action


class Place(NamedTuple):
    #: The document's ID in the ledger.
    owner: int
    document: Document
    span: Span

    @property
    def key(self) -> str:
        """One word that stands for it in a form, and for nothing once the span has been moved or retyped."""
        return ":".join(map(str, (self.owner, *self.span)))

    @property
    def quote(self) -> Quote:
        return quote(self.document.text, *self.span.bounds)


class Name(NamedTuple):
    words: str
    side: Side
    #: Those with the rarest type first, since they are the likeliest slips.
    places: list[Place]
    #: The commonest first.
    types: list[tuple[str, int]]


@dataclass
class Outcome:
    action: Action
    changed: int = 0
    documents: set[str] = field(default_factory=set)
    refusals: list[str] = field(default_factory=list)


def labelled_names(documents: Mapping[int, Document]) -> list[Name]:
    """The commonest first."""
    owners = {document.name: (owner, document) for owner, document in documents.items()}
    names = []
    for each in labelled(documents.values()):
        counts = dict(types := each.types)
        places = [Place(*owners[document], span) for document, span in each.places]
        places.sort(key=lambda place: (counts[place.span.type], place.span.type))
        names.append(Name(each.name, each.side, places, types))
    return names


def retype(collection: Collection, places: Iterable[Place], kind: str, author: str) -> Outcome:
    """Give the spans a type, or remove them if it is empty. A span that somebody has changed since is left alone."""
    by_document: defaultdict[str, dict[Span, str]] = defaultdict(dict)
    for _, document, span in places:
        if span.type != kind:
            by_document[document.name][span] = wording(document.text, span)
    outcome = Outcome(Action("review", author, bulk=sum(map(len, by_document.values())) > 1))
    for name, spans in by_document.items():
        try:
            changed = change(collection, name, partial(_retype, spans=spans, kind=kind, action=outcome.action))
        except UserError as error:
            outcome.refusals.append(str(error))
        else:
            outcome.changed += changed
            outcome.documents.add(name)
    return outcome


def _retype(held: Held, spans: Mapping[Span, str], kind: str, action: Action) -> int:
    """In one write, since a document keeps only so many snapshots to undo from."""
    state, marks = held.state, held.state.annotations
    lines = []
    for key, line in marks.human.items():
        span = state.task.trim(state.text, line.span)
        if key not in marks.unsure | state.misfits and spans.get(span) == wording(state.text, span):
            lines.append(line)
    if not kind:
        actions.reject(held, {line.id for line in lines}, action)
    elif lines:
        actions.checked(held, lines[0].span._replace(type=kind))
        retyped = {line: standoff.fragmented(line.id, kind, line.fragments, state.text) for line in lines}
        held.write(marks.with_lines(retyped.get(line, line) for line in marks.lines), action)
    return len(lines)
