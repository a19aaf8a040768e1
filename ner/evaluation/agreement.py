"""How far several annotations of one text agree, and where they differ."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from collections.abc import Set as AbstractSet
from typing import NamedTuple

from ner.spans import Bounds, Span

#: The class of a token that is in no name.
NO_NAME = ""
#: How many tokens have each combination of classes, with one class for each annotator.
Ratings = Counter[tuple[str, ...]]


class Difference(NamedTuple):
    """Spans that overlap one another, and that not everybody has."""

    bounds: Bounds
    #: Each annotation's spans among them, in text order. Some may have none.
    readings: tuple[list[Span], ...]


def clusters(spans: Iterable[Span]) -> Iterator[list[Span]]:
    """The spans in text order, in groups that overlap one another."""
    group, end = list[Span](), 0
    for span in sorted(set(spans)):
        if group and span.start >= end:
            yield group
            group = []
        group.append(span)
        end = max(end, span.end)
    if group:
        yield group


def differences(annotations: Sequence[AbstractSet[Span]]) -> Iterator[Difference]:
    """In text order."""
    for group in clusters(span for each in annotations for span in each if any(span not in one for one in annotations)):
        readings = tuple([span for span in group if span in each] for each in annotations)
        yield Difference((group[0].start, max(span.end for span in group)), readings)


def token_classes(tokens: Sequence[Bounds], spans: Iterable[Span]) -> list[str]:
    """For tokens in text order, the type of the longest span that touches each, or `NO_NAME`."""
    classes = [NO_NAME] * len(tokens)
    for start, end, kind in sorted(spans, key=lambda span: (span.end - span.start, span)):
        first, stop = bisect_right(tokens, start, key=lambda token: token[1]), bisect_left(tokens, (end,))
        classes[first:stop] = [kind] * (stop - first)
    return classes


def fleiss_kappa(ratings: Mapping[tuple[str, ...], int]) -> float | None:
    """Fleiss (1971), "Measuring nominal scale agreement among many raters". None if only one class occurs.

    Each token has at least two annotators, and counts once however many it has.
    """
    tokens, observed, shares = sum(ratings.values()), 0.0, dict[str, float]()
    for classes, count in ratings.items():
        raters, votes = len(classes), Counter(classes)
        observed += count / tokens * sum(n * (n - 1) for n in votes.values()) / (raters * (raters - 1))
        for kind, n in votes.items():
            shares[kind] = shares.get(kind, 0) + count / tokens * n / raters
    expected = sum(share**2 for share in shares.values())
    return (observed - expected) / (1 - expected) if len(shares) > 1 else None
