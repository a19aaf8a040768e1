"""The table `snapshots`: each change of a document that was not a model's, with the `.ann` after it."""

import zlib
from collections.abc import Iterable
from typing import Literal, NamedTuple

from server.storage.database import Table

#: `found` is the first sight of a file, `edit` a change in Brat or by hand, and `lost` a file that was cut or set back.
Cause = Literal["found", "edit", "review", "done", "reopen", "undo", "restore", "repair", "lost", "model"]
#: Past the first number, a document's snapshots are thinned to what the others allow. Each change stays on record.
_MOST_SNAPSHOTS = 100
_RECENT_SNAPSHOTS = 50
_DAILY_SNAPSHOTS = 30
_LOSSES_KEPT = 9
_UNDOABLE = "cause IN ('edit', 'review', 'repair') AND NOT undone"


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


class SnapshotPlace(NamedTuple):
    id: int
    collection: str
    document: str


class Snapshots(Table):
    def add(self, document: int, snapshot: Snapshot, revision: int, content: bytes) -> int:
        """Store a snapshot under a new ID, and return that."""
        columns = snapshot._asdict() | {"id": None, "revision": revision, "content": zlib.compress(content)}
        return self._database.insert("snapshots", document=document, **columns)

    def content(self, document: int, snapshot: int) -> bytes | None:
        """The `.ann` after a change, unless that was thinned out."""
        packed = self._database.value("SELECT content FROM snapshots WHERE id = ? AND document = ?", snapshot, document)
        return None if packed is None else zlib.decompress(packed)

    def latest(self, document: int) -> Snapshot | None:
        return next(iter(self._select(document, "TRUE", most=1)), None)

    def restorable(self, document: int) -> list[Snapshot]:
        return self._select(document, "content NOT NULL")

    def since_revision(self, document: int, revision: int) -> list[Snapshot]:
        return self._select(document, "revision >= ?", revision)

    def of_action(self, document: int, action: str) -> list[Snapshot]:
        return self._select(document, "action = ?", action)

    def undoable(self, document: int, snapshot: int) -> Snapshot | None:
        return next(iter(self._select(document, f"id = ? AND {_UNDOABLE}", snapshot)), None)

    def last_adding(self, document: int, fragment: bytes) -> Snapshot | None:
        """The latest change whose added lines hold these bytes."""
        return next(iter(self._select(document, "instr(added, ?)", fragment, most=1)), None)

    def undoable_places(self, action: str) -> list[SnapshotPlace]:
        """Where an action can still be undone: by document, and in each the newest first."""
        sql = f"""
            SELECT snapshots.id, collection, name FROM snapshots JOIN documents ON documents.id = document
            WHERE action = ? AND {_UNDOABLE} ORDER BY name, snapshots.id DESC
        """
        return [SnapshotPlace(*row) for row in self._database.query(sql, action)]

    def finishers(self, collection: str) -> list[tuple[int, str]]:
        """The document and the author of each Done."""
        sql = """
            SELECT document, author FROM snapshots JOIN documents ON documents.id = document
            WHERE collection = ? AND NOT undone AND cause = 'done'
        """
        return self._database.query(sql, collection)

    def mark_undone(self, document: int, by: int, undone: Iterable[int], restored: int) -> None:
        """Void snapshots and their decisions, after reviving those that stood at the `restored` one, if any."""
        for table, column in (("snapshots", "id"), ("decisions", "snapshot")):
            update = f"UPDATE {table} SET undone = ?1 WHERE document = ?2"
            if restored:
                self._database.query(f"{update} AND {column} <= ?3 AND undone > ?3", 0, document, restored)
            for snapshot in undone:
                self._database.query(f"{update} AND {column} = ?3 AND NOT undone", by, document, snapshot)

    def thin(self, document: int, lost: int | None) -> None:
        """Keep the content of the first, the most recent, the last of each recent day, and those before losses."""
        sql = "SELECT count(*) FROM snapshots WHERE document = ? AND content NOT NULL"
        if self._database.value(sql, document) <= _MOST_SNAPSHOTS:
            return
        sql = """
            WITH own AS (SELECT id, time, cause, lag(id) OVER (ORDER BY id) AS earlier
                         FROM snapshots WHERE document = ?1)
            UPDATE snapshots SET content = NULL
            WHERE document = ?1 AND content NOT NULL AND id IS NOT ?2 AND id > (SELECT min(id) FROM own)
            AND id NOT IN (SELECT id FROM own ORDER BY id DESC LIMIT ?3)
            AND id NOT IN (SELECT max(id) FROM own GROUP BY CAST(time / 86400 AS INTEGER) ORDER BY 1 DESC LIMIT ?4)
            AND id NOT IN (
                SELECT kept FROM (SELECT id, id AS kept FROM own WHERE cause = 'lost'
                                  UNION SELECT id, earlier FROM own WHERE cause = 'lost' AND earlier)
                ORDER BY id DESC LIMIT 2 * ?5)
        """
        self._database.query(sql, document, lost, _RECENT_SNAPSHOTS, _DAILY_SNAPSHOTS, _LOSSES_KEPT)

    def _select(self, document: int, condition: str, *values: object, most: int = -1) -> list[Snapshot]:
        """The newest first."""
        columns = ", ".join(Snapshot._fields)
        sql = f"SELECT {columns} FROM snapshots WHERE document = ? AND {condition} ORDER BY id DESC LIMIT {most:d}"
        return [Snapshot(*row) for row in self._database.query(sql, document, *values)]
