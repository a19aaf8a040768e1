"""A project on disk, and the collections in it."""

import hashlib
import os
import threading
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, Self
from urllib.parse import quote

from brat_plugin.config.conf import entity_types
from brat_plugin.standoff.documents import is_hidden
from ner.errors import UserError
from ner.messages import Message
from ner.task import Task
from ner.types import Types
from server import settings
from server.locks import Locks
from server.storage.documents import DocumentRow
from server.storage.ledger import Ledger
from server.storage.mounts import network_file_system
from server.tasks import task_class

_THE_DOCUMENT = Message("The document")


class CollectionPaths(NamedTuple):
    """All that a collection has on disk, and that must move when it is renamed."""

    folder: Path
    lists: Path
    guidelines: Path
    models: Path
    releases: Path

    def parent_model(self, parent: str) -> Path:
        """Its copy of the model that it starts from."""
        return self.models / f"from-{quote(parent, safe='')}.model"


class Project:
    """Settings, Brat's data directory and our state. Threads may share one; close it when finished."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self.settings_file = self.root / settings.FILE_NAME
        if not self.settings_file.is_file():
            raise UserError(
                "%(folder)s has no %(file)s.",
                folder=self.root,
                file=settings.FILE_NAME,
                terminal="Name a project with `-C DIR`, or make one with `brat-assist init DIR`.",
            )
        self._settings_read = self.settings_file.read_bytes()
        self._reloading = threading.Lock()
        self.settings = settings.parse_settings(self._settings_read, self.settings_file)
        self.data = (self.root / self.settings.data).resolve()
        self.state = self.root / "state"
        _check_state(self.state, self.data)
        if not self.data.is_dir():
            raise UserError(
                "The data directory %(folder)s is missing. Restore it, or mend %(file)s.",
                folder=self.data,
                file=self.settings_file,
            )
        self.collections: dict[str, Collection] = {}
        self.collections = self._build_collections(self.settings)
        self.state.mkdir(mode=0o700, exist_ok=True)
        self.locks = Locks(self.state / "locks")
        self.ledger = Ledger(self.state / "ledger.sqlite", self.locks)

    @classmethod
    def create(cls, root: Path, data: Path | None = None) -> Self:
        """Make a project, with a data directory of its own unless an existing one is named."""
        if (root / settings.FILE_NAME).exists():
            raise UserError(
                "%(folder)s is a project already.",
                folder=root,
                terminal=f"Add collections to it with `brat-assist -C {root} add`.",
            )
        if data is not None and not data.is_dir():
            raise UserError(
                "%(folder)s is not a folder.", folder=data, terminal="Give `--data` the data directory of your Brat."
            )
        _check_state(root / "state", (data or root / "data").resolve())
        (root if data else root / "data").mkdir(parents=True, exist_ok=True)
        settings.create_settings(root / settings.FILE_NAME, str(data.resolve()) if data else "data")
        return cls(root)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.ledger.close()

    def reload(self) -> None:
        """Follow the settings file, or raise and change nothing. This is cheap enough for every request.

        Collections whose settings are the same stay the same objects.
        """
        with self._reloading:
            content = self.settings_file.read_bytes()
            if content == self._settings_read:
                return
            if not content:  # An editor is saving it.
                raise UserError("%(file)s is empty. Restore it.", file=self.settings_file)
            found = settings.parse_settings(content, self.settings_file)
            self.collections, self.settings, self._settings_read = self._build_collections(found), found, content

    def configure(self, name: str, **values: Any) -> "Collection":
        """Change a collection's settings, or list a new collection."""
        with self.locks.hold("settings"):
            settings.change_collection(self.settings_file, name, values)
            self.reload()
        return self.collections[name]

    def rename_collection(self, old: str, new: str | None) -> None:
        """In the settings alone. None takes it off the list."""
        with self.locks.hold("settings"):
            settings.rename_collection(self.settings_file, old, new)
            self.reload()

    def paths_of(self, name: str) -> CollectionPaths:
        return CollectionPaths(
            self.data / name,
            self.root / "lists" / name,
            self.root / "guidelines" / f"{name}.txt",
            self.state / "models" / quote(name, safe=""),
            self.root / "releases" / quote(name, safe=""),
        )

    def collection(self, name: str) -> "Collection":
        if found := self.collections.get(name.rstrip("/")):
            return found
        if self.collections:
            raise UserError(
                "The project has no collection `%(name)s`. It has: %(names)s.", name=name, names=[*self.collections]
            )
        raise UserError(
            "The project has no collection `%(name)s`.", name=name, terminal="Add one with `brat-assist add`."
        )

    def locate(self, path: str) -> "tuple[Collection, str] | None":
        """The collection that holds a path in the data directory, and the rest of that path."""
        for name, collection in self.collections.items():
            if path == name or path.startswith(name + "/"):
                return collection, path[len(name) + 1 :]
        return None

    def _build_collections(self, found: settings.Settings) -> "dict[str, Collection]":
        listed: dict[str, Collection] = {}
        for name, values in found.collections.items():
            check_name(name, Message("%(file)s: the collection", file=self.settings_file))
            check_separate(name, listed)
            known = self.collections.get(name)
            listed[name] = known if known and known.settings == values else Collection(self, name, values)
        return listed


