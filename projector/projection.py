"""From verses to the ranker's choice for each of their mentions."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from projector.alignment.batches import Batch, batches, map_batches
from projector.arrays import Floats
from projector.corpus.parallel import TokenizedVerse
from projector.corpus.vocabulary import Vocabulary
from projector.model import ProjectionModel
from projector.ranking.features import Candidates, extract_candidates
from projector.ranking.ranker import candidate_probabilities, choose


class Projection(NamedTuple):
    """A mention's likeliest counterpart, as a range of the verse's target tokens, and the figures for its reason."""

    first: int
    stop: int
    probability: float
    spelling: float
    link: float
    verses_together: float


class Ranking(NamedTuple):
    """A batch, its verses' indices in the caller's list, and its mentions' candidates with their probabilities."""

    batch: Batch
    indices: list[int]
    candidates: Candidates
    probabilities: Floats


def rank_candidates(
    verses: Sequence[TokenizedVerse], vocabulary: Vocabulary, model: ProjectionModel
) -> Iterator[Ranking]:
    """Rank the candidates in each verse that has a mention and a translation."""
    pairs = {index: verse.pair for index, verse in enumerate(verses) if verse.pair and verse.mentions}
    indices = list(pairs)

    def rank(batch: Batch) -> Ranking:
        similarity = model.spelling.similarity(batch)
        found = extract_candidates(batch, model.lexicon.align(batch, similarity), similarity, model.signatures)
        members = [indices[member] for member in batch.members]
        return Ranking(batch, members, found, candidate_probabilities(found, model.weights))

    return map_batches(rank, batches(list(pairs.values()), vocabulary))


def project(verses: Sequence[TokenizedVerse], vocabulary: Vocabulary, model: ProjectionModel) -> list[list[Projection]]:
    """For each verse, a projection for each mention; or none, if it has no `pair`."""
    projections: list[list[Projection]] = [[] for _ in verses]
    for batch, indices, found, probability in rank_candidates(verses, vocabulary, model):
        choice, confidence = choose(found, probability, batch.verse)
        chosen = np.arange(len(choice)), choice
        columns = (
            found.first[chosen],
            found.stop[chosen],
            confidence,
            found.column("spelling: mean")[chosen],
            found.column("linked: mean")[chosen],
            model.signatures.shared(batch.names, found.phrases[chosen]),
        )
        for position, *values in zip(batch.verse.tolist(), *(column.tolist() for column in columns), strict=True):
            projections[indices[position]].append(Projection(*values))
    return projections
