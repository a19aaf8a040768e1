"""Documents as the ledger last saw them. Reading them takes no lock and opens no file, so no annotator waits."""

from weakref import WeakKeyDictionary

from brat_plugin.marks import Annotations
from ner.documents import Document
from server.project import Collection
from server.review import catalogue
from server.review.ledger import Record, load_offers
from server.review.state import State, tidied

#: For each collection, the documents that were asked for last, by ledger ID, name and version.
_kept: WeakKeyDictionary[Collection, dict[tuple[int, str, int], Document]] = WeakKeyDictionary()


def recorded_state(collection: Collection, name: str) -> State | None:
    """None for a document that is gone or cannot be read."""
    record = Record.find(collection.project.database, collection.name, name)
    if record is None or not record["digest"] or record["signature"].split()[:1] in ([], ["unreadable"]):
        return None
    text, offers = record.texts()[0], load_offers(record["offers"])
    marks = tidied(Annotations.parse(record["content"]), offers, text)
    return State(name, collection.task, text, marks, offers, record.rejected(text))


def recorded_documents(collection: Collection) -> dict[int, Document]:
    """All that can be read, by ledger ID. Asking again costs only as much as has changed."""
    known, found = _kept.get(collection, {}), {}
    for entry in catalogue.entries(collection):
        if (key := (entry.id, entry.name, entry.version)) in known:
            found[key] = known[key]
        elif state := recorded_state(collection, entry.name):
            found[key] = state.document
    _kept[collection] = found
    return {key[0]: document for key, document in found.items()}
