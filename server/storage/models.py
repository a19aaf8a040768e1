"""The tables `models` and `trials`: what each model learnt from, and how it scored on documents that it had not."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from ner.evaluation.scores import Score
from ner.messages import Message, from_json, to_json
from ner.spans import Span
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
    #: Whether new models are judged against it.
    is_best: bool = False
    #: How many F1 points it has lost on earlier documents, summed over the best models before it.
    decline: float = 0.0
    #: Whether the lead has ever rolled back to it, and whether that keeps it in service now.
    was_restored: bool = False
    is_pinned: bool = False


class Trial(NamedTuple):
    """How the model in service scored on a done document, before learning it."""

    document: int
    #: Its version; 0 for none.
    model: int
    #: Whether the annotator saw no suggestions.
    blind: bool
    scores: dict[str, Score]
    #: What the model suggested. None in the trials of 0.1.0.
    predicted: list[Span] | None = None
    #: The text and the version of the document that was scored.
    digest: str | None = None
    version: int | None = None


class Models(Table):
    def add(self, collection: str, model: ModelRow, learnt: Iterable[int]) -> ModelRow:
        """`learnt` holds the IDs of the done documents. While a model is pinned, this one stays out of service."""
        columns = model._asdict() | {"refusal": to_json(model.refusal) if model.refusal else ""}
        del columns["documents"], columns["in_service"], columns["is_best"]
        with self._database.transaction():
            self._database.insert("models", collection=collection, learnt=json.dumps(sorted(learnt)), **columns)
            if model.in_service and not self._select(collection, "AND is_pinned"):
                self._flag_only(collection, model.version, "in_service")
            if model.is_best:
                self._flag_only(collection, model.version, "is_best")
            return self.newest(collection, 1)[0]

    def newest(self, collection: str, most: int = -1) -> list[ModelRow]:
        return self._select(collection, f"ORDER BY version DESC LIMIT {most:d}")

    def in_service(self, collection: str) -> ModelRow | None:
        return next(iter(self._select(collection, "AND in_service")), None)

    def best(self, collection: str) -> ModelRow | None:
        return next(iter(self._select(collection, "AND is_best")), None)

    def learnt(self, collection: str, version: int) -> set[int]:
        sql = "SELECT learnt FROM models WHERE collection = ? AND version = ?"
        return set(json.loads(self._database.value(sql, collection, version) or "[]"))

    def put_in_service(self, collection: str, version: int) -> None:
        """Any model but the newest is pinned. One that is newer than the best becomes the best."""
        with self._database.transaction():
            [newest], best = self.newest(collection, 1), self.best(collection)
            self._flag_only(collection, version, "in_service")
            self._flag_only(collection, version if version < newest.version else 0, "is_pinned")
            self._database.query("UPDATE models SET was_restored = 1 WHERE collection = ? AND is_pinned", collection)
            if best is None or best.version < version:
                self._flag_only(collection, version, "is_best")
                self._database.query("UPDATE models SET decline = 0 WHERE collection = ? AND is_best", collection)

    def unpin(self, collection: str) -> None:
        """The newest model's basis is forgotten, so that the next round learns what the pinned one lacks."""
        with self._database.transaction():
            self._flag_only(collection, 0, "is_pinned")
            self._database.query("UPDATE models SET basis = '' WHERE collection = ? AND NOT in_service", collection)

    def _flag_only(self, collection: str, version: int, flag: str) -> None:
        sql = f"UPDATE models SET {flag} = (version = ?1) WHERE collection = ?2 AND ({flag} OR version = ?1)"
        self._database.query(sql, version, collection)

    def _select(self, collection: str, clauses: str) -> list[ModelRow]:
        columns = ", ".join(ModelRow._fields).replace("documents", "json_array_length(learnt)")
        rows = self._database.query(f"SELECT {columns} FROM models WHERE collection = ? {clauses}", collection)
        models = map(ModelRow._make, rows)
        return [
            each._replace(refusal=from_json(json.loads(str(each.refusal))) if each.refusal else None) for each in models
        ]


class Trials(Table):
    def add(self, trials: Iterable[Trial]) -> None:
        """A trial replaces an earlier one of its document, and keeps that one's place in the order."""
        updates = ", ".join(f"{column} = excluded.{column}" for column in Trial._fields)
        sql = f"""
            INSERT INTO trials ({", ".join(Trial._fields)}) VALUES ({", ".join("?" * len(Trial._fields))})
            ON CONFLICT (document) DO UPDATE SET {updates}
        """
        with self._database.transaction():
            for document, model, blind, scores, predicted, *scored in trials:
                counts = {kind: [score.correct, score.predicted, score.gold] for kind, score in scores.items()}
                self._database.query(sql, document, model, blind, json.dumps(counts), json.dumps(predicted), *scored)

    def of_gold(self, collection: str, last: int = -1) -> list[tuple[Trial, str | None]]:
        """Those of the documents that are still gold, in the order they were finished.

        Each comes with its document's name if the names in it may have changed since, and its text has not. Only a
        trial whose document has changed comes with what was `predicted`.
        """
        sql = f"""
            SELECT document, model, blind, scores,
                   CASE WHEN trials.version IS NOT documents.version THEN predicted END, trials.digest, trials.version,
                   CASE WHEN trials.version != documents.version AND trials.digest = documents.digest THEN name END
            FROM trials JOIN documents ON documents.id = document
            WHERE {IN_COLLECTION} AND exclusion IS NULL ORDER BY trials.id DESC LIMIT ?
        """
        found = []
        for document, model, blind, counts, spans, digest, version, name in self._database.query(sql, collection, last):
            scores = {kind: Score(*each) for kind, each in json.loads(counts).items()}
            predicted = (stored := json.loads(spans or "null")) and [Span(*each) for each in stored]
            found.append((Trial(document, model, bool(blind), scores, predicted, digest, version), name))
        return found[::-1]

    def drop_outdated(self, collection: str) -> None:
        """Drop the trials of reopened documents that cannot be scored again."""
        sql = f"""
            DELETE FROM trials WHERE EXISTS (
                SELECT 1 FROM documents WHERE documents.id = trials.document AND {IN_COLLECTION}
                AND NOT done AND documents.digest IS NOT trials.digest)
        """
        self._database.query(sql, collection)
