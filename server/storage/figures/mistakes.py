"""The tables `likely_mistakes` and `mistake_searches`."""

import json
import time
from collections.abc import Iterable
from typing import NamedTuple

from ner.spans import Span
from server.storage.database import Table
from server.storage.documents import IN_COLLECTION


class MistakeRow(NamedTuple):
    """The migration explains each column."""

    document: str
    digest: str
    marked: list[Span]
    predicted: list[Span]
    confidence: float
    kept: bool = False
    id: int = 0


class SearchRow(NamedTuple):
    time: float
    documents: int


class Mistakes(Table):
    def replace(self, collection: str, documents: int, rows: Iterable[MistakeRow]) -> None:
        """Store the result of a search. A place that the lead has kept stays kept."""
        own = "document IN (SELECT id FROM documents WHERE collection = ?)"
        insert = """
            INSERT OR IGNORE INTO likely_mistakes (document, digest, marked, predicted, confidence)
            SELECT id, ?, ?, ?, ? FROM documents WHERE collection = ? AND name = ?
        """
        with self._database.transaction():
            self._database.query(f"DELETE FROM likely_mistakes WHERE NOT kept AND {own}", collection)
            for row in rows:
                spans = json.dumps(row.marked), json.dumps(row.predicted)
                self._database.query(insert, row.digest, *spans, row.confidence, collection, row.document)
            self._database.insert("mistake_searches", collection=collection, time=time.time(), documents=documents)

    def last_search(self, collection: str) -> SearchRow | None:
        rows = self._database.query("SELECT time, documents FROM mistake_searches WHERE collection = ?", collection)
        return SearchRow(*rows[0]) if rows else None

    def listed(self, collection: str, *, kept: bool) -> list[MistakeRow]:
        """Those in the texts that gold documents have now, the surest first."""
        condition = "kept = ? AND exclusion IS NULL AND own.digest = documents.digest"
        return self._select(collection, f"{condition} ORDER BY confidence DESC, own.id", kept)

    def find(self, collection: str, identifier: int) -> MistakeRow | None:
        return next(iter(self._select(collection, "own.id = ?", identifier)), None)

    def set_kept(self, identifier: int, kept: bool) -> None:
        self._database.update("likely_mistakes", identifier, kept=kept)

    def _select(self, collection: str, clauses: str, *values: object) -> list[MistakeRow]:
        sql = f"""
            SELECT name, own.digest, marked, predicted, confidence, kept, own.id
            FROM likely_mistakes AS own JOIN documents ON documents.id = document WHERE {IN_COLLECTION} AND {clauses}
        """
        return [
            MistakeRow(name, digest, _spans(marked), _spans(predicted), *rest)
            for name, digest, marked, predicted, *rest in self._database.query(sql, collection, *values)
        ]


def _spans(stored: str) -> list[Span]:
    return [Span(*each) for each in json.loads(stored)]
