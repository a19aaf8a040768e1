"""Marking many documents done, or reopening them."""

import logging
from collections.abc import Iterable
from functools import cache, partial
from pathlib import Path

from ner.errors import UserError
from ner.messages import Message, first_few
from server.annotation import actions
from server.documents import scanning
from server.documents.locking import LockedDocument, change_document, lock_document
from server.documents.records import Action
from server.documents.state import DocumentState
from server.project import Collection, Project
from server.storage.documents import DocumentRow

log = logging.getLogger(__name__)


def locate(project: Project, path: str) -> tuple[Collection, str]:
    """The collection and the path in it, for `NAME/…` or for a file as a shell completes it."""
    on_disk = Path(path).resolve()
    spellings = [path.strip("/")]
    if on_disk.is_relative_to(project.data):
        spellings.append(on_disk.relative_to(project.data).as_posix())
    for collection, rest in filter(None, map(project.locate, spellings)):
        is_file = rest.endswith((".txt", ".ann")) and not (collection.folder / f"{rest}.txt").exists()
        return collection, rest[:-4] if is_file else rest
    known = list(project.collections) or Message("none yet")
    raise UserError("`%(path)s` is in no collection. Start it with the name of one: %(names)s.", path=path, names=known)


def select(project: Project, paths: Iterable[str]) -> list[tuple[Collection, DocumentRow]]:
    """The documents that these documents, folders or collections stand for, as they are now."""
    by_path = cache(_rows_by_path)
    chosen: dict[int, tuple[Collection, DocumentRow]] = {}
    for path in paths:
        collection, rest = locate(project, path)
        named = by_path(collection).get(rest)
        if not named:
            raise UserError(
                "`%(path)s` names no document. Documents are the .txt files under %(folder)s.",
                path=path,
                folder=collection.folder,
            )
        if len(named) == 1 and not named[0].reviewable:
            with lock_document(collection, named[0].name):  # Raises if it cannot be read.
                raise UserError("`%(path)s` holds only the source side. Mark its translation done instead.", path=path)
        chosen |= {row.id: (collection, row) for row in named if row.reviewable}
    return list(chosen.values())


def _rows_by_path(collection: Collection) -> dict[str, list[DocumentRow]]:
    """Each document under its own name, and under that of every folder above it."""
    scanning.scan(collection)
    found: dict[str, list[DocumentRow]] = {}
    for row in collection.documents():
        parts = row.name.split("/")
        for depth in range(len(parts) + 1):
            found.setdefault("/".join(parts[:depth]), []).append(row)
    return found


def finish_all(project: Project, paths: Iterable[str], leftovers: actions.Leftovers | None) -> int:
    """Mark documents done, and say how many. If any has suggestions that nobody decides on, none is marked."""
    chosen = select(project, paths)
    waiting = [f"{collection.name}/{row.name} ({row.pending})" for collection, row in chosen if row.pending]
    if waiting and leftovers is None:
        raise UserError(
            "Suggestions are still pending in %(documents)s.",
            documents=first_few(waiting, 5),
            terminal="Review them in Brat, or say `--accept` or `--reject`.",
            page=Message("Review them in Brat."),
        )

    def finish(locked: LockedDocument) -> DocumentState:
        actions.finish(locked, Action("done"), leftovers)
        return locked.state

    without_names = 0
    for collection, row in chosen:
        state = change_document(collection, row.name, finish)
        actions.confirm_sources(collection, actions.accepted_sources(state), Action("review"))
        without_names += not any(state.side(line) == "target" for line in state.annotations.entities.values())
    if without_names > len(chosen) / 2:
        log.warning(
            "No name is marked in %s of them, so the model will learn that they hold none. "
            "If nobody has read them, reopen them with `done --undo`.",
            f"{without_names:,}",
        )
    return len(chosen)


def reopen_all(project: Project, paths: Iterable[str]) -> int:
    """Reopen those of the documents that are done, and say how many."""
    chosen = [(collection, row) for collection, row in select(project, paths) if row.done]
    for collection, row in chosen:
        change_document(collection, row.name, partial(actions.reopen, action=Action("reopen")))
    return len(chosen)
