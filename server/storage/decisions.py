"""The table `decisions`: what people accepted, corrected, rejected and added."""

from typing import Literal, NamedTuple

from ner.spans import Bounds
from server.storage.database import Table
from server.storage.documents import IN_COLLECTION

DecisionKind = Literal["accepted", "corrected", "rejected", "added"]


class DecisionRow(NamedTuple):
    """The first migration explains each column."""

    document: int
    snapshot: int
    time: float
    author: str
    bulk: bool
    kind: DecisionKind
    suggested: bool
    entity: str
    start: int
    end: int
    type: str
    words: str
    digest: str


class DecisionCount(NamedTuple):
    author: str
    kind: DecisionKind
    total: int
    #: How many of them were made several at once.
    bulk: int


_COLUMNS = ", ".join(f"decisions.{column}" for column in DecisionRow._fields)
_STANDING = f"decisions JOIN documents ON documents.id = document WHERE {IN_COLLECTION} AND NOT undone"


class Decisions(Table):
    def add(self, decision: DecisionRow) -> None:
        self._database.insert("decisions", **decision._asdict())

    def of(self, document: int) -> list[DecisionRow]:
        """Also those that were undone."""
        rows = self._database.query(f"SELECT {_COLUMNS} FROM decisions WHERE document = ?", document)
        return [DecisionRow(*row) for row in rows]

    def standing(self, collection: str) -> list[DecisionRow]:
        """Those of a collection that were not undone, the oldest first."""
        rows = self._database.query(f"SELECT {_COLUMNS} FROM {_STANDING} ORDER BY decisions.id", collection)
        return [DecisionRow(*row) for row in rows]

    def counts(self, collection: str) -> list[DecisionCount]:
        sql = f"SELECT author, kind, count(*), sum(bulk) FROM {_STANDING} GROUP BY author, kind"
        return [DecisionCount(*row) for row in self._database.query(sql, collection)]

    def rejected_bounds(self, document: int) -> dict[str, list[Bounds]]:
        """The bounds that people rejected or corrected, by the digest of the text that they are offsets into."""
        sql = """
            SELECT digest, start, end FROM decisions
            WHERE document = ? AND NOT undone AND kind IN ('rejected', 'corrected')
        """
        found: dict[str, list[Bounds]] = {}
        for digest, start, end in self._database.query(sql, document):
            found.setdefault(digest, []).append((start, end))
        return found

    def decided_since(self, document: int, snapshot: int, digest: str) -> set[Bounds]:
        """The bounds of the decisions that stand from later steps. One that stood then and was redone is not later."""
        sql = """
            SELECT start, end FROM decisions JOIN snapshots AS own ON own.id = snapshot
            WHERE decisions.document = ?1 AND snapshot > ?2 AND digest = ?3 AND NOT decisions.undone
            AND NOT EXISTS (SELECT 1 FROM snapshots WHERE action = own.action AND id <= ?2 AND undone > ?2)
        """
        return set(self._database.query(sql, document, snapshot, digest))

    def retracted_words(self, collection: str) -> set[str]:
        """The words of the names that people marked, and then took back or removed."""
        sql = f"""
            SELECT DISTINCT words FROM decisions JOIN documents ON documents.id = document
            WHERE {IN_COLLECTION} AND iif(kind = 'rejected', NOT undone AND NOT suggested, undone)
        """
        return {words for (words,) in self._database.query(sql, collection)}

    def accepted_outside(self, document: int) -> list[tuple[str, str]]:
        """The action and the entity of each acceptance that was no step, because another program wrote it."""
        sql = """
            SELECT action, entity FROM decisions JOIN snapshots ON snapshots.id = snapshot
            WHERE decisions.document = ? AND NOT decisions.undone AND suggested AND kind != 'rejected'
            AND NOT EXISTS (SELECT 1 FROM steps WHERE steps.id = action)
        """
        return self._database.query(sql, document)

    def highest_entity_number(self, document: int, below: int) -> int:
        """Among the IDs of the spans that were ever decided on; 0 if there is none."""
        sql = """
            SELECT CAST(substr(entity, 2) AS INTEGER) AS number FROM decisions
            WHERE document = ? AND number < ? ORDER BY number DESC LIMIT 1
        """
        return self._database.value(sql, document, below) or 0
