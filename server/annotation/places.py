"""Marking a name in many places of a document at once."""

from collections.abc import Sequence

from brat_plugin import standoff
from ner.spans import Bounds, Span, overlap
from server.annotation import actions
from server.documents.locking import LockedDocument
from server.documents.records import Action
from server.documents.state import DocumentState


def mark(locked: LockedDocument, spans: Sequence[Span], action: Action) -> None:
    """Make these spans settled human work, except where somebody has decided otherwise since they were listed."""
    state, annotations = locked.state, locked.state.annotations
    if annotations.done:
        return
    pending = {line.span.bounds: line for line in annotations.pending.values()}
    agreed = set()
    for span in spans:
        line = pending.get(span.bounds)
        if line and line.id not in annotations.entities:  # It gave way to an earlier one of these spans.
            continue
        if line and line.type == span.type:
            agreed.add(line.id)
        elif line:
            retyped = standoff.fragmented(line.id, span.type, line.fragments, state.text)
            annotations = annotations.with_replaced(retyped).with_accepted({line.id})
        elif _is_free(state, span.bounds):
            annotations = actions.with_span(locked, annotations, span)
    if annotations is not state.annotations:
        locked.write(annotations, action)
    actions.accept(locked, agreed, action)


def _is_free(state: DocumentState, bounds: Bounds) -> bool:
    """Whether nothing but a model's own suggestions stands in the way."""
    annotations = state.annotations
    entities = (line for key, line in annotations.entities.items() if key not in annotations.replaceable)
    return bounds not in state.rejected and not any(overlap(line.span, bounds) for line in entities)
