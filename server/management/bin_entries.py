"""The list of what is in the bin: a JSON file for each entry, in the hidden folder `.bin` of the data directory."""

import logging
import secrets
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, Field, ValidationError

from ner.runtime.files import write_atomically
from server.project import Project

log = logging.getLogger(__name__)

FOLDER = ".bin"


class BinEntry(BaseModel):
    """What was deleted in one go."""

    format: Literal[1] = 1
    id: str = Field(default_factory=lambda: secrets.token_hex(8), pattern="^[0-9a-f]{16}$")
    time: float = Field(default_factory=time.time)
    author: str
    kind: Literal["collection", "documents", "type", "list"]
    collection: str
    #: Of the documents, the type or the list.
    names: list[str] = []
    #: What restoring needs apart from files, such as a collection's settings.
    details: dict[str, Any] = {}

    @property
    def place(self) -> str:
        """The name of the hidden collection that holds the entry's files, and its rows in the ledger."""
        return f"{FOLDER}/{self.id}"


def entries(project: Project) -> list[BinEntry]:
    """The newest first."""
    found = []
    for path in (project.data / FOLDER).glob("*.json"):
        try:
            found.append(BinEntry.model_validate_json(path.read_bytes()))
        except ValidationError:
            log.warning("%s is damaged, or was written by a newer brat-assist. The bin does not list it.", path)
    return sorted(found, key=lambda entry: -entry.time)


def store_entry(project: Project, entry: BinEntry) -> None:
    (project.data / FOLDER).mkdir(exist_ok=True)
    write_atomically(_path(project, entry), entry.model_dump_json().encode())


def remove_entry(project: Project, entry: BinEntry) -> None:
    _path(project, entry).unlink()


def withdraw_access(project: Project, is_removed: Callable[[str], bool]) -> None:
    """Take a removed account off the limits of deleted collections, so that a later one of its name starts afresh."""
    for entry in entries(project):
        if entry.kind == "collection" and (accounts := entry.details.get("accounts")):
            entry.details["accounts"] = [name for name in accounts if not is_removed(name)]
            store_entry(project, entry)


def _path(project: Project, entry: BinEntry) -> Path:
    return project.data / f"{entry.place}.json"
