"""Documents as the ledger last saw them. Reading them takes no lock and opens no file, so no annotator waits.

A document that has since become a link out of its collection is passed over, even before a scan has noticed that.
"""

from collections.abc import Set
from weakref import WeakKeyDictionary

from brat_plugin.standoff.annotations import Annotations
from ner.documents import Document
from server.documents import scanning
from server.documents.records import load_suggestions, read_state
from server.documents.state import DocumentState, without_stale_markers
from server.project import Collection
from server.storage.documents import DocumentRow
from server.team.access import is_inside, linked_outside

#: For each collection, the latest document that was built for each ledger ID, with its version.
_caches: WeakKeyDictionary[Collection, dict[int, tuple[int, Document]]] = WeakKeyDictionary()


def recorded_rows(collection: Collection) -> list[DocumentRow]:
    """The documents whose recorded text may be read, by name."""
    rows = collection.documents()
    outside = linked_outside(collection, (row.name for row in rows))
    return [row for row in rows if row.presence == "present" and row.name not in outside]


def recorded_state(collection: Collection, name: str) -> DocumentState | None:
    """None for a document that is gone or cannot be read."""
    record = collection.ledger.documents.find(collection.name, name)
    if record is None or record.presence != "present" or not is_inside(collection, name):
        return None
    text, suggestions = collection.ledger.texts.find(record.id, record.digest), load_suggestions(record.suggestions)
    if text is None:
        return None
    annotations = without_stale_markers(Annotations.parse(record.content), suggestions, text)
    return read_state(collection, record, text, annotations, suggestions)


def untouched_documents(collection: Collection, names: Set[str]) -> dict[str, Document]:
    """Those of these documents that hold no human work. That is several times quicker than reading their states."""
    if collection.task.is_parallel or not names:  # The ledger does not count the spans of a source side.
        return {}
    texts = collection.ledger.texts.of_untouched(collection.name, names - linked_outside(collection, names))
    return {name: collection.task.document(name, text) for name, text in texts}


def recorded_documents(collection: Collection) -> list[Document]:
    """All that can be read, by name. Asking again costs only as much as has changed."""
    cache, found = _caches.setdefault(collection, {}), []
    for row in recorded_rows(collection):
        version, document = cache.get(row.id, (None, None))
        if document and (version, document.name) == (row.version, row.name):
            found.append(document)
        elif state := recorded_state(collection, row.name):
            cache[row.id] = row.version, state.document
            found.append(state.document)
    return found


def current_documents(collection: Collection) -> list[Document]:
    """As `recorded_documents`, after a scan of the files."""
    scan = scanning.scan(collection)
    for name, state in scan.states.items():
        cache_document(collection, state.document, scan.versions[name])
    return recorded_documents(collection)


def cache_document(collection: Collection, document: Document, id_and_version: tuple[int, int]) -> None:
    """Save `recorded_documents` from building it again. `id_and_version` is a value of `Scan.versions`."""
    identifier, version = id_and_version
    _caches.setdefault(collection, {})[identifier] = version, document
