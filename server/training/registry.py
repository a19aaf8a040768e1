"""The models of a collection: their files, what they learnt from, how they scored, and which is in service."""

import time
from collections.abc import Iterable, Set
from pathlib import Path
from typing import TYPE_CHECKING

from ner.documents import Document
from ner.errors import UserError
from ner.evaluation.scores import Score, scores_by_type, total
from ner.messages import Message
from ner.runtime.files import write_atomically
from ner.spans import Span
from server.documents.recorded import recorded_state
from server.project import Collection
from server.storage.models import ModelRow, Trial

if TYPE_CHECKING:
    from ner.model import Model

_FILES_KEPT = 10
#: A done document looks unread if a model found this many names in it, and at most this share as many are marked.
_UNREAD_LEAST, _UNREAD_SHARE = 3, 0.25


def training_outcome(model: ModelRow) -> Message:
    """How the training that made a model ended."""
    if model.refusal:
        return Message("model %(version)d is not put into service: %(why)s.", version=model.version, why=model.refusal)
    if not model.in_service:
        return Message(
            "model %(version)d is trained, and is not put into service while the roll-back holds.",
            version=model.version,
            terminal="`models --lift` ends that.",
        )
    return Message(
        "model %(version)d is in service (done documents: %(count)s; %(seconds).1f s).",
        version=model.version,
        count=model.documents,
        seconds=model.seconds,
    )


def pooled_scores(trials: Iterable[Trial]) -> dict[str, Score]:
    """The scores by type, summed over trials."""
    sums: dict[str, Score] = {}
    for trial in trials:
        for kind, score in trial.scores.items():
            sums[kind] = sums.get(kind, Score()) + score
    return sums


def target_scores(document: Document, predicted: Iterable[Span]) -> dict[str, Score]:
    return scores_by_type([(document.on("target", document.spans), document.on("target", predicted))])


def check_parent_task(collection: Collection, parent: str, task: str) -> None:
    if task != collection.settings.task:
        raise UserError(
            "%(collection)s cannot start from %(parent)s, which has another task.",
            collection=collection.name,
            parent=parent,
        )


