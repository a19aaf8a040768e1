"""What the ledger holds of one document: its last known files, offers, snapshots and decisions."""

import hashlib
import json
import secrets
import sqlite3
import time
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from brat_plugin import standoff
from brat_plugin.edit_log import Edit
from brat_plugin.marks import FIRST_ID, Annotations
from ner.spans import Bounds, Source, Span, Suggestion
from ner.task import Task
from server.database import Database
from server.review.decisions import Decision
from server.review.state import Offers, State, with_new_words

#: `found` is the first sight of a file, `edit` a change in Brat or by hand, and `lost` a file that was cut or set back.
Cause = Literal["found", "edit", "review", "done", "reopen", "undo", "restore", "repair", "lost", "model"]
#: Past the first number, a document's snapshots are thinned to what the others allow. Each change stays on record.
_MOST_SNAPSHOTS = 100
_RECENT_SNAPSHOTS = 50
_DAILY_SNAPSHOTS = 30
_LOSSES_KEPT = 9
_RECENT_TEXTS = 20


@dataclass(frozen=True)
class Action:
    """Who changes a file, and why. Writes that share an action are undone together."""

    cause: Cause
    author: str = ""
    bulk: bool = False
    #: The snapshots whose decisions it takes back.
    undoes: tuple[int, ...] = ()
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    #: The snapshot that it puts back, with the decisions that stood then.
    restores: int = 0


def digest(text: str) -> str:
    return hashlib.blake2b(text.encode(), digest_size=12).hexdigest()


def dump_offers(offers: Offers) -> str:
    return json.dumps(offers, ensure_ascii=False, separators=(",", ":"))


def load_offers(stored: str) -> dict[str, Suggestion]:
    return {
        key: Suggestion(Span(*span), confidence, reason, source and Source(source[0], Span(*source[1])))
        for key, (span, confidence, reason, source) in json.loads(stored).items()
    }


