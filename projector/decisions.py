"""What annotators' decisions teach the ranker: which candidate was right, and which names change type."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from projector.knowledge import Knowledge
from projector.library import Entry, Library
from projector.projection import Ranking, rankings
from projector.ranker import Examples
from projector.tally import Flags

#: A name's translation takes another type than its source once it was given that type this often, and nearly always.
_RETYPINGS = 3


def is_decided(entry: Entry) -> bool:
    """Whether a person has worked on the translation of a verse whose source has a name."""
    if not (entry.pair and entry.mentions and entry.target):
        return False
    reading, first, after = entry.target
    start, end = reading.bounds(first, after)
    document = reading.document
    return document.done or bool(reading.marks(first, after)) or any(start <= at < end for at, _ in document.rejected)


def study(entries: Sequence[Entry], library: Library, knowledge: Knowledge) -> tuple[list[Examples], dict[str, str]]:
    """The examples in these decided verses, and `Knowledge.retyped`."""
    examples = []
    kinds: defaultdict[tuple[str | None, str], Counter[str | None]] = defaultdict(Counter)
    for ranking in rankings(entries, library.vocabulary, knowledge):
        right = np.zeros(ranking.chances.shape, np.bool_)
        for verse, index in enumerate(ranking.entries):
            rows = np.flatnonzero(ranking.batch.verse == verse).tolist()
            for name, source_kind, kind in _settle(entries[index], ranking, rows, right):
                kinds[library.types.resolve(source_kind), name][library.types.resolve(kind)] += 1
        found, known = ranking.candidates, right.any(axis=1)
        if known.any():
            examples.append(Examples(found.features[known], found.possible[known], right[known], found.names))
    retyped = {}
    for (original, name), counts in kinds.items():
        usual, count = counts.most_common(1)[0]
        if usual and usual != original and count >= _RETYPINGS and 4 * count >= 3 * counts.total():
            retyped[f"{original} {name}"] = usual
    return examples, retyped


def _settle(entry: Entry, ranking: Ranking, rows: list[int], right: Flags) -> Iterator[tuple[str, str, str]]:
    """Fill in `right` for the human mentions of one verse, and yield each matched name, its type and its counterpart's.

    A human span answers one mention at most. A mention with no answer has no counterpart if the document is done, and
    otherwise anything but what was rejected.
    """
    assert entry.source and entry.target
    reading, offset, after = entry.target
    found = ranking.candidates
    marks = {(mark.first - offset, mark.after - offset): mark.span.type for mark in reading.marks(offset, after)}
    ranges = {row: list(zip(found.first[row].tolist(), found.after[row].tolist(), strict=True)) for row in rows}
    mentions = dict(zip(rows, entry.mentions, strict=True))
    support = sum(found.column(f"{name}: mean")[rows] for name in ("forward", "backward", "spelling", "signature"))
    matches = sorted(
        (-(score + 0.3 * (marks[bounds] == mentions[row].span.type)), row, candidate)
        for row, scores in zip(rows, np.asarray(support).tolist(), strict=True)
        for candidate, (bounds, score) in enumerate(zip(ranges[row], scores, strict=True))
        if bounds in marks and found.possible[row, candidate]
    )
    for loss, row, candidate in matches:
        if loss < -0.25 and row in mentions and ranges[row][candidate] in marks:
            mention, kind = mentions.pop(row), marks.pop(ranges[row][candidate])
            right[row, candidate] = not mention.pending
            yield entry.source.reading.name(mention.first, mention.after), mention.span.type, kind
    for row, mention in mentions.items():
        refused = [
            reading.bounds(offset + first, offset + end) in reading.document.rejected for first, end in ranges[row]
        ]
        if not mention.pending and (reading.document.done or any(refused)):
            right[row, :-1] = ~np.array(refused) & (not reading.document.done)
            right[row, -1] = True