class ModelRegistry:
    def __init__(self, collection: Collection) -> None:
        self._collection = collection
        self._ledger = collection.ledger
        self.folder = collection.paths.models

    def versions(self) -> list[ModelRow]:
        """The newest first."""
        return self._ledger.models.newest(self._collection.name)

    def latest(self) -> ModelRow | None:
        return next(iter(self._ledger.models.newest(self._collection.name, 1)), None)

    def in_service(self) -> ModelRow | None:
        return self._ledger.models.in_service(self._collection.name)

    def best(self) -> ModelRow | None:
        """The model that new ones are judged against."""
        return self._ledger.models.best(self._collection.name)

    def held_back(self) -> ModelRow | None:
        """The newest model, if it was refused and the lead has not overruled that."""
        latest = self.latest()
        return latest if latest and latest.refusal and not latest.in_service else None

    def learnt(self, version: int) -> set[int]:
        """The ledger IDs of the done documents that a model learnt from."""
        return self._ledger.models.learnt(self._collection.name, version)

    def is_kept(self, version: int) -> bool:
        """Whether the file is still there; only those of the last few, the best and the restored are."""
        return self._path(version).exists()

    def load(self, version: int) -> "Model":
        if not self.is_kept(version):
            raise UserError(
                "Model %(version)d of %(collection)s is not kept. Choose another, or train again.",
                version=version,
                collection=self._collection.name,
            )
        return _read_model(self._path(version))

    def without_arrays(self, version: int) -> "Model | None":
        """See `Model.without_arrays`."""
        from ner.model import Model

        return Model.without_arrays(self._path(version))

    def parent(self) -> "Model | None":
        """The model that this collection starts from, as it was when first asked for."""
        if (name := self._collection.settings.start_from) is None:
            return None
        path = self._collection.paths.parent_model(name)
        if not path.exists():
            self._store(path, self._original_parent(name).to_bytes())
        return _read_model(path)

    def _original_parent(self, name: str) -> "Model":
        """`name` is a collection, or the path of a tagger file from the project's folder."""
        from server.tagger.file import SUFFIX, TaggerFile

        collection, project = self._collection, self._collection.project
        if name not in project.collections and (name.endswith(SUFFIX) or (project.root / name).is_file()):
            tagger = TaggerFile.read(project.root / name)
            check_parent_task(collection, name, tagger.task_name)
            return tagger.model
        other = project.collection(name)
        check_parent_task(collection, name, other.settings.task)
        current = ModelRegistry(other).in_service()
        if current is None or (model := ModelRegistry(other).load(current.version)).is_blank:
            raise UserError(
                "%(collection)s starts from %(parent)s, which has no model. Train %(parent)s first.",
                collection=collection.name,
                parent=name,
            )
        return model

    def add(
        self,
        content: bytes,
        learnt: Set[int],
        *,
        seconds: float,
        full: bool,
        basis: str,
        refusal: Message | None,
        is_best: bool = False,
        decline: float = 0.0,
    ) -> ModelRow:
        """Store a new model, which goes into service unless it is refused or a roll-back holds.

        The caller must hold the training lock.
        """
        latest = self.latest()
        version = latest.version + 1 if latest else 1
        self._store(self._path(version), content)
        model = ModelRow(
            version, time.time(), seconds, full, len(learnt), basis, not refusal, refusal, is_best, decline
        )
        model = self._ledger.models.add(self._collection.name, model, learnt)
        stored = set(self.folder.glob("*.model"))
        for old in self.versions()[_FILES_KEPT:]:
            if not (old.in_service or old.is_best or old.was_restored) and self._path(old.version) in stored:
                self._path(old.version).unlink(missing_ok=True)
        return model

    def put_in_service(self, version: int) -> Message:
        """Roll back to an earlier model until that is lifted, or overrule the refusal of the newest. Says which."""
        self.load(version)
        self._ledger.models.put_in_service(self._collection.name, version)
        if (current := self.in_service()) and current.is_pinned:
            return Message(
                "Model %(version)d is in service, and stays until you lift the roll-back.",
                version=version,
                terminal="`models --lift` does that.",
            )
        return Message("Model %(version)d is in service. The next training goes on from it.", version=version)

    def lift_roll_back(self) -> None:
        """Let the next training put its model into service."""
        self._ledger.models.unpin(self._collection.name)

    def trials(self, last: int = -1) -> list[Trial]:
        """How the model of the day did on each gold document's present names, in the order they were finished."""
        trials = []
        for trial, changed in self._ledger.trials.of_gold(self._collection.name, last):
            if changed and (state := recorded_state(self._collection, changed)):
                trial = trial._replace(scores=target_scores(state.document, trial.predicted or ()))
            trials.append(trial)
        return trials

    def unread(self) -> list[str]:
        """The done documents, not learnt by the best model, that lack nearly all the names that a model found."""
        vouched = self.learnt(best.version) if (best := self.best()) else set()
        scores = ((trial.document, total(trial.scores)) for trial in self.trials() if trial.model)
        found = {
            key
            for key, score in scores
            if score.predicted >= _UNREAD_LEAST and score.gold <= _UNREAD_SHARE * score.predicted
        } - vouched
        return [row.name for row in self._collection.documents() if row.id in found] if found else []

    def scores(self) -> dict[int, dict[str, Score]]:
        """For each model, its scores by type on the documents that were finished while it served."""
        by_model: dict[int, list[Trial]] = {}
        for trial in self.trials():
            by_model.setdefault(trial.model, []).append(trial)
        return {model: pooled_scores(trials) for model, trials in by_model.items()}

    def _path(self, version: int) -> Path:
        return self.folder / f"{version:05}.model"

    def _store(self, path: Path, content: bytes) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        write_atomically(path, content)


def _read_model(path: Path) -> "Model":
    from ner.model import Model

    with path.open("rb") as file:
        return Model.read(file, str(path))
