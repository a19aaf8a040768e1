"""Token labels: 0 is outside any name, and each type has four more, for its place in a name (the BILOU scheme)."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

import numpy as np

from ner.crf.features.phrases import TokenSpans
from ner.crf.hashing import runs
from ner.crf.language import Indices, Mask
from ner.crf.vocabulary import EncodedTokens
from ner.spans import Span

BEGIN, INSIDE, LAST, UNIT = 1, 2, 3, 4


def label_count(types: int) -> int:
    return 1 + 4 * types


def to_labels(names: TokenSpans, size: int) -> Indices:
    """The label of each token, given names that do not overlap and whose `row` is the number of their type."""
    lengths = names.stop - names.first
    labels = np.zeros(size, np.intp)
    labels[runs(names.first, lengths)] = np.repeat(4 * names.row + INSIDE, lengths)
    labels[names.first] = 4 * names.row + BEGIN
    labels[names.stop - 1] = 4 * names.row + np.where(lengths == 1, UNIT, LAST)
    return labels


def allowed_labels(types: int) -> tuple[Mask, Mask, Mask]:
    """The labels that may start a segment, those that may end one, and the pairs that may follow each other."""
    kind = np.append(-1, np.repeat(np.arange(types), 4))
    place = np.append(0, np.tile([BEGIN, INSIDE, LAST, UNIT], types))
    starts, ends = ~np.isin(place, (INSIDE, LAST)), ~np.isin(place, (BEGIN, INSIDE))
    return starts, ends, np.outer(ends, starts) | (np.outer(~ends, ~starts) & (kind[:, None] == kind))


def to_token_spans(encoded: EncodedTokens, spans: Sequence[Span]) -> list[tuple[int, int, str]]:
    """Human spans as the disjoint token spans that a linear chain can represent.

    Of spans that overlap, the longest stays. A span over several segments becomes one name in each.
    """
    starts, ends = encoded.starts.tolist(), encoded.ends.tolist()
    ordered = sorted(spans, key=lambda span: (span.start - span.end, span))
    opens = encoded.first.tobytes()
    taken = bytearray(len(opens))
    names = []
    for span in ordered:
        touched = range(bisect_right(ends, span.start), bisect_left(starts, span.end))
        included = [token for token in touched if _includes(span, starts[token], ends[token])]
        first, stop = (included[0], included[-1] + 1) if included else (0, 0)
        if not any(taken[first:stop]):
            taken[first:stop] = b"\1" * (stop - first)
            while first < stop:
                cut = stop if (segment_start := opens.find(1, first + 1, stop)) < 0 else segment_start
                names.append((first, cut, span.type))
                first = cut
    return sorted(names)


def _includes(span: Span, start: int, end: int) -> bool:
    """Whether the span includes the token: it covers half of it, or its first three letters. Less is a mouse slip."""
    covered = min(span.end, end) - max(span.start, start)
    return 2 * covered >= end - start or (span.start <= start and covered >= 3)