class Record:
    """One document's rows. Whoever changes them holds the document's lock."""

    def __init__(self, database: Database, row: sqlite3.Row) -> None:
        self._database = database
        self._values = dict(row)
        self.id: int = row["id"]

    @classmethod
    def find(cls, database: Database, collection: str, name: str) -> "Record | None":
        sql = "SELECT * FROM documents JOIN contents USING (id) WHERE collection = ? AND name = ?"
        rows = database.query(sql, collection, name)
        return cls(database, rows[0]) if rows else None

    @classmethod
    def create(cls, database: Database, collection: str, name: str) -> "Record":
        with database.transaction():
            database.insert("contents", id=database.insert("documents", collection=collection, name=name))
        record = cls.find(database, collection, name)
        assert record
        return record

    def __getitem__(self, column: str) -> Any:
        return self._values[column]

    def set(self, **columns: object) -> None:
        """Store those of the columns that differ."""
        changed = {column: value for column, value in columns.items() if self._values[column] != value}
        bulky = {"content", "offers", "unmatched", "intended", "intention"}
        for table, names in (("contents", changed.keys() & bulky), ("documents", changed.keys() - bulky)):
            if names:
                self._database.update(table, self.id, **{column: changed[column] for column in sorted(names)})
        self._values |= changed

    def state(self, task: Task, text: str, annotations: Annotations, offers: Offers) -> State:
        """These files in the light of what the ledger knows."""
        state = State(self["name"], task, text, annotations, offers, self.rejected(text), bool(self["lost"]))
        if self["done_digest"] in ("", digest(text)):
            return state
        return with_new_words(state, next(old for old in self.texts() if digest(old) == self["done_digest"]))

    def keep_text(self, text: str) -> None:
        self._database.insert("texts", document=self.id, digest=digest(text), content=zlib.compress(text.encode(), 1))
        sql = """
            DELETE FROM texts WHERE document = ?1 AND id > (SELECT min(id) FROM texts WHERE document = ?1)
            AND id NOT IN (SELECT id FROM texts WHERE document = ?1 ORDER BY id DESC LIMIT ?2)
            AND digest NOT IN (SELECT digest FROM decisions WHERE document = ?1) AND digest != ?3
        """
        self._database.query(sql, self.id, _RECENT_TEXTS, self["done_digest"])

    def texts(self) -> list[str]:
        """Its wordings, the newest first: the recent ones, the first, and all that were decided on or done."""
        rows = self._database.query("SELECT content FROM texts WHERE document = ? ORDER BY id DESC", self.id)
        return [zlib.decompress(row[0]).decode() for row in rows]

    def rejected(self, text: str) -> frozenset[Bounds]:
        """The bounds that people refused, moved along with any edit of the text since."""
        sql = "SELECT digest, start, end FROM decisions WHERE document = ? AND NOT undone AND kind IN (?, ?)"
        by_wording: dict[str, list[Bounds]] = {}
        for wording, start, end in self._database.query(sql, self.id, "rejected", "corrected"):
            by_wording.setdefault(wording, []).append((start, end))
        found = set(by_wording.pop(digest(text), ())) if by_wording else set()
        if by_wording:
            from server.review.offsets import TextEdit

            for old in self.texts():
                if earlier := by_wording.get(digest(old)):
                    found.update(filter(None, map(TextEdit(old, text).moved, earlier)))
        return frozenset(found)

    def snapshot(self, identifier: int) -> Annotations | None:
        content = self._database.value(
            "SELECT content FROM snapshots WHERE id = ? AND document = ?", identifier, self.id
        )
        return None if content is None else Annotations.parse(zlib.decompress(content))

    def latest_snapshot(self) -> int | None:
        latest: int | None = self._database.value("SELECT max(id) FROM snapshots WHERE document = ?", self.id)
        return latest

    def changed_at(self) -> float:
        """When the latest snapshot was taken."""
        return self._database.value("SELECT time FROM snapshots WHERE id = ?", self.latest_snapshot()) or 0.0

    def changes_since(self, revision: int) -> list[sqlite3.Row]:
        """The cause, the removed lines and the added lines of each change from that stamp on."""
        sql = "SELECT cause, removed, added FROM snapshots WHERE document = ? AND revision >= ?"
        return self._database.query(sql, self.id, revision)

    def retired(self) -> int:
        """The highest number, among those that Brat hands out, of a span that was ever decided on."""
        sql = """
            SELECT CAST(substr(entity, 2) AS INTEGER) AS number FROM decisions
            WHERE document = ? AND number < ? ORDER BY number DESC LIMIT 1
        """
        return self._database.value(sql, self.id, FIRST_ID - 1) or 0

    def note_change(
        self,
        action: Action,
        before: Annotations,
        after: Annotations,
        found: Iterable[Decision],
        wording: str,
        edits: Sequence[Edit] = (),
    ) -> None:
        """Keep a snapshot of a change, with the decisions that it holds and without those that it takes back.

        `edits` are those that Brat logged, which tell the authors of a change that we did not witness.
        """
        common = {"document": self.id, "time": time.time()}
        snapshot = self._database.insert(
            "snapshots",
            **common,
            author=", ".join(dict.fromkeys(edit.user for edit in edits)) or action.author,
            action=action.id,
            cause=action.cause,
            revision=max(self["revision"], after.revision),
            removed=_lines_only_in(before, after),
            added=b"" if action.cause == "found" else _lines_only_in(after, before),
            content=zlib.compress(after.to_bytes()),
        )
        for kind, line, suggested in found:
            words = line.tail.encode(errors="replace").decode()
            about = {"kind": kind, "suggested": suggested, "entity": line.id, "words": words, "digest": wording}
            about["author"] = next((edit.user for edit in reversed(edits) if edit.concerns(line)), action.author)
            self._database.insert(
                "decisions", **common, **about, **line.span._asdict(), snapshot=snapshot, bulk=action.bulk
            )
        for table, column in (("snapshots", "id"), ("decisions", "snapshot")):
            update = f"UPDATE {table} SET undone = ?1 WHERE document = ?2"
            if action.restores:
                self._database.query(f"{update} AND {column} <= ?3 AND undone > ?3", 0, self.id, action.restores)
            for undone in action.undoes:
                self._database.query(f"{update} AND {column} = ?3 AND NOT undone", snapshot, self.id, undone)
        self._thin_snapshots()

    def _thin_snapshots(self) -> None:
        """Keep the first, the most recent, the last of each recent day, and those before the latest losses."""
        sql = "SELECT count(*) FROM snapshots WHERE document = ? AND content NOT NULL"
        if self._database.value(sql, self.id) <= _MOST_SNAPSHOTS:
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
        self._database.query(sql, self.id, self["lost"], _RECENT_SNAPSHOTS, _DAILY_SNAPSHOTS, _LOSSES_KEPT)


def _lines_only_in(one: Annotations, other: Annotations) -> bytes:
    shared = {line.content for line in other.lines}
    return standoff.serialise(line for line in one.unstamped().lines if line.content not in shared)
