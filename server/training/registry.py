"""The models of a collection: their files, what they learnt from, how they scored, and which is in service."""

import time
from collections.abc import Iterable, Set
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

from ner.errors import UserError
from ner.evaluation.scores import Score
from ner.messages import Message
from ner.runtime.files import write_atomically
from server.project import Collection
from server.storage.models import ModelRow, Trial

if TYPE_CHECKING:
    from ner.model import Model

_FILES_KEPT = 10


def training_outcome(model: ModelRow) -> Message:
    """How the training that made a model ended."""
    if model.refusal:
        return Message("model %(version)d is not put into service: %(why)s.", version=model.version, why=model.refusal)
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


class ModelRegistry:
    def __init__(self, collection: Collection) -> None:
        self._collection = collection
        self._ledger = collection.ledger
        self.folder = collection.project.state / "models" / quote(collection.name, safe="")

    def versions(self) -> list[ModelRow]:
        """The newest first."""
        return self._ledger.models.newest(self._collection.name)

    def latest(self) -> ModelRow | None:
        return next(iter(self._ledger.models.newest(self._collection.name, 1)), None)

    def in_service(self) -> ModelRow | None:
        return self._ledger.models.in_service(self._collection.name)

    def learnt(self, version: int) -> set[int]:
        """The ledger IDs of the done documents that a model learnt from."""
        return self._ledger.models.learnt(self._collection.name, version)

    def is_kept(self, version: int) -> bool:
        """Whether the file is still there; only those of the last few models are."""
        return self._path(version).exists()

    def load(self, version: int) -> "Model":
        if not self.is_kept(version):
            raise UserError(
                "Model %(version)d of %(collection)s is not kept. Choose another, or train again.",
                version=version,
                collection=self._collection.name,
            )
        return _read_model(self._path(version))

    def parent(self) -> "Model | None":
        """The model that this collection starts from, as it was when first asked for."""
        if (name := self._collection.settings.start_from) is None:
            return None
        path = self.folder / f"from-{quote(name, safe='')}.model"
        if not path.exists():
            other = self._collection.project.collection(name)
            if other.settings.task != self._collection.settings.task:
                raise UserError(
                    "%(collection)s cannot start from %(parent)s, which has another task.",
                    collection=self._collection.name,
                    parent=name,
                )
            current = ModelRegistry(other).in_service()
            if current is None or (model := ModelRegistry(other).load(current.version)).is_blank:
                raise UserError(
                    "%(collection)s starts from %(parent)s, which has no model. Train %(parent)s first.",
                    collection=self._collection.name,
                    parent=name,
                )
            self._store(path, model.to_bytes())
        return _read_model(path)

    def add(
        self, content: bytes, learnt: Set[int], *, seconds: float, full: bool, basis: str, refusal: Message | None
    ) -> ModelRow:
        """Store a new model, and put it into service unless it is refused. The caller must hold the training lock."""
        latest = self.latest()
        version = latest.version + 1 if latest else 1
        self._store(self._path(version), content)
        model = ModelRow(version, time.time(), seconds, full, len(learnt), basis, not refusal, refusal)
        self._ledger.models.add(self._collection.name, model, learnt)
        for old in self._ledger.models.newest(self._collection.name, 2 * _FILES_KEPT)[_FILES_KEPT:]:
            if not old.in_service:
                self._path(old.version).unlink(missing_ok=True)
        return model

    def put_in_service(self, version: int) -> None:
        """Roll back to an earlier model, or overrule a refusal. The next training goes on from it."""
        self.load(version)
        self._ledger.models.put_in_service(self._collection.name, version)

    def trials(self, last: int = -1) -> list[Trial]:
        """Each gold document's scores from before it was learnt, in the order the documents were finished."""
        return self._ledger.trials.of_gold(self._collection.name, last)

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

    return Model.from_bytes(path.read_bytes(), str(path))
