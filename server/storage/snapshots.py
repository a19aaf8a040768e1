"""The table `snapshots`: each change of a document that was not a model's, with the `.ann` after it."""

import json
import zlib
from collections.abc import Iterable
from typing import Literal, NamedTuple

from server.storage.database import Table

#: `found` is the first sight of a file, `edit` a change in Brat or by hand, and `lost` a file that was cut or set back.
Cause = Literal["found", "edit", "review", "done", "reopen", "undo", "restore", "repair", "merge", "lost", "model"]
#: The changes that can be taken back. An undo is taken back by redoing its step.
UNDOABLE: tuple[Cause, ...] = ("edit", "review", "done", "reopen", "restore", "repair", "merge")


class Snapshot(NamedTuple):
    """A change, with the lines that it took out of the file and put in."""

    id: int
    #: Shared by all the snapshots that are undone together.
    action: str
    time: float
    author: str
    cause: Cause
    #: The snapshot that took it back, or 0.
    undone: int
    removed: bytes
    added: bytes
    #: 1 if it made the document done, and -1 if it reopened it.
    finished: int = 0
    #: The digests of the text before and after it; empty where they are not known.
    old_text: str = ""
    new_text: str = ""


class SnapshotPlace(NamedTuple):
    collection: str
    document: str


class Snapshots(Table):
    def add(self, document: int, snapshot: Snapshot, revision: int, content: bytes) -> int:
        """Store a snapshot under a new ID, and return that."""
        columns = snapshot._asdict() | {"id": None, "revision": revision, "content": zlib.compress(content)}
        return self._database.insert("snapshots", document=document, **columns)

    def content(self, document: int, snapshot: int) -> bytes | None:
        """The `.ann` after a change, unless 0.1.0 thinned that out."""
        packed = self._database.value("SELECT content FROM snapshots WHERE id = ? AND document = ?", snapshot, document)
        return None if packed is None else zlib.decompress(packed)

    def latest(self, document: int) -> Snapshot | None:
        return next(iter(self._select(document, "TRUE", most=1)), None)

    def restorable(self, document: int) -> list[Snapshot]:
        return self._select(document, "content NOT NULL")

    def since_revision(self, document: int, revision: int) -> list[Snapshot]:
        return self._select(document, "revision >= ?", revision)

    def find(self, document: int, snapshot: int) -> Snapshot | None:
        return next(iter(self._select(document, "id = ?", snapshot)), None)

    def previous(self, document: int, snapshot: int) -> Snapshot | None:
        return next(iter(self._select(document, "id < ?", snapshot, most=1)), None)

    def standing(self, document: int, action: str) -> list[Snapshot]:
        """Those of an action that were not undone."""
        return self._select(document, "action = ? AND NOT undone", action)

    def standing_dones(self, document: int) -> list[Snapshot]:
        return self._select(document, "cause = 'done' AND NOT undone")

    def replacing_text(self, document: int, digest: str) -> list[Snapshot]:
        """Those that put another text in the place of this one."""
        return self._select(document, "old_text = ? AND new_text != old_text", digest)

    def finisher(self, document: int) -> str:
        """The author of the latest Done that stands, if that is known."""
        return next((each.author for each in self.standing_dones(document) if each.finished), "")

    def last_adding(self, document: int, fragment: bytes) -> Snapshot | None:
        """The latest change whose added lines hold these bytes."""
        return next(iter(self._select(document, "instr(added, ?)", fragment, most=1)), None)

    def standing_places(self, action: str) -> list[SnapshotPlace]:
        """The documents in which an action still stands, in the order in which it reached them."""
        sql = """
            SELECT collection, name FROM snapshots JOIN documents ON documents.id = document
            WHERE action = ? AND NOT undone GROUP BY document ORDER BY min(snapshots.id)
        """
        return [SnapshotPlace(*row) for row in self._database.query(sql, action)]

    def finishers(self, collection: str) -> list[tuple[int, str]]:
        """The document and the author of each Done."""
        sql = """
            SELECT document, author FROM snapshots JOIN documents ON documents.id = document
            WHERE collection = ? AND NOT undone AND cause = 'done'
        """
        return self._database.query(sql, collection)

    def mark_undone(self, document: int, by: int, undone: Iterable[int], restored: int, kept: Iterable[str]) -> None:
        """Void snapshots and their decisions, after reviving those that stood at the `restored` one, if any.

        The decisions on the `kept` entities stand.
        """
        others = "entity NOT IN (SELECT value FROM json_each(?4))"
        for table, column, condition in (("snapshots", "id", "?4 NOT NULL"), ("decisions", "snapshot", others)):
            update = f"UPDATE {table} SET undone = ?1 WHERE document = ?2"
            if restored:
                self._database.query(f"{update} AND {column} <= ?3 AND undone > ?3", 0, document, restored)
            for snapshot in undone:
                sql = f"{update} AND {column} = ?3 AND NOT undone AND {condition}"
                self._database.query(sql, by, document, snapshot, json.dumps([*kept]))

    def _select(self, document: int, condition: str, *values: object, most: int = -1) -> list[Snapshot]:
        """The newest first."""
        columns = ", ".join(Snapshot._fields)
        sql = f"SELECT {columns} FROM snapshots WHERE document = ? AND {condition} ORDER BY id DESC LIMIT {most:d}"
        return [Snapshot(*row) for row in self._database.query(sql, document, *values)]
