"""The tables `steps`, `dismissed_hints` and `viewers`: what people did, and where they are."""

import json
import time
from typing import NamedTuple

from ner.messages import Message, from_json, to_json
from ner.spans import Bounds
from server.storage.database import Table
from server.storage.snapshots import Cause

#: For this many seconds after its last heartbeat, a page counts as showing its document.
_PRESENT_FOR = 10


class StepRow(NamedTuple):
    """The migration explains each column."""

    id: str
    collection: str
    author: str
    cause: Cause
    bulk: bool
    description: Message
    document: str
    seen: str
    complete: bool
    stacked: bool
    undone_by: str = ""


class Steps(Table):
    def put(self, step: StepRow) -> None:
        """Store a step, as the newest."""
        self._database.insert("steps", **step._asdict() | {"description": to_json(step.description)})

    def find(self, step: str) -> StepRow | None:
        return next(iter(self._select("id = ?", step)), None)

    def undoable(self, collection: str, author: str, most: int) -> list[StepRow]:
        """A person's undo stack, the top first: those of their steps of which something still stands."""
        condition = """
            collection = ? AND author = ? AND stacked = 1 AND (
                EXISTS (SELECT 1 FROM snapshots WHERE action = steps.id AND NOT undone)
                OR EXISTS (SELECT 1 FROM dismissed_hints WHERE step = steps.id AND NOT undone))
        """
        return self._select(condition, collection, author, most=most)

    def redoable(self, collection: str, author: str, most: int) -> list[StepRow]:
        """A person's redo stack, the top first."""
        return self._select("collection = ? AND author = ? AND undone_by != ''", collection, author, most=most)

    def clear_redoable(self, collection: str, author: str) -> None:
        sql = "UPDATE steps SET undone_by = '' WHERE collection = ? AND author = ? AND undone_by != ''"
        self._database.query(sql, collection, author)

    def _select(self, condition: str, *values: object, most: int = 1) -> list[StepRow]:
        sql = f"SELECT {', '.join(StepRow._fields)} FROM steps WHERE {condition} ORDER BY position DESC LIMIT {most:d}"
        rows = (StepRow(*row) for row in self._database.query(sql, *values))
        return [row._replace(description=from_json(json.loads(str(row.description)))) for row in rows]


class DismissedHints(Table):
    """Source spans of which an annotator has said that the translation does not name them."""

    def add(self, document: int, bounds: Bounds, digest: str, step: str) -> bool:
        """False if somebody has dismissed it already."""
        if is_new := bounds not in self.of(document).get(digest, ()):
            start, end = bounds
            self._database.insert("dismissed_hints", document=document, start=start, end=end, digest=digest, step=step)
        return is_new

    def of(self, document: int) -> dict[str, list[Bounds]]:
        """By the digest of the text that they are offsets into."""
        sql = "SELECT digest, start, end FROM dismissed_hints WHERE document = ? AND NOT undone"
        found: dict[str, list[Bounds]] = {}
        for digest, start, end in self._database.query(sql, document):
            found.setdefault(digest, []).append((start, end))
        return found

    def set_undone(self, step: str, undone: bool) -> int:
        """Bring a step's hints back, or dismiss them again. Returns how many that changes."""
        sql = "UPDATE dismissed_hints SET undone = ?1 WHERE step = ?2 AND undone != ?1 RETURNING 1"
        return len(self._database.query(sql, undone, step))


class Viewers(Table):
    def note(self, document: int, author: str) -> list[str]:
        """Note that somebody's page shows a document, and return who else is there."""
        now = time.time()
        self._database.insert("viewers", document=document, author=author, time=now)
        sql = "SELECT author FROM viewers WHERE document = ? AND author != ? AND time > ? ORDER BY author"
        return [name for (name,) in self._database.query(sql, document, author, now - _PRESENT_FOR)]