class Collection:
    """A folder tree of documents with one task."""

    def __init__(self, project: Project, name: str, values: settings.CollectionSettings) -> None:
        self.project, self.name, self.settings = project, name, values
        self.paths = project.paths_of(name)
        self.folder, self.lists = self.paths.folder, self.paths.lists

    @property
    def ledger(self) -> Ledger:
        return self.project.ledger

    @cached_property
    def task(self) -> Task:
        return settings.read_task(self.project.settings_file, self.name, self.settings)

    @cached_property
    def has_unknown_key(self) -> bool:
        """Whether `task` reports a key that is no setting, and so may be a mistyped `accounts`."""
        return not task_class(self.settings.task).model_fields.keys() >= set(self.settings.model_extra or ())

    def types(self, document: str = "") -> tuple[str, ...]:
        """The entity types that an annotator can choose in a document, or at the top of the collection."""
        return entity_types(self.project.data, self.folder / document.rpartition("/")[0])

    def aliased_types(self, document: str = "") -> Types:
        """Those types with the collection's aliases, to resolve the names that lists, models and imports use."""
        return Types(self.types(document), self.settings.aliases)

    def documents(self) -> list[DocumentRow]:
        """The documents that were there at the last scan, by name."""
        return self.ledger.documents.listed(self.name)

    def is_blind(self, identifier: int) -> bool:
        """Whether the document with this ledger ID is kept free of suggestions, and of other people's decisions."""
        return (
            _draw(identifier, 0) < self.settings.blind_share
            or self.ledger.sets.involves(identifier)
            or (not self.settings.overlap_suggestions and self.is_due_for_overlap(identifier))
        )

    def is_for_several(self, identifier: int) -> bool:
        """Whether several people annotate it or are going to, or it is the copy of one of them."""
        return self.ledger.sets.involves(identifier) or self.is_due_for_overlap(identifier)

    def is_due_for_overlap(self, identifier: int) -> bool:
        """Whether it falls in the share that several people annotate, and nobody has started on it alone."""
        return _draw(identifier, 1) < self.settings.overlap_share and self.ledger.sets.is_untouched(identifier)


def _draw(identifier: int, lottery: int) -> float:
    """A document's lot, from 0 to below 1. It never changes, so a larger share only adds documents."""
    return hashlib.sha256(b"%d" % identifier).digest()[lottery] / 256


def check_name(name: str, what: Message = _THE_DOCUMENT) -> None:
    """Refuse a path that leaves its folder, or that Brat would not show. `what` is the subject of the refusal."""
    if not name.isprintable() and any(character < " " or "\ud800" <= character <= "\udfff" for character in name):
        raise UserError(
            "%(what)s %(name)s has a control character or is not UTF-8. Rename it.", what=what, name=repr(name)
        )
    try:
        longest = max(map(len, os.fsencode(name).split(b"/")))
    except UnicodeEncodeError:
        raise UserError(
            "%(what)s %(name)s is no file name in this locale.",
            what=what,
            name=ascii(name),
            terminal="Set LC_ALL=C.UTF-8.",
        ) from None
    if longest > 250 or any(not part or is_hidden(part) for part in name.split("/")):
        raise UserError(
            "%(what)s `%(name)s` needs a plain name: not empty, and not starting with `/`, `.` or `hidden_`.",
            what=what,
            name=name,
        )


def check_separate(name: str, others: Iterable[str]) -> None:
    """Refuse a collection inside or around another: each would take the other's suggestions for people's edits."""
    for other in others:
        if other.startswith(f"{name}/") or name.startswith(f"{other}/"):
            raise UserError(
                "`%(name)s` and the collection `%(other)s` would share documents. Choose another folder.",
                name=name,
                other=other,
            )


def _check_state(state: Path, data: Path) -> None:
    state = state.resolve()
    if state.is_relative_to(data):
        raise UserError(
            "%(folder)s would lie inside the data directory, which Brat hands out. Put the project elsewhere.",
            folder=state,
        )
    if kind := network_file_system(state):
        raise UserError(
            "%(folder)s is on a network drive (%(kind)s), where SQLite can damage the ledger. "
            "Keep that folder on a local disk, and put a symbolic link to it in its place.",
            folder=state,
            kind=kind,
        )
