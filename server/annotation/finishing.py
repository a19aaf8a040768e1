"""Marking many documents done, or reopening them."""

import logging
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from ner.errors import UserError
from ner.messages import Message, first_few, plural
from server.annotation import actions, history
from server.annotation.stepping import OpenStep, take_step
from server.documents import scanning
from server.documents.locking import lock_document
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
    _refuse_pending(chosen, leftovers)
    steps = [finish(collection, rows, leftovers, "") for collection, rows in _by_collection(chosen).items()]
    if (without_names := sum(map(count_without_names, steps))) > len(chosen) / 2:
        log.warning(
            "No name is marked in %s of them, so the model will learn that they hold none. "
            "If nobody has read them, reopen them with `done --undo`.",
            f"{without_names:,}",
        )
    return len(chosen)


def reopen_all(project: Project, paths: Iterable[str]) -> int:
    """Take back the Done of those of the documents that are done, and say how many."""
    chosen = [(collection, row) for collection, row in select(project, paths) if row.done]
    for collection, rows in _by_collection(chosen).items():
        reopen(collection, rows, "")
    return len(chosen)


def finish(
    collection: Collection, rows: Sequence[DocumentRow], leftovers: actions.Leftovers | None, author: str
) -> OpenStep:
    """Mark documents done, all or none, as one step."""
    _refuse_pending([(collection, row) for row in rows], leftovers)
    description = plural("finishing %(count)s document", "finishing %(count)s documents", len(rows))
    with take_step(collection, author, description, cause="done", bulk=True) as step:
        for row in rows:
            step.change(row.name, lambda locked: actions.finish(locked, step.action, leftovers))
    return step


def reopen(
    collection: Collection, rows: Sequence[DocumentRow], author: str, *, keep_verdicts: bool = False
) -> OpenStep:
    """Reopen documents as one step. What their Done accepted or rejected is pending again, unless `keep_verdicts`."""
    description = plural("reopening %(count)s document", "reopening %(count)s documents", len(rows))
    with take_step(collection, author, description, cause="reopen", bulk=True) as step:
        for row in rows:
            history.reopen(step, row.name, keep_verdicts=keep_verdicts)
    return step


def count_without_names(step: OpenStep) -> int:
    """How many of the documents that a step finished have no name on their target side."""
    return sum(
        state.annotations.done and not any(state.side(line) == "target" for line in state.annotations.entities.values())
        for state in (locked.state for locked in step.documents.values())
    )


def _refuse_pending(chosen: Iterable[tuple[Collection, DocumentRow]], leftovers: actions.Leftovers | None) -> None:
    waiting = [f"{collection.name}/{row.name} ({row.pending})" for collection, row in chosen if row.pending]
    if waiting and leftovers is None:
        raise UserError(
            "Suggestions are still pending in %(documents)s.",
            documents=first_few(waiting, 5),
            terminal="Review them in Brat, or say `--accept` or `--reject`.",
            page=Message("Review them in Brat."),
        )


def _by_collection(chosen: Iterable[tuple[Collection, DocumentRow]]) -> dict[Collection, list[DocumentRow]]:
    grouped: dict[Collection, list[DocumentRow]] = {}
    for collection, row in chosen:
        grouped.setdefault(collection, []).append(row)
    return grouped
