"""Exact-match precision, recall and F1, as the CoNLL shared tasks define them."""

from collections.abc import Iterable
from dataclasses import dataclass

from ner.spans import Span


@dataclass(frozen=True)
class Score:
    """Counts of spans. The measures are in percent, and 0 where they are undefined."""

    correct: int = 0
    predicted: int = 0
    gold: int = 0

    def __add__(self, other: "Score") -> "Score":
        return Score(self.correct + other.correct, self.predicted + other.predicted, self.gold + other.gold)

    @property
    def precision(self) -> float:
        return 100 * self.correct / max(self.predicted, 1)

    @property
    def recall(self) -> float:
        return 100 * self.correct / max(self.gold, 1)

    @property
    def f1(self) -> float:
        return 200 * self.correct / max(self.predicted + self.gold, 1)


def scores_by_type(pairs: Iterable[tuple[Iterable[Span], Iterable[Span]]]) -> dict[str, Score]:
    """Score (gold, predicted) pairs, each of one text."""
    scores: dict[str, Score] = {}
    for gold_spans, predicted_spans in pairs:
        gold, predicted = set(gold_spans), set(predicted_spans)
        for span in gold | predicted:
            found = Score(span in gold and span in predicted, span in predicted, span in gold)
            scores[span.type] = scores.get(span.type, Score()) + found
    return dict(sorted(scores.items()))


def total(scores: dict[str, Score]) -> Score:
    return sum(scores.values(), Score())
