"""The tables `models` and `trials`: what each model learnt from, and how it scored on documents that it had not."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from ner.evaluation.scores import Score
from ner.messages import Message, from_json, to_json
from server.storage.database import Table
from server.storage.documents import IN_COLLECTION


class ModelRow(NamedTuple):
    version: int
    time: float
    seconds: float
    full: bool
    #: How many done documents it learnt from.
    documents: int
    #: A digest of the documents and the setup that it was trained with.
    basis: str
    in_service: bool
    #: Why it was not put into service.
    refusal: Message | None


class Trial(NamedTuple):
    """How the model in service scored on a done document, before learning it."""

    document: int
    #: Its version; 0 for none.
    model: int
    #: Whether the annotator saw no suggestions.
    blind: bool
    scores: dict[str, Score]


class Models(Table):
    def add(self, collection: str, model: ModelRow, learnt: Iterable[int]) -> None:
        """`learnt` holds the IDs of the done documents."""
        columns = model._asdict() | {"in_service": False, "refusal": to_json(model.refusal) if model.refusal else ""}
        del columns["documents"]
        with self._database.transaction():
            self._database.insert("models", collection=collection, learnt=json.dumps(sorted(learnt)), **columns)
            if model.in_service:
                self.put_in_service(collection, model.version)

    def newest(self, collection: str, most: int = -1) -> list[ModelRow]:
        return self._select(collection, f"ORDER BY version DESC LIMIT {most:d}")

    def in_service(self, collection: str) -> ModelRow | None:
        return next(iter(self._select(collection, "AND in_service")), None)

    def learnt(self, collection: str, version: int) -> set[int]:
        sql = "SELECT learnt FROM models WHERE collection = ? AND version = ?"
        return set(json.loads(self._database.value(sql, collection, version) or "[]"))

    def put_in_service(self, collection: str, version: int) -> None:
        sql = "UPDATE models SET in_service = (version = ?1) WHERE collection = ?2 AND (in_service OR version = ?1)"
        self._database.query(sql, version, collection)

    def _select(self, collection: str, clauses: str) -> list[ModelRow]:
        columns = ", ".join(ModelRow._fields).replace("documents", "json_array_length(learnt)")
        rows = self._database.query(f"SELECT {columns} FROM models WHERE collection = ? {clauses}", collection)
        return [ModelRow._make((*row, from_json(json.loads(refusal)) if refusal else None)) for *row, refusal in rows]


class Trials(Table):
    def add(self, trials: Iterable[Trial]) -> None:
        with self._database.transaction():
            for document, model, blind, scores in trials:
                counts = {kind: [score.correct, score.predicted, score.gold] for kind, score in scores.items()}
                self._database.insert("trials", document=document, model=model, blind=blind, scores=json.dumps(counts))

    def of_gold(self, collection: str, last: int = -1) -> list[Trial]:
        """Those of the documents that are still gold, in the order they were finished."""
        sql = f"""
            SELECT document, model, blind, scores FROM trials JOIN documents ON documents.id = document
            WHERE {IN_COLLECTION} AND exclusion IS NULL ORDER BY trials.id DESC LIMIT ?
        """
        return [
            Trial(document, model, bool(blind), {kind: Score(*counts) for kind, counts in json.loads(scores).items()})
            for document, model, blind, scores in reversed(self._database.query(sql, collection, last))
        ]
