"""Retyping or removing a name in many documents, as one step."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial

from brat_plugin import standoff
from ner.errors import UserError
from ner.messages import Message, plural
from ner.spans import Span
from server.annotation import actions
from server.annotation.stepping import take_step
from server.documents.locking import LockedDocument
from server.documents.records import Action
from server.project import Collection
from server.quality.consistency import Place, normalised_name


@dataclass
class Outcome:
    action: Action
    changed: int = 0
    documents: set[str] = field(default_factory=set)
    refusals: list[Message] = field(default_factory=list)


def retype(collection: Collection, places: Iterable[Place], kind: str, author: str) -> Outcome:
    """Give the spans a type, or remove them if it is empty. A span that somebody has changed since is left alone."""
    by_document: defaultdict[str, dict[Span, str]] = defaultdict(dict)
    for document, span in places:
        if span.type != kind:
            by_document[document.name][span] = normalised_name(document.text, span)
    count = sum(map(len, by_document.values()))
    retyping = plural("making %(count)s span %(type)s", "making %(count)s spans %(type)s", count, type=kind)
    removing = plural("removing %(count)s span", "removing %(count)s spans", count)
    with take_step(collection, author, retyping if kind else removing, bulk=count > 1) as step:
        outcome = Outcome(step.action)
        for name, spans in by_document.items():
            try:
                outcome.changed += step.change(name, partial(_retype, spans=spans, kind=kind, action=step.action))
                outcome.documents.add(name)
            except UserError as error:
                outcome.refusals.append(error.message)
    return outcome


def _retype(locked: LockedDocument, spans: Mapping[Span, str], kind: str, action: Action) -> int:
    """In one write, which is one change in the document's history."""
    state, annotations = locked.state, locked.state.annotations
    lines = []
    for key, line in annotations.human.items():
        span = state.task.trim(state.text, line.span)
        if key not in annotations.unsure | state.misaligned and spans.get(span) == normalised_name(state.text, span):
            lines.append(line)
    if not kind:
        actions.reject(locked, {line.id for line in lines}, action)
    elif lines:
        actions.validate_span(locked, lines[0].span._replace(type=kind))
        retyped = {line: standoff.fragmented(line.id, kind, line.fragments, state.text) for line in lines}
        locked.write(annotations.with_lines(retyped.get(line, line) for line in annotations.lines), action)
    return len(lines)
