"""Views and edits that come from Brat's own client, under their document's lock."""

import sqlite3
from collections.abc import Mapping
from functools import partial
from pathlib import Path

from brat_plugin.documents import Changed
from brat_plugin.marks import Annotations
from brat_plugin.process import Brat, Reply, save_edit
from ner.errors import UserError
from server.project import Collection
from server.review.held import Held, lock
from server.review.ledger import Action
from server.review.state import tidied


def edit(brat: Brat, collection: Collection, name: str, params: Mapping[str, str], user: str) -> Reply:
    """Let Brat work out the edit, and write it like any other: under a new stamp, and never over an unseen change."""
    with lock(collection, name):
        if (held := _opened(collection, name, user)) is None:
            return brat.call(params, user)
        while True:
            try:
                return brat.call(params, user, retired=held.record.retired(), write=partial(_write, held, user))
            except Changed:
                held.look()


def view(brat: Brat, collection: Collection, name: str, params: Mapping[str, str], user: str) -> Reply:
    """Our Brat saves nothing on a view, and an open document keeps what is shown, so the lock is let go first."""
    if not (collection.folder / name).is_dir() or (collection.folder / f"{name}.txt").exists():
        with lock(collection, name):
            _opened(collection, name, user)
    return brat.call(params, user)


def _write(held: Held, user: str, path: Path, content: str) -> None:
    state, old = held.state, held.record["content"]
    marks = tidied(Annotations.parse(content.encode(), state.annotations.next_id), state.offers, state.text)
    try:
        if content.encode() != old:
            held.write(marks, Action("edit", user))
    except sqlite3.Error:
        # A fault of the ledger must cost no edit. A later look at the file records it.
        if held.files.read_annotations() == old:
            save_edit(path, content)


def _opened(collection: Collection, name: str, user: str) -> Held | None:
    """The locked document, or None while the ledger or the task's settings are at fault, which must stop nobody."""
    try:
        collection.task  # noqa: B018 - the collection's runner reports it
    except UserError:
        return None
    try:
        held = Held(collection, name)
        held.touch(user)
    except sqlite3.Error:
        return None
    return held
