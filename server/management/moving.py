"""Moving documents and collections with all that belongs to them. The bin is one more place to move them to.

The caller must hold the lock `management`.
"""

import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from brat_plugin.archive import SUFFIXES
from ner.errors import UserError
from ner.formats import records
from ner.messages import first_few
from server.documents.locking import document_lock
from server.management.bin_entries import FOLDER, entries, store_entry
from server.project import Collection, Project
from server.sets.names import copy_name

#: The name of a collection, or the place of an entry in the bin, and a document's name there.
Location = tuple[str, str]


@contextmanager
def moved_files(moves: Iterable[tuple[Path, Path]]) -> Iterator[None]:
    """Move those of the files and folders that exist, never over another. If anything fails, they are moved back."""
    wanted = [(source, target) for source, target in moves if os.path.lexists(source)]
    if taken := next((target for _, target in wanted if os.path.lexists(target)), None):
        raise UserError("%(file)s is in the way. Choose another name, or move that away.", file=taken)
    with ExitStack() as undo:
        for source, target in wanted:
            target.parent.mkdir(parents=True, exist_ok=True)
            source.rename(target)
            undo.callback(target.rename, source)
        yield
        undo.pop_all()


def move_document(collection: Collection, source: Location, target: Location) -> None:
    """Both places are in the collection or in the bin."""
    project = collection.project
    old, new = (f"{project.data}/{place}/{name}" for place, name in (source, target))
    with ExitStack() as locks:
        for name in sorted(name for place, name in (source, target) if place == collection.name):
            locks.enter_context(document_lock(collection, name))
        # The text goes last, since it makes the document exist.
        suffixes = [records.SUFFIX, *(f".{suffix}" for suffix in reversed(SUFFIXES))]
        with moved_files((Path(old + suffix), Path(new + suffix)) for suffix in suffixes):
            project.ledger.renames.document(*source, *target)
    record = project.ledger.documents.find(*target)
    # A set finds its copy by ID, so one that a crash leaves behind is still found.
    for row in project.ledger.sets.of(record.id) if record else ():
        copy = copy_name(target[1], row.copy_name.split("/")[-2])
        if not os.path.lexists(f"{project.data}/{target[0]}/{copy}.txt"):
            move_document(collection, (source[0], row.copy_name), (target[0], copy))


@contextmanager
def moved_collection(project: Project, old: str, new: str) -> Iterator[None]:
    """Move all but its settings, which the block changes. After a crash, the same move finishes the work."""
    paths = zip(project.paths_of(old), project.paths_of(new), strict=True)
    with project.locks.hold(f"training {old}"), moved_files(paths):
        project.ledger.renames.collection(old, new)
        try:
            yield
        except BaseException:
            project.ledger.renames.collection(new, old)
            raise
    for entry in entries(project):
        if entry.collection == old and entry.kind != "collection":
            store_entry(project, entry.model_copy(update={"collection": new}))
    for folder in Path(old).parents[:-1] if not old.startswith(FOLDER) else ():
        with suppress(OSError):
            (project.data / folder).rmdir()


def check_free(collection: Collection, names: Iterable[str]) -> None:
    if taken := [name for name in names if os.path.lexists(f"{collection.folder}/{name}.txt")]:
        raise UserError(
            "%(collection)s has %(documents)s already. Rename or delete that first.",
            collection=collection.name,
            documents=first_few(taken, 5),
        )


def check_nobody_works_on(collection: Collection, author: str, names: Iterable[str] | None = None) -> None:
    """Refuse to move what somebody else has open, because their page could no longer save."""
    wanted = None if names is None else set(names)
    users = [(row.name, row.opened_by) for row in collection.documents() if row.is_open]
    users += [(row.name, row.annotator) for row in collection.ledger.sets.of_collection(collection.name) if row.is_open]
    for document, user in users:
        if user not in ("", author) and (wanted is None or document in wanted):
            raise UserError(
                "%(name)s is working on %(document)s. Try again five minutes after they have closed it.",
                name=user,
                document=document,
            )
