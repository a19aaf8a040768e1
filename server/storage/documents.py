"""The tables `documents` and `contents`: each document's summary, and its `.ann` as last seen."""

import json
import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from typing import Literal, NamedTuple

from ner.messages import Message, from_json
from server.storage.database import Table

Presence = Literal["present", "missing", "unreadable"]
#: Why a document is not gold; see `server.documents.gold`.
Exclusion = Literal["not_done", "lost", "new_words", "misplaced", "pending", "conflict", "unreadable"]
#: For this many seconds after a view, an edit or a heartbeat, a document counts as open.
OPEN_FOR = 300
#: Annotators' copies of a document are never listed; see `server.sets.names`.
_NO_COPY = "NOT instr('/' || name, '/.sets/')"
#: The condition for the documents of one collection whose files are there. Other tables' queries use it too.
IN_COLLECTION = f"collection = ? AND presence != 'missing' AND {_NO_COPY}"


class Problem(NamedTuple):
    """A fault in one of a document's files. Line 0 is the whole file."""

    suffix: Literal[".txt", ".ann"]
    line: int
    message: Message


@dataclass(slots=True)
class DocumentRow:
    """What is needed to list a document without opening it. The migrations explain each column."""

    id: int
    name: str
    presence: Presence
    version: int
    done: bool
    exclusion: Exclusion | None
    reviewable: bool
    spans: int
    pending: int
    unsure: int
    rank: int | None
    opened_at: float
    opened_by: str
    lost: int | None
    problems: str

    @property
    def is_open(self) -> bool:
        return time.time() - self.opened_at < OPEN_FOR

    def read_problems(self) -> list[Problem]:
        return [Problem(suffix, line, from_json(message)) for suffix, line, message in json.loads(self.problems)]


@dataclass(slots=True)
class DocumentRecord(DocumentRow):
    """All that both tables hold of a document. Change it with `Documents.update`, holding the document's lock."""

    collection: str
    signature: str
    digest: str
    done_digest: str
    revision: int
    next_id: int
    content: bytes
    suggestions: str
    unmatched: str
    intended: bytes | None
    intention: str | None


class Signature(NamedTuple):
    """Enough of a row to tell whether its files have changed."""

    signature: str
    presence: Presence
    id: int
    version: int


class Counts(NamedTuple):
    """Sums over a collection. All but `unsure` are of the documents that can be reviewed."""

    documents: int
    done: int
    gold: int
    spans: int
    pending: int
    unsure: int


_ROW, _RECORD = (", ".join(field.name for field in fields(shape)) for shape in (DocumentRow, DocumentRecord))
_IN_CONTENTS = {"content", "suggestions", "unmatched", "intended", "intention"}


class Documents(Table):
    def find(self, collection: str, name: str) -> DocumentRecord | None:
        return next(iter(self._records("collection = ? AND name = ?", collection, name)), None)

    def with_text(self, digest: str, most: int) -> list[DocumentRecord]:
        """The newest records, in any collection, whose text has this digest."""
        return self._records("digest = ? ORDER BY id DESC LIMIT ?", digest, most)

    def create(self, collection: str, name: str) -> DocumentRecord:
        with self._database.transaction():
            identifier = self._database.insert("documents", collection=collection, name=name)
            self._database.insert("contents", id=identifier)
        return self._records("id = ?", identifier)[0]

    def update(self, record: DocumentRecord, **columns: object) -> None:
        """Store those of the columns that differ, and change the record to match."""
        changed = {column: value for column, value in columns.items() if getattr(record, column) != value}
        for table, names in (("contents", changed.keys() & _IN_CONTENTS), ("documents", changed.keys() - _IN_CONTENTS)):
            if names:
                self._database.update(table, record.id, **{column: changed[column] for column in sorted(names)})
        for column, value in changed.items():
            setattr(record, column, value)

    def listed(self, collection: str) -> list[DocumentRow]:
        """The documents that were there at the last scan, by name."""
        return self._rows(collection, "ORDER BY name")

    def being_written(self, collection: str) -> list[str]:
        """The names of those, copies among them, with a write that is not confirmed."""
        sql = "SELECT name FROM documents JOIN contents USING (id) WHERE collection = ? AND intended NOT NULL"
        return [name for (name,) in self._database.query(sql, collection)]

    def with_problems(self, collection: str) -> list[DocumentRow]:
        return self._rows(collection, "AND (lost OR problems != '[]') ORDER BY name")

    def excluded(self, collection: str) -> list[DocumentRow]:
        """Those that are not gold for another reason than not being done."""
        return self._rows(collection, "AND exclusion != 'not_done' ORDER BY name")

    def queue(self, collection: str, most: int = -1) -> list[DocumentRow]:
        """The documents that are left to annotate, the most useful first."""
        return self._rows(collection, f"AND reviewable AND NOT done ORDER BY rank NULLS LAST, name LIMIT {most:d}")

    def signatures(self, collection: str, names: Iterable[str] | None = None) -> dict[str, Signature]:
        """Of these documents or of all, also those whose files are missing."""
        sql = f"SELECT name, {', '.join(Signature._fields)} FROM documents WHERE collection = ? AND {_NO_COPY}"
        if names is None:
            rows = self._database.query(sql, collection)
        else:
            sql += " AND name IN (SELECT value FROM json_each(?))"
            rows = self._database.query(sql, collection, json.dumps([*names]))
        return {row[0]: Signature._make(row[1:]) for row in rows}

    def counts(self, collection: str) -> Counts:
        sql = f"""
            SELECT sum(reviewable), sum(reviewable AND done), sum(reviewable AND exclusion IS NULL),
                   sum(reviewable * spans), sum(reviewable * pending), sum(unsure)
            FROM documents WHERE {IN_COLLECTION}
        """
        return Counts._make(number or 0 for number in self._database.query(sql, collection)[0])

    def set_ranks(self, collection: str, ranks: Mapping[str, int]) -> None:
        """A document that is not named loses its rank."""
        rows = self._database.query("SELECT id, name, rank FROM documents WHERE collection = ?", collection)
        changed = {identifier: ranks.get(name) for identifier, name, rank in rows if rank != ranks.get(name)}
        with self._database.transaction():
            self._database.update_all("documents", "rank", changed)

    def _rows(self, collection: str, clauses: str) -> list[DocumentRow]:
        sql = f"SELECT {_ROW} FROM documents WHERE {IN_COLLECTION} {clauses}"
        return [DocumentRow(*row) for row in self._database.query(sql, collection)]

    def _records(self, clauses: str, *values: object) -> list[DocumentRecord]:
        sql = f"SELECT {_RECORD} FROM documents JOIN contents USING (id) WHERE {clauses}"
        return [DocumentRecord(*row) for row in self._database.query(sql, *values)]
