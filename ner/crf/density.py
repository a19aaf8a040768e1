"""Whether a collection has so few names that most guesses of the rules would be false alarms."""

from collections.abc import Sequence

import numpy as np

from ner.crf.batch import Batch

#: Where names are rare, only rules of at least this confidence suggest.
FIRM = 0.8
#: Rules go wrong at much the same rate in any text. Under this share of tokens, that explains most of their matches.
_LEAST_DENSITY = 0.002
#: Fewer tokens say too little about a collection.
_FEWEST_TOKENS = 5000
_LIKELY = 0.5


class NameDensity:
    """Of the tokens for which `Language.leans_on_rules`, how many start a likely name."""

    def __init__(self) -> None:
        self._counts: dict[str, tuple[int, int]] = {}
        self._tokens = self._names = 0

    @property
    def is_low(self) -> bool:
        return self._tokens >= _FEWEST_TOKENS and self._names < _LEAST_DENSITY * self._tokens

    def remove(self, document: str) -> None:
        tokens, names = self._counts.pop(document, (0, 0))
        self._tokens, self._names = self._tokens - tokens, self._names - names

    def add(self, documents: Sequence[str], batch: Batch) -> None:
        """Count the texts of the batch, none of which is counted yet."""
        counted = batch.word_mask(batch.vocabulary.language.leans_on_rules)
        starts = np.zeros_like(counted)
        for rule in batch.rule_matches if counted.any() else ():
            starts[rule.first] |= rule.confidence >= _LIKELY
        tokens, names = (
            np.diff(np.searchsorted(np.flatnonzero(mask), batch.limits)).tolist()
            for mask in (counted, counted & starts)
        )
        self._counts |= zip(documents, zip(tokens, names, strict=True), strict=True)
        self._tokens, self._names = self._tokens + sum(tokens), self._names + sum(names)
