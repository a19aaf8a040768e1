"""Training examples from annotators' decisions: which candidate was right, and which names change type."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from projector.arrays import Flags
from projector.corpus.parallel import ParallelCorpus, TokenizedVerse
from projector.model import ProjectionModel
from projector.projection import Ranking, rank_candidates
from projector.ranking.ranker import Examples

#: A name's translation takes another type than its source once it was given that type this often, and nearly always.
_MIN_TYPE_CHANGES = 3


def is_decided(verse: TokenizedVerse) -> bool:
    """Whether a person has worked on the translation of a verse whose source has a name."""
    if not (verse.pair and verse.mentions and verse.target):
        return False
    tokenized, first, stop = verse.target
    start, end = tokenized.bounds(first, stop)
    document = tokenized.document
    return (
        document.done
        or bool(tokenized.annotations(first, stop))
        or any(start <= at < end for at, _ in document.rejected)
    )


def build_examples(
    verses: Sequence[TokenizedVerse], corpus: ParallelCorpus, model: ProjectionModel
) -> tuple[list[Examples], dict[str, str]]:
    """The examples in these decided verses, and `ProjectionModel.type_overrides`."""
    examples = []
    entity_types: defaultdict[tuple[str | None, str], Counter[str | None]] = defaultdict(Counter)
    for ranking in rank_candidates(verses, corpus.vocabulary, model):
        correct = np.zeros(ranking.probabilities.shape, np.bool_)
        for position, index in enumerate(ranking.indices):
            rows = np.flatnonzero(ranking.batch.verse == position).tolist()
            for name, source_type, entity_type in _match_annotations(verses[index], ranking, rows, correct):
                entity_types[corpus.types.resolve(source_type), name][corpus.types.resolve(entity_type)] += 1
        found, known = ranking.candidates, correct.any(axis=1)
        if known.any():
            examples.append(Examples(found.features[known], found.possible[known], correct[known], found.names))
    type_overrides = {}
    for (original, name), counts in entity_types.items():
        usual, count = counts.most_common(1)[0]
        if usual and usual != original and count >= _MIN_TYPE_CHANGES and 4 * count >= 3 * counts.total():
            type_overrides[f"{original} {name}"] = usual
    return examples, type_overrides


def _match_annotations(
    verse: TokenizedVerse, ranking: Ranking, rows: list[int], correct: Flags
) -> Iterator[tuple[str, str, str]]:
    """Fill in `correct` for one verse's human mentions, and yield each matched name, its type and its counterpart's.

    A human span is the counterpart of one mention at most. An unmatched mention has no counterpart if the document is
    done, and otherwise may have any that was not rejected.
    """
    assert verse.source and verse.target
    tokenized, offset, stop = verse.target
    found = ranking.candidates
    annotations = {
        (annotation.first - offset, annotation.stop - offset): annotation.span.type
        for annotation in tokenized.annotations(offset, stop)
    }
    ranges = {row: list(zip(found.first[row].tolist(), found.stop[row].tolist(), strict=True)) for row in rows}
    mentions = dict(zip(rows, verse.mentions, strict=True))
    support = sum(found.column(f"{name}: mean")[rows] for name in ("forward", "backward", "spelling", "signature"))
    matches = sorted(
        (-(score + 0.3 * (annotations[bounds] == mentions[row].span.type)), row, candidate)
        for row, scores in zip(rows, np.asarray(support).tolist(), strict=True)
        for candidate, (bounds, score) in enumerate(zip(ranges[row], scores, strict=True))
        if bounds in annotations and found.possible[row, candidate]
    )
    for loss, row, candidate in matches:
        if loss < -0.25 and row in mentions and ranges[row][candidate] in annotations:
            mention, entity_type = mentions.pop(row), annotations.pop(ranges[row][candidate])
            correct[row, candidate] = not mention.pending
            yield verse.source.tokenized.name(mention.first, mention.stop), mention.span.type, entity_type
    for row, mention in mentions.items():
        rejected = [(offset + first, offset + end) in tokenized.rejected_tokens for first, end in ranges[row]]
        if not mention.pending and (tokenized.document.done or any(rejected)):
            correct[row, :-1] = ~np.array(rejected) & (not tokenized.document.done)
            correct[row, -1] = True
