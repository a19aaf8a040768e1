"""Resolves overlaps between the candidates of the model, the rules and the name memory, and human annotations."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import pairwise
from operator import itemgetter

from ner.spans import Span, Suggestion


class _Disjoint:
    """Suggestions that do not overlap, in text order."""

    def __init__(self) -> None:
        self.suggestions: list[Suggestion] = []

    def overlapping(self, span: Span) -> slice:
        """Those that overlap the span, or the place for it if there are none."""
        first = bisect_right(self.suggestions, span.start, key=lambda other: other.span.end)
        return slice(first, bisect_left(self.suggestions, span.end, first, key=lambda other: other.span.start))


def resolve_overlaps(candidates: list[Suggestion], decided: Sequence[Suggestion] = ()) -> list[Suggestion]:
    """Suggestions in text order that do not overlap. The more confident of two candidates wins.

    A name that people have `decided` elsewhere then replaces what it overlaps, unless it is only part of a longer name.
    """
    candidates.sort(key=itemgetter(0, 1))
    if not decided and all(one.span.end <= two.span.start for one, two in pairwise(candidates)):
        return candidates
    chosen = _Disjoint()
    for candidate in sorted(candidates, key=lambda each: (-each.confidence, each.span.start - each.span.end)):
        if not chosen.suggestions[place := chosen.overlapping(candidate.span)]:
            chosen.suggestions[place] = [candidate]
    for name in sorted(decided, key=lambda each: (each.span.end - each.span.start, each[:2])):
        overlapped = chosen.suggestions[place := chosen.overlapping(name.span)]
        if overlapped and overlapped[0].span == name.span:
            chosen.suggestions[place] = [name._replace(confidence=max(name.confidence, overlapped[0].confidence))]
        elif not any(_is_part(name.span, other.span) for other in overlapped):
            chosen.suggestions[place] = [name]
    return chosen.suggestions


def without_overlap(spans: Sequence[Span], candidates: Iterable[Suggestion]) -> list[Suggestion]:
    """The candidates that overlap none of the spans, which may nest."""
    ordered = sorted(spans)
    starts, reach = [span.start for span in ordered], [0]
    for span in ordered:
        reach.append(max(reach[-1], span.end))
    return [each for each in candidates if reach[bisect_left(starts, each.span.end)] <= each.span.start]


def _is_part(span: Span, of: Span) -> bool:
    return of.start <= span.start and span.end <= of.end and span.bounds != of.bounds
