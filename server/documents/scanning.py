"""Keeping the ledger's list of a collection's documents true to the files."""

import logging
import os
from collections.abc import Iterable
from dataclasses import dataclass

from brat_plugin.standoff.documents import conflict_copies, document_names, signature
from ner.errors import UserError
from ner.messages import Message, to_json
from ner.runtime.gc_pause import gc_paused
from server.documents.conflicts import Conflict
from server.documents.gold import EXPLANATIONS
from server.documents.locking import PATIENCE, lock_document
from server.documents.stable_files import DocumentBusy, DocumentMissing
from server.documents.state import DocumentState
from server.project import Collection
from server.sets.names import is_copy
from server.storage.documents import DocumentRow, Problem

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Scan:
    """What a scan of the files found."""

    #: The ledger ID and the version of each document that is there and can be read. A rename moves them to a new name.
    versions: dict[str, tuple[int, int]]
    #: Those of them that had to be read.
    states: dict[str, DocumentState]
    #: Documents that somebody was still writing.
    busy: set[str]


def left_out(collection: Collection) -> dict[str, Message]:
    """The documents that are kept out of the gold data for a fault, each with the reason."""
    excluded = collection.ledger.documents.excluded(collection.name)
    return {row.name: EXPLANATIONS[row.exclusion] for row in excluded if row.exclusion}


def problems_of(row: DocumentRow) -> list[Problem]:
    """The faults in a document's files, after any loss of human work."""
    loss = Message("Human work vanished from this file.", terminal=f"Snapshot {row.lost} in its `history` restores it.")
    return [Problem(".ann", 0, loss)] * bool(row.lost) + row.read_problems()


@gc_paused()
def scan(collection: Collection, names: Iterable[str] | None = None, *, patience: float = PATIENCE) -> Scan:
    """Record what changed in these documents, or in all. Only files that changed are read."""
    collection.task  # noqa: B018 - a fault in the settings is the collection's, not each document's
    wanted = None if names is None else {name for name in names if not is_copy(name)}
    rows = collection.ledger.documents.signatures(collection.name, wanted)
    # A known document that the walk does not reach may lie behind a link by now, with its files unchanged.
    reached = {*document_names(collection.folder), *conflict_copies(collection.folder)} if wanted is None else wanted
    found, changed, folder = Scan({}, {}, set()), [], os.fspath(collection.folder)
    for name in rows.keys() | reached:
        row, on_disk = rows.get(name), signature(f"{folder}/{name}")
        if row and on_disk and on_disk == row.signature and name in reached:
            found.versions[name] = row.id, row.version
        elif on_disk or (row and row.presence != "missing"):
            changed.append(name)
    for name in sorted(changed):
        _scan_document(collection, name, found, patience)
    return found


def _scan_document(collection: Collection, name: str, found: Scan, patience: float) -> None:
    documents = collection.ledger.documents
    try:
        with lock_document(collection, name, patience=patience) as locked:
            found.versions[name], found.states[name] = (locked.record.id, locked.record.version), locked.state
    except DocumentBusy:
        found.busy.add(name)
    except DocumentMissing:
        if record := documents.find(collection.name, name):
            documents.update(record, signature="", presence="missing")
    except UserError as error:
        _record_unreadable(collection, name, error)


def _record_unreadable(collection: Collection, name: str, error: UserError) -> None:
    """Every scan tries such a document again, but each fault is logged once."""
    documents, problems = collection.ledger.documents, to_json([Problem(".txt", 0, error.message)])
    if name.isprintable():
        record = documents.find(collection.name, name) or documents.create(collection.name, name)
        is_known = record.problems == problems
        summary = {"problems": problems, "reviewable": False, "done": False, "pending": 0}
        exclusion = "conflict" if isinstance(error, Conflict) else "unreadable"
        documents.update(record, signature="", presence="unreadable", exclusion=exclusion, **summary)
        if is_known:
            return
    log.warning("%s", error)
