"""Another system's predictions, which are offered beside the suggester's own."""

from collections.abc import Sequence
from dataclasses import replace

from ner.messages import Message
from ner.spans import Span, Suggestion, overlap
from server.documents.locking import LockedDocument
from server.documents.records import Action
from server.suggestions.reconcile import reconcile


def _theirs(system: str) -> Message:
    return Message("Suggested by %(system)s", system=system)


def _both(reason: Message | str, system: str) -> Message:
    return Message("%(reason)s (also suggested by %(system)s)", reason=reason, system=system)


def with_predictions(locked: LockedDocument, own: Sequence[Suggestion]) -> Sequence[Suggestion]:
    """The suggester's suggestions, and then the imported ones that overlap none before them.

    A prediction that agrees with an earlier suggestion is named in its reason.
    """
    imported, state = locked.ledger.imports.predictions(locked.record.id), locked.state
    if not imported:
        return own
    from server.documents.offsets import TextEdit

    merged = {each.span: each for each in own if each.span.bounds not in state.rejected}
    named = set[tuple[Span, str]]()
    types = locked.collection.aliased_types(locked.name)
    for system, text, spans in imported:
        edit = None if text == state.text else TextEdit(text, state.text)
        for old, confidence in spans.items():
            bounds = edit.map_bounds(old.bounds) if edit else old.bounds
            kind = types.resolve(old.type)  # It may have been renamed since.
            if not (bounds and kind) or bounds in state.rejected or (span := Span(*bounds, kind), system) in named:
                continue
            named.add((span, system))
            if earlier := merged.get(span):
                merged[span] = earlier._replace(reason=_both(earlier.reason, system))
            elif not any(overlap(span, other) for other in merged):
                merged[span] = Suggestion(span, confidence, _theirs(system))
    return sorted(merged.values(), key=lambda each: each.span)


def refresh_predictions(locked: LockedDocument) -> None:
    """Show the predictions of the imports that stand, and withdraw those of the others, without asking a suggester."""
    state, collection = locked.state, locked.collection
    if state.annotations.done or collection.is_blind(locked.record.id):
        return
    pending = {key: _own(state.suggestions[key]) for key in state.annotations.replaceable if key in state.suggestions}
    proposed = with_predictions(locked, [each for each in pending.values() if each])
    wanted = {each.span for each in proposed}
    withdrawn = {key for key, own in pending.items() if not own and state.suggestions[key].span not in wanted}
    rest = {key: each for key, each in state.suggestions.items() if key not in withdrawn}
    state = replace(state, annotations=state.annotations.without(withdrawn), suggestions=rest)
    annotations, suggestions = reconcile(state, proposed, collection.types(locked.name), is_open=True)
    if annotations.lines == locked.state.annotations.lines:
        locked.update_suggestions(suggestions)
    else:
        locked.write(annotations, Action("model"), suggestions=suggestions)


def _own(suggestion: Suggestion) -> Suggestion | None:
    """The suggestion as the suggester made it, if it did."""
    reason = suggestion.reason
    while reason.id == _both("", "").id and isinstance(inner := reason.values["reason"], Message):
        reason = inner
    return None if reason.id == _theirs("").id else suggestion._replace(reason=reason)
