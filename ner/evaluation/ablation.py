"""What `evaluate --ablation` asks of a task that has an ablation study."""

from typing import NamedTuple, Protocol

from ner.evaluation.scores import Score
from ner.suggester import Progress


class AblationRow(NamedTuple):
    """The cross-validated score of one treatment of suffixes with one set of features."""

    suffixes: str
    features: str
    score: Score


class AblationStudy(Protocol):
    """The numbered tables of a paper, measured on one collection."""

    def has_clusters(self) -> bool:
        """Whether the collection has every word clustering that the tables compare."""

    def table(self, number: int, progress: Progress) -> list[AblationRow]: ...
