"""The tables `held_out` and `held_out_scores`: the pinned test set, and what each model scored on it."""

import json
import time
from collections.abc import Iterable, Mapping

from ner.evaluation.scores import Score
from server.storage.database import Table


class HeldOut(Table):
    def documents(self, collection: str) -> dict[int, float]:
        """The ledger ID of each pinned document, in order, with the time when it was pinned."""
        sql = """
            SELECT document, time FROM held_out CROSS JOIN documents ON documents.id = document
            WHERE collection = ? ORDER BY document
        """
        return dict(self._database.query(sql, collection))

    def pin(self, documents: Iterable[int]) -> None:
        with self._database.transaction():
            for document in documents:
                self._database.query("INSERT OR IGNORE INTO held_out VALUES (?, ?)", document, time.time())

    def unpin(self, documents: Iterable[int]) -> None:
        sql = "DELETE FROM held_out WHERE document IN (SELECT value FROM json_each(?))"
        self._database.query(sql, json.dumps([*documents]))

    def scores(self, collection: str, basis: str) -> dict[int, dict[str, Score]]:
        """For each model that was scored on this basis, the newest first, its scores by type."""
        sql = "SELECT version, scores FROM held_out_scores WHERE collection = ? AND basis = ? ORDER BY version DESC"
        return {
            version: {kind: Score(*each) for kind, each in json.loads(counts).items()}
            for version, counts in self._database.query(sql, collection, basis)
        }

    def add_scores(self, collection: str, version: int, basis: str, scores: Mapping[str, Score]) -> None:
        counts = json.dumps({kind: [score.correct, score.predicted, score.gold] for kind, score in scores.items()})
        self._database.query("INSERT INTO held_out_scores VALUES (?, ?, ?, ?)", collection, version, basis, counts)
