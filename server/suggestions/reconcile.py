"""Merging new suggestions into a document. A pure function: it reads and writes nothing."""

from collections.abc import Collection, Iterable

from brat_plugin.standoff.annotations import Annotations
from ner.spans import Span, Suggestion, stripped
from server.documents.state import DocumentState, Suggestions


def reconcile(
    state: DocumentState,
    proposed: Iterable[Suggestion],
    types: Collection[str],
    *,
    is_open: bool,
    retracted: Collection[str] = (),
) -> tuple[Annotations, Suggestions]:
    """The annotations and suggestions that the document should have. Human lines and done documents never change.

    Somebody is looking at an open document, so it loses a suggestion only through what a person did there, or if
    its ID is among the `retracted`.
    """
    annotations, text = state.annotations, state.text
    if annotations.done:
        return annotations, state.suggestions
    taken = _CoveredText(len(text))
    for key, line in annotations.entities.items():
        if key not in state.misaligned and key not in annotations.replaceable:
            taken.add(line.spans(text))
    rejected = state.rejected | state.document.rejected if state.rejected else frozenset()
    wanted = {
        span: suggestion._replace(span=span)
        for suggestion in proposed
        if (span := stripped(text, suggestion.span)).type in types
        and span.start < span.end
        and span.bounds not in rejected
        and state.needs_review(span)
    }

    suggestions, withdrawn = dict(state.suggestions), set()
    for key, line in annotations.replaceable.items():
        stays = line.span in wanted or (is_open and key not in retracted and not _source_changed(state, key))
        if stays and key not in state.misaligned and taken.claim(line.span):
            if line.span in wanted:
                suggestions[key] = wanted[line.span]
        else:
            withdrawn.add(key)
            suggestions.pop(key, None)

    new = [span for span in sorted(wanted) if taken.claim(span)]
    if not new and not withdrawn:
        return annotations, suggestions
    suggestions |= {f"T{number}": wanted[span] for number, span in enumerate(new, annotations.next_id)}
    return annotations.without(withdrawn).with_suggestions(new, text), suggestions


def _source_changed(state: DocumentState, key: str) -> bool:
    """Whether a person has corrected or removed the span that a suggestion was projected from."""
    source = state.suggestions[key].source if key in state.suggestions else None
    if source is None:
        return False
    if source.document != state.name:
        # Its source lies in the other file of a pair, so only the suggester knows, and it has not asked for this span.
        return True
    entities = state.annotations.entities.values()
    return all(state.task.trim(state.text, line.span) != source.span for line in entities)


class _CoveredText:
    """Which characters of a text already belong to a span."""

    def __init__(self, length: int) -> None:
        self._taken = bytearray(length)

    def add(self, spans: Iterable[Span]) -> None:
        for start, end, _ in spans:
            self._taken[start:end] = b"\1" * (end - start)

    def claim(self, span: Span) -> bool:
        """Take the span's characters if all of them are free."""
        free = self._taken.find(1, span.start, span.end) < 0
        if free:
            self.add([span])
        return free
