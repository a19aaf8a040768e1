"""The paper's Tables 2 to 5, by cross-validation on any collection."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, get_args

from mongolian.features.clustering import ALL_LDA_SIZES, ALL_W2V_SIZES, build, sentence_keys
from mongolian.features.clusters import Clusters
from mongolian.language import Mongolian
from mongolian.suggester import load_lexicon
from mongolian.task import Family, MongolianTask, Suffixes
from ner.crf.suggester import CrfSuggester
from ner.documents import Document
from ner.evaluation.ablation import AblationRow
from ner.evaluation.cross_validation import FOLDS, cross_validate
from ner.evaluation.scores import Score, total
from ner.messages import joined
from ner.suggester import Progress, Setup, no_progress

_ALL_CLUSTERS = [f"LDA{size}" for size in ALL_LDA_SIZES] + [f"W2V{size}" for size in ALL_W2V_SIZES]
_HANDCRAFTED = ("ORT", "POS", "GAZ", "TRS", "SYN", "TIT")
_TABLE_4 = "LDA200+W2V100 LDA500+W2V200 LDA100+LDA200 W2V100+W2V200"
_TABLE_5 = (
    "LDA50 LDA100 LDA200 W2V50 W2V100 W2V200 LDA100+LDA200 LDA200+W2V100 LDA200+W2V200 LDA100+LDA200+W2V100 "
    "LDA100+LDA200+W2V100+W2V200"
)


class Trial(NamedTuple):
    """One cell of a table. Context is always on, as in the paper, and features that the paper lacks are off."""

    label: str
    suffixes: Suffixes
    families: tuple[str, ...]
    clusters: tuple[str, ...] = ()


def trials(table: int) -> list[Trial]:
    if table == 2:
        return [
            Trial(f"+{family}", suffixes, _HANDCRAFTED[:count])
            for count, family in enumerate(_HANDCRAFTED, 1)
            for suffixes in get_args(Suffixes)
        ]
    base, families = ("AHF", _HANDCRAFTED) if table == 5 else ("ORT", ("ORT",))
    rows = {3: _ALL_CLUSTERS, 4: [*_TABLE_4.split(), "+".join(_ALL_CLUSTERS)], 5: _TABLE_5.split()}[table]
    return [
        Trial(base, "SE", families),
        *(Trial(f"{base}+{row}", "SE", families, tuple(row.split("+"))) for row in rows),
    ]


class Ablation:
    """A setting that several tables share is run once. No parent model takes part."""

    def __init__(self, task: MongolianTask, setup: Setup, documents: Sequence[Document], folds: int = FOLDS) -> None:
        self._task, self._setup, self._documents, self._folds = task, Setup(setup.types), documents, folds
        self._lexicon, self._clusters = load_lexicon(setup.lists, setup.types), Clusters.load(setup.lists)
        self._scores: dict[object, Score] = {}

    def has_clusters(self) -> bool:
        return self._clusters.classes.keys() >= set(_ALL_CLUSTERS)

    def table(self, number: int, progress: Progress = no_progress) -> list[AblationRow]:
        """If the lead's clusters lack a size, all are built from the text of the documents."""
        if number > 2 and not self.has_clusters():
            text = sentence_keys(document.text for document in self._documents)
            self._clusters = build(text, ALL_W2V_SIZES, ALL_LDA_SIZES, progress)
        rows, chosen = [], trials(number)
        for done, trial in enumerate(chosen):
            progress(joined([trial.suffixes, trial.label]), done / len(chosen))
            if trial[1:] not in self._scores:
                self._scores[trial[1:]] = total(cross_validate(self._documents, self.builder(trial), self._folds))
            rows.append(AblationRow(trial.suffixes, trial.label, self._scores[trial[1:]]))
        return rows

    def builder(self, trial: Trial) -> Callable[[], CrfSuggester]:
        """Makes suggesters with the trial's features alone."""
        without = set(get_args(Family)) - {"CXT", "W2V", "LDA", *trial.families}
        language = Mongolian(self._lexicon, self._clusters.only(trial.clusters), trial.suffixes, without)
        return lambda: CrfSuggester(self._task, language, self._setup)
