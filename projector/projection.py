"""From verses to the ranker's choice for each of their mentions."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from projector.batches import Batch, batches
from projector.evidence import Candidates, candidates
from projector.knowledge import Knowledge
from projector.library import Entry
from projector.ranker import chances, choose
from projector.tally import Floats
from projector.words import Vocabulary


class Pick(NamedTuple):
    """A mention's likeliest counterpart, as a range of the verse's target tokens, and the evidence to show for it."""

    first: int
    after: int
    chance: float
    spelling: float
    link: float
    verses_together: float


class Ranking(NamedTuple):
    """A batch, the entry of each of its verses, and its mentions' candidates with their chances."""

    batch: Batch
    entries: list[int]
    candidates: Candidates
    chances: Floats


def rankings(entries: Sequence[Entry], vocabulary: Vocabulary, knowledge: Knowledge) -> Iterator[Ranking]:
    """Rank the candidates in each verse that has a mention and a translation."""
    pairs = {index: entry.pair for index, entry in enumerate(entries) if entry.pair and entry.mentions}
    indices = list(pairs)
    for batch in batches(list(pairs.values()), vocabulary):
        similarity = knowledge.spelling.similarity(batch)
        found = candidates(batch, knowledge.lexicon.align(batch, similarity), similarity, knowledge.signatures)
        yield Ranking(batch, [indices[member] for member in batch.members], found, chances(found, knowledge.weights))


def project(entries: Sequence[Entry], vocabulary: Vocabulary, knowledge: Knowledge) -> list[list[Pick]]:
    """For each entry, a pick for each mention; or none, if it has no `pair`."""
    picks: list[list[Pick]] = [[] for _ in entries]
    for batch, indices, found, chance in rankings(entries, vocabulary, knowledge):
        choice, confidence = choose(found, chance, batch.verse)
        chosen = np.arange(len(choice)), choice
        columns = (
            found.first[chosen],
            found.after[chosen],
            confidence,
            found.column("spelling: mean")[chosen],
            found.column("linked: mean")[chosen],
            knowledge.signatures.shared(batch.names, found.phrases[chosen]),
        )
        for verse, *values in zip(batch.verse.tolist(), *(column.tolist() for column in columns), strict=True):
            picks[indices[verse]].append(Pick(*values))
    return picks
