"""A suggester that is kept in step with a collection: its setup, its documents and the model in service."""

import hashlib
import logging
import threading
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from ner.documents import Document
from ner.errors import UserError
from ner.runtime.gc_pause import gc_paused
from ner.spans import Source
from ner.suggester import Setup, Suggester
from server.annotation.actions import accepted_sources
from server.documents import recorded, scanning
from server.documents.locking import PATIENCE
from server.project import Collection
from server.suggestions.typed_names import typed_names
from server.training.registry import ModelRegistry

log = logging.getLogger(__name__)

#: Suggesters share cached lexicons. If all runners built theirs at once, each would miss the cache and keep a copy.
_building = threading.Lock()


@dataclass
class ChangeSet:
    """What changed in a collection's documents since the last sync."""

    changed: set[str] = field(default_factory=set)
    #: For those of them that have any, the sources of their accepted spans.
    sources: dict[str, set[Source]] = field(default_factory=dict)
    #: Other documents whose suggestions may now differ.
    affected: set[str] = field(default_factory=set)
    #: Documents that somebody was still writing.
    busy: set[str] = field(default_factory=set)
    #: Whether a text or a done document came, went or changed, which is worth a new model at once.
    needs_training: bool = False


def setup_of(collection: Collection) -> Setup:
    models, types = ModelRegistry(collection), collection.aliased_types()
    return Setup(types, collection.lists, typed_names(collection), models.parent(), models.folder)


def suggester_settings(collection: Collection) -> dict[str, Any]:
    """The settings on which suggestions and models depend."""
    return collection.settings.model_dump(exclude={"auto_train", "accounts"})


def setup_digest(collection: Collection) -> str:
    """A digest that changes whenever the collection needs a new suggester."""
    files = sorted(path for path in collection.lists.rglob("*") if path.is_file() and not path.name.startswith("."))
    lists = [
        (path.relative_to(collection.lists).as_posix(), path.stat().st_mtime_ns, path.stat().st_size) for path in files
    ]
    setup = suggester_settings(collection), collection.types(), typed_names(collection), lists
    held_out = [*collection.ledger.held_out.documents(collection.name)]
    return hashlib.sha256(ascii((*setup, held_out) if held_out else setup).encode()).hexdigest()


class SuggesterSession:
    def __init__(self, collection: Collection, *, only_learns: bool = False) -> None:
        self.collection = collection
        self.models = ModelRegistry(collection)
        self.setup_digest = setup_digest(collection)
        setup = replace(setup_of(collection), only_learns=only_learns)
        with _building:
            self.suggester: Suggester = collection.task.suggester(setup)
        self.documents: dict[str, Document] = {}
        self.versions: dict[str, tuple[int, int]] = {}
        #: The version of the model in use, or 0.
        self.model = 0
        self._last_loaded = 0

    def adopt_model(self) -> bool:
        """Use the model that is in service, and return whether that is a change. A damaged one is reported once."""
        current = self.models.in_service()
        if current is None or current.version == self._last_loaded:
            return False
        self._last_loaded = current.version
        try:
            self.suggester.use(self.models.load(current.version))
        except UserError as error:
            log.warning("%s", error)
            return False
        self.model = current.version
        return True

    def note_model(self, version: int) -> None:
        """Note that the suggester was given this model directly, so that `adopt_model` knows what is in use."""
        self.model = self._last_loaded = version

    @gc_paused()
    def sync_documents(self, names: Iterable[str] | None = None, *, patience: float = PATIENCE) -> ChangeSet:
        """Pass the suggester what has changed in these documents, or in all."""
        if not self.collection.folder.is_dir():
            raise UserError(
                "The folder %(folder)s is gone. Put it back; every decision is kept.", folder=self.collection.folder
            )
        wanted = None if names is None else set(names)
        scan = scanning.scan(self.collection, wanted, patience=patience)
        if held_out := self.collection.ledger.held_out.documents(self.collection.name):
            for name in [name for name, (identifier, _) in scan.versions.items() if identifier in held_out]:
                del scan.versions[name]
        changes, documents = ChangeSet(busy=scan.busy), []
        unread = [name for name, version in scan.versions.items() if self.versions.get(name) != version]
        untouched = recorded.untouched_documents(self.collection, set(unread) - scan.states.keys())
        for name in unread:
            if (new := untouched.get(name)) is None:
                # One state at a time: all those of a large collection take more memory than its model.
                if (state := scan.states.pop(name, None) or recorded.recorded_state(self.collection, name)) is None:
                    del scan.versions[name]
                    continue
                new = state.document
                if sources := accepted_sources(state):
                    changes.sources[name] = sources
            self.versions[name] = scan.versions[name]
            changes.changed.add(name)
            if (old := self.documents.get(name)) != new:
                changes.needs_training |= old is None or old.done or new.done or old.text != new.text
                self.documents[name] = new
                documents.append(new)
            recorded.cache_document(self.collection, self.documents[name], scan.versions[name])
        known = self.documents.keys() if wanted is None else self.documents.keys() & wanted
        removed = sorted(known - scan.versions.keys() - scan.busy)
        changes.needs_training |= bool(removed)
        for name in removed:
            del self.documents[name], self.versions[name]
        if documents or removed:
            changes.affected = (self.suggester.observe(documents, removed) & self.documents.keys()) - changes.changed
        return changes

    def warm_up(self) -> None:
        """Have the suggester build the tables that its first answer needs, so that nobody waits for those."""
        self.suggester.suggest([name for name, document in self.documents.items() if not document.done][:1])

    def basis(self) -> str:
        """A digest of the setup and the documents. It changes whenever there may be something new to learn."""
        return hashlib.sha256(ascii((self.setup_digest, sorted(self.versions.items()))).encode()).hexdigest()
