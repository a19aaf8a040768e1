"""The tables `shared_documents`, `annotation_sets` and `assignments`: who annotates which document."""

import time
from collections.abc import Iterable
from typing import NamedTuple

from server.storage.database import Table
from server.storage.documents import IN_COLLECTION, OPEN_FOR


class SharedRow(NamedTuple):
    """The migration explains each column."""

    document: int
    wanted: int
    suggested: bool
    seed: bytes
    digest: str
    differences: str | None = None


class SetRow(NamedTuple):
    """One person's set, with the state of their copy."""

    document: int
    name: str
    annotator: str
    copy: int
    copy_name: str
    done: bool
    started: bool
    opened_at: float
    handed_on: bool
    merged: int | None
    #: The copy's newest snapshot.
    latest: int

    @property
    def is_open(self) -> bool:
        return time.time() - self.opened_at < OPEN_FOR

    @property
    def holds_place(self) -> bool:
        """Whether it counts towards the sets that are wanted. A copy that was only looked at soon does not."""
        return self.done or (not self.handed_on and (self.started or self.is_open))


_SETS = """
    SELECT own.id, own.name, annotator, copy, copies.name, copies.done,
           EXISTS (SELECT 1 FROM decisions WHERE document = copy), copies.opened_at, handed_on, merged,
           (SELECT max(id) FROM snapshots WHERE document = copy)
    FROM annotation_sets JOIN documents AS own ON own.id = document JOIN documents AS copies ON copies.id = copy
"""


class Sets(Table):
    def share(self, shared: SharedRow) -> None:
        """Store a document's row, in place of any that it has."""
        self._database.insert("shared_documents", **shared._asdict())

    def shared(self, document: int) -> SharedRow | None:
        sql = f"SELECT {', '.join(SharedRow._fields)} FROM shared_documents WHERE document = ?"
        return next(map(SharedRow._make, self._database.query(sql, document)), None)

    def all_shared(self, collection: str) -> dict[int, SharedRow]:
        """By document, and without their seeds."""
        sql = """
            SELECT document, wanted, suggested, x'', '', differences
            FROM shared_documents JOIN documents ON id = document WHERE collection = ?
        """
        return {row[0]: SharedRow._make(row) for row in self._database.query(sql, collection)}

    def unadjudicated(self, collection: str) -> set[str]:
        """The names of the documents that are merged, and not done."""
        sql = f"""
            SELECT name FROM shared_documents JOIN documents ON id = document
            WHERE {IN_COLLECTION} AND differences NOT NULL AND NOT done
        """
        return {name for (name,) in self._database.query(sql, collection)}

    def involves(self, document: int) -> bool:
        """Whether it is a shared document or a copy of one."""
        sql = """
            SELECT 1 FROM shared_documents WHERE document = ?1 UNION SELECT 1 FROM annotation_sets WHERE copy = ?1
        """
        return bool(self._database.value(sql, document))

    def is_untouched(self, document: int) -> bool:
        """Whether it is unfinished, with no name on its target side and no decision that stands."""
        sql = """
            SELECT reviewable AND NOT done AND NOT spans AND NOT EXISTS (
                SELECT 1 FROM decisions WHERE document = ?1 AND NOT undone)
            FROM documents WHERE id = ?1
        """
        return bool(self._database.value(sql, document))

    def saw_suggestions(self, document: int) -> bool:
        """Whether it is shared, and its copies started with suggestions."""
        return bool(self._database.value("SELECT suggested FROM shared_documents WHERE document = ?", document))

    def add(self, document: int, annotator: str, copy: int) -> None:
        self._database.insert("annotation_sets", document=document, annotator=annotator, copy=copy)

    def of(self, document: int) -> list[SetRow]:
        return self._select("own.id = ?", document)

    def of_collection(self, collection: str) -> list[SetRow]:
        """Those of the documents that are there."""
        return self._select("own.collection = ? AND own.presence != 'missing'", collection)

    def of_copy(self, collection: str, name: str) -> SetRow | None:
        return next(iter(self._select("copies.collection = ? AND copies.name = ?", collection, name)), None)

    def set_merged(self, copy: int, snapshot: int) -> None:
        self._database.query("UPDATE annotation_sets SET merged = ? WHERE copy = ?", snapshot, copy)

    def set_handed_on(self, copy: int, handed_on: bool) -> None:
        self._database.query("UPDATE annotation_sets SET handed_on = ? WHERE copy = ?", handed_on, copy)

    def _select(self, condition: str, *values: object) -> list[SetRow]:
        sql = f"{_SETS} WHERE {condition} ORDER BY own.name, annotator"
        return [SetRow._make(row) for row in self._database.query(sql, *values)]


class Assignments(Table):
    def put(self, document: int, annotators: Iterable[str]) -> None:
        """In place of those that it had. The caller must open a transaction."""
        self._database.query("DELETE FROM assignments WHERE document = ?", document)
        for annotator in annotators:
            self._database.insert("assignments", document=document, annotator=annotator)

    def of_collection(self, collection: str) -> dict[int, list[str]]:
        sql = """
            SELECT document, annotator FROM assignments JOIN documents ON id = document
            WHERE collection = ? ORDER BY annotator
        """
        found: dict[int, list[str]] = {}
        for document, annotator in self._database.query(sql, collection):
            found.setdefault(document, []).append(annotator)
        return found
