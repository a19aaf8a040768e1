"""The models of a collection: their files, what they learnt from, how they scored, and which is in service."""

import json
import time
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import quote

from ner.errors import UserError
from ner.files import write_atomically
from ner.scores import Score
from server.project import Collection

if TYPE_CHECKING:
    from ner.model import Model

_FILES_KEPT = 10


class Version(NamedTuple):
    version: int
    time: float
    seconds: float
    full: bool
    #: How many done documents it learnt from.
    documents: int
    basis: str
    refusal: str
    in_service: bool

    @property
    def outcome(self) -> str:
        """How the training that made it ended, in a sentence."""
        if self.refusal:
            return f"model {self.version} is not put into service: {self.refusal}."
        return f"model {self.version} is in service (done documents: {self.documents:,}; {self.seconds:.1f} s)."


class Trial(NamedTuple):
    """How the model of the day did on a done document, before learning it."""

    document: int
    model: int
    blind: bool
    scores: dict[str, Score]


class Models:
    def __init__(self, collection: Collection) -> None:
        self._collection = collection
        self._database = collection.project.database
        self.folder = collection.project.state / "models" / quote(collection.name, safe="")

    def versions(self, condition: str = "TRUE", limit: int = -1) -> list[Version]:
        """The newest first."""
        columns = ", ".join(Version._fields).replace("documents", "json_array_length(learnt)")
        sql = f"SELECT {columns} FROM models WHERE collection = ? AND {condition} ORDER BY version DESC LIMIT ?"
        return [Version(*row) for row in self._database.query(sql, self._collection.name, limit)]

    def latest(self) -> Version | None:
        return next(iter(self.versions(limit=1)), None)

    def in_service(self) -> Version | None:
        return next(iter(self.versions("in_service")), None)

    def learnt(self, version: int) -> set[int]:
        """The ledger IDs of the done documents that a model learnt from."""
        sql = "SELECT learnt FROM models WHERE collection = ? AND version = ?"
        return set(json.loads(self._database.value(sql, self._collection.name, version) or "[]"))

    def is_kept(self, version: int) -> bool:
        """Whether the file is still there; only those of the last few models are."""
        return self._path(version).exists()

    def load(self, version: int) -> "Model":
        if not self.is_kept(version):
            raise UserError(f"Model {version} of {self._collection.name} is not kept. Choose another, or train again.")
        return _read(self._path(version))

    def parent(self) -> "Model | None":
        """The model that this collection starts from, as it was when first asked for."""
        if (name := self._collection.settings.start_from) is None:
            return None
        path = self.folder / f"from-{quote(name, safe='')}.model"
        if not path.exists():
            other = self._collection.project.collection(name)
            if other.settings.task != self._collection.settings.task:
                raise UserError(f"{self._collection.name} cannot start from {name}, which has another task.")
            current = Models(other).in_service()
            if current is None or (model := Models(other).load(current.version)).is_blank:
                raise UserError(f"{self._collection.name} starts from {name}, which has no model. Train {name} first.")
            self._store(path, model.to_bytes())
        return _read(path)

    def add(
        self, content: bytes, learnt: Iterable[int], *, seconds: float, full: bool, basis: str, refusal: str
    ) -> Version:
        """Keep a new model, and put it into service unless there is a reason not to. Hold the training lock."""
        latest = self.latest()
        version = latest.version + 1 if latest else 1
        self._store(self._path(version), content)
        facts = {"time": time.time(), "seconds": seconds, "full": full, "basis": basis, "refusal": refusal}
        with self._database.transaction():
            self._database.insert(
                "models", collection=self._collection.name, version=version, learnt=json.dumps(sorted(learnt)), **facts
            )
            if not refusal:
                self._serve(version)
        for old in self.versions(limit=2 * _FILES_KEPT)[_FILES_KEPT:]:
            if not old.in_service:
                self._path(old.version).unlink(missing_ok=True)
        return self.versions(limit=1)[0]

    def put_in_service(self, version: int) -> None:
        """Roll back to an earlier model, or overrule a refusal. The next training goes on from it."""
        self.load(version)
        self._serve(version)

    def trials(self, last: int = -1) -> list[Trial]:
        """Those of the documents that are still gold, in the order they were finished: the learning curve."""
        sql = """
            SELECT document, model, blind, scores FROM trials JOIN documents ON documents.id = document
            WHERE collection = ? AND exclusion IS NULL AND signature != '' ORDER BY trials.id DESC LIMIT ?
        """
        return [
            Trial(document, model, bool(blind), {kind: Score(*counts) for kind, counts in json.loads(scores).items()})
            for document, model, blind, scores in reversed(self._database.query(sql, self._collection.name, last))
        ]

    def scores(self) -> dict[int, dict[str, Score]]:
        """For each model, its scores by type on the documents that were finished while it served."""
        found: dict[int, dict[str, Score]] = {}
        for trial in self.trials():
            sums = found.setdefault(trial.model, {})
            for kind, score in trial.scores.items():
                sums[kind] = sums.get(kind, Score()) + score
        return found

    def add_trials(self, trials: Iterable[Trial]) -> None:
        with self._database.transaction():
            for document, model, blind, scores in trials:
                counts = {kind: [score.right, score.offered, score.wanted] for kind, score in scores.items()}
                self._database.insert("trials", document=document, model=model, blind=blind, scores=json.dumps(counts))

    def _serve(self, version: int) -> None:
        sql = "UPDATE models SET in_service = (version = ?1) WHERE collection = ?2 AND (in_service OR version = ?1)"
        self._database.query(sql, version, self._collection.name)

    def _path(self, version: int) -> Path:
        return self.folder / f"{version:05}.model"

    def _store(self, path: Path, content: bytes) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        write_atomically(path, content)


def _read(path: Path) -> "Model":
    from ner.model import Model

    return Model.from_bytes(path.read_bytes(), str(path))
