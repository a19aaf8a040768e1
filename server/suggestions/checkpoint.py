"""What a writer knew when it stopped, so that a restart need not suggest everything again.

It is a cache: without it, or if anything has changed since, every document is refreshed.
"""

import hashlib
import json
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

from ner.runtime.files import write_atomically
from server.project import Collection
from server.suggestions.session import SuggesterSession


def save(session: SuggesterSession, entries: dict[str, Any]) -> None:
    """Keep an entry of JSON for each document that is up to date."""
    with suppress(OSError):
        path = _path(session.collection)
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, f"{_digest(session)}\n{json.dumps(entries)}".encode(), sync=False)


def load(session: SuggesterSession) -> dict[str, Any]:
    """The entries, if they were saved with this release, setup and model, and with these documents."""
    with suppress(OSError, ValueError), _path(session.collection).open("rb") as file:
        if file.readline().strip().decode() == _digest(session):
            return dict(json.load(file))
    return {}


def discard(collection: Collection) -> None:
    with suppress(OSError):
        _path(collection).unlink()


def _path(collection: Collection) -> Path:
    return collection.paths.models / "suggested.cache"


def _digest(session: SuggesterSession) -> str:
    folders = sorted({name.rpartition("/")[0] for name in session.documents})
    types = [session.collection.types(f"{folder}/") for folder in folders]
    model = next((row.time for row in session.models.versions() if row.version == session.model), None)
    return hashlib.sha256(ascii((version("brat-assist"), session.basis(), model, types)).encode()).hexdigest()
