"""Documents as the ledger last saw them. Reading them takes no lock and opens no file, so no annotator waits."""

from weakref import WeakKeyDictionary

from brat_plugin.marks import Annotations
from ner.documents import Document
from server.documents import scanning
from server.documents.records import load_suggestions, read_state
from server.documents.state import DocumentState, without_stale_markers
from server.project import Collection

#: For each collection, the latest document that was made from each ledger ID, with its version.
_kept: WeakKeyDictionary[Collection, dict[int, tuple[int, Document]]] = WeakKeyDictionary()


def recorded_state(collection: Collection, name: str) -> DocumentState | None:
    """None for a document that is gone or cannot be read."""
    record = collection.ledger.documents.find(collection.name, name)
    if record is None or record.presence != "present":
        return None
    text, suggestions = collection.ledger.texts.find(record.id, record.digest), load_suggestions(record.suggestions)
    if text is None:
        return None
    marks = without_stale_markers(Annotations.parse(record.content), suggestions, text)
    return read_state(collection, record, text, marks, suggestions)


def recorded_documents(collection: Collection) -> list[Document]:
    """All that can be read, by name. Asking again costs only as much as has changed."""
    kept, found = _kept.setdefault(collection, {}), []
    for entry in collection.documents():
        version, document = kept.get(entry.id, (None, None))
        if document and (version, document.name) == (entry.version, entry.name):
            found.append(document)
        elif state := recorded_state(collection, entry.name):
            kept[entry.id] = entry.version, state.document
            found.append(state.document)
    return found


def current_documents(collection: Collection) -> list[Document]:
    """As `recorded_documents`, after a look at the files."""
    scan = scanning.scan(collection)
    for name, state in scan.states.items():
        keep(collection, state.document, scan.versions[name])
    return recorded_documents(collection)


def keep(collection: Collection, document: Document, seen: tuple[int, int]) -> None:
    """Spare `recorded_documents` the making of a document that somebody has made anyway. `seen` is from a `Scan`."""
    identifier, version = seen
    _kept.setdefault(collection, {})[identifier] = version, document
