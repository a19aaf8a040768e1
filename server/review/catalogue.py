"""A collection's documents as the ledger lists them, and keeping that list true to the files."""

import json
import logging
import os
import time
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from brat_plugin.documents import conflict_copies, document_names, signature
from ner.collector import collector_paused
from ner.errors import UserError
from server.project import Collection
from server.review.conflicts import Conflict
from server.review.gold import EXPLANATIONS, Exclusion
from server.review.held import OPEN_FOR, PATIENCE, Busy, Missing, hold
from server.review.ledger import Record
from server.review.state import Problem, State

log = logging.getLogger(__name__)


class Entry(NamedTuple):
    """One row of the ledger's `documents`, which `schema.sql` explains."""

    id: int
    name: str
    version: int
    done: bool
    reviewable: bool
    spans: int
    pending: int
    unsure: int
    rank: int | None
    opened_at: float
    opened_by: str
    lost: int | None
    exclusion: Exclusion | None
    stored_problems: str

    @property
    def is_open(self) -> bool:
        return time.time() - self.opened_at < OPEN_FOR

    @property
    def problems(self) -> list[Problem]:
        found = [Problem(*row) for row in json.loads(self.stored_problems)] if self.stored_problems != "[]" else []
        if self.lost:
            message = f"Human work vanished from this file. Snapshot {self.lost} in its `history` restores it."
            found.insert(0, Problem(".ann", 0, message))
        return found


@dataclass(frozen=True)
class Scan:
    """What a look at the files found."""

    #: The ledger ID and the version of each document that is there and can be read. A rename moves them to a new name.
    versions: dict[str, tuple[int, int]]
    #: Those of them that had to be read.
    states: dict[str, State]
    #: Documents that somebody was still writing.
    busy: set[str]


def entries(collection: Collection) -> list[Entry]:
    """The documents that were there at the last scan, by name."""
    return _listed(collection, "ORDER BY name")


def with_problems(collection: Collection) -> list[Entry]:
    return _listed(collection, "AND (lost OR problems != '[]') ORDER BY name")


def left_out(collection: Collection) -> dict[str, str]:
    """The documents that are kept out of the gold data for a fault, each with a sentence on why."""
    listed = _listed(collection, "AND exclusion != 'not_done' ORDER BY name")
    return {entry.name: EXPLANATIONS[entry.exclusion] for entry in listed if entry.exclusion}


def _listed(collection: Collection, clauses: str) -> list[Entry]:
    columns = ", ".join(Entry._fields).replace("stored_problems", "problems")
    sql = f"SELECT {columns} FROM documents WHERE collection = ? AND signature != '' {clauses}"
    return [Entry(*row) for row in collection.project.database.query(sql, collection.name)]


def queue(listed: Iterable[Entry]) -> list[Entry]:
    """The documents that are left to annotate, the most useful first."""
    left = (entry for entry in listed if entry.reviewable and not entry.done)
    return sorted(left, key=lambda entry: (entry.rank is None, entry.rank))


def head_of_queue(collection: Collection, length: int) -> list[Entry]:
    """The start of the whole collection's `queue`, without listing the rest."""
    return _listed(collection, f"AND reviewable AND NOT done ORDER BY rank NULLS LAST, name LIMIT {length:d}")


def store_ranks(collection: Collection, names: Iterable[str]) -> None:
    database = collection.project.database
    ranks = {name: rank for rank, name in enumerate(names)}
    changed = [entry for entry in entries(collection) if entry.rank != ranks.get(entry.name)]
    with database.transaction():
        database.update_all("documents", "rank", {entry.id: ranks.get(entry.name) for entry in changed})


@collector_paused()
def scan(collection: Collection, names: Iterable[str] | None = None, *, patience: float = PATIENCE) -> Scan:
    """Record what changed in these documents, or in all. Only files that changed are read."""
    collection.task  # noqa: B018 - a fault in the settings is the collection's, not each document's
    database = collection.project.database
    sql = "SELECT name, signature, id, version FROM documents WHERE collection = ?"
    if names is None:
        rows = {row[0]: row for row in database.query(sql, collection.name)}
        # A known document that the walk does not reach may lie behind a link by now, with its files unchanged.
        reached = {*document_names(collection.folder), *conflict_copies(collection.folder)}
        names = rows.keys() | reached
    else:
        names = reached = set(names)
        listed = database.query(
            f"{sql} AND name IN (SELECT value FROM json_each(?))", collection.name, json.dumps([*names])
        )
        rows = {row[0]: row for row in listed}
    found, changed, folder = Scan({}, {}, set()), [], os.fspath(collection.folder)
    for name in names:
        row, seen = rows.get(name), signature(f"{folder}/{name}")
        if not row or row[1] != seen or (seen and name not in reached):
            changed.append(name)
        elif seen:
            found.versions[name] = row[2], row[3]
    for name in sorted(changed):
        _read(collection, name, found, patience)
    return found


def _read(collection: Collection, name: str, found: Scan, patience: float) -> None:
    database = collection.project.database
    try:
        with hold(collection, name, patience=patience) as held:
            found.versions[name], found.states[name] = (held.record.id, held.record["version"]), held.state
    except Busy:
        found.busy.add(name)
    except Missing:
        if record := Record.find(database, collection.name, name):
            record.set(signature="")
    except UserError as error:
        record, problems = (
            Record.find(database, collection.name, name) if name.isprintable() else None,
            json.dumps([Problem(".txt", 0, str(error))]),
        )
        if record is None or record["problems"] != problems:
            log.warning("%s", error)
        if name.isprintable():
            record = record or Record.create(database, collection.name, name)
            record.set(signature="unreadable", problems=problems, reviewable=False, done=False, pending=0)
            record.set(exclusion="conflict" if isinstance(error, Conflict) else "unreadable")
