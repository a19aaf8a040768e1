"""Exact-match precision, recall and F1, as the CoNLL shared tasks define them."""

from collections.abc import Iterable
from dataclasses import dataclass

from ner.spans import Span


@dataclass(frozen=True)
class Score:
    """Counts of spans. The measures are in percent, and 0 where they are undefined."""

    right: int = 0
    offered: int = 0
    wanted: int = 0

    def __add__(self, other: "Score") -> "Score":
        return Score(self.right + other.right, self.offered + other.offered, self.wanted + other.wanted)

    @property
    def precision(self) -> float:
        return 100 * self.right / max(self.offered, 1)

    @property
    def recall(self) -> float:
        return 100 * self.right / max(self.wanted, 1)

    @property
    def f1(self) -> float:
        return 200 * self.right / max(self.offered + self.wanted, 1)


def scores_by_type(pairs: Iterable[tuple[Iterable[Span], Iterable[Span]]]) -> dict[str, Score]:
    """Score (wanted, offered) pairs, each of one text."""
    scores: dict[str, Score] = {}
    for wanted_spans, offered_spans in pairs:
        wanted, offered = set(wanted_spans), set(offered_spans)
        for span in wanted | offered:
            found = Score(span in wanted and span in offered, span in offered, span in wanted)
            scores[span.type] = scores.get(span.type, Score()) + found
    return dict(sorted(scores.items()))


def total(scores: dict[str, Score]) -> Score:
    return sum(scores.values(), Score())
