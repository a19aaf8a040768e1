"""A collection's word lists: what they hold, adding some, and deleting them into the bin."""

import json
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from ner.errors import UserError
from ner.messages import Message, from_json, to_json
from ner.runtime.files import write_atomically
from server.management.bin_entries import BinEntry, store_entry
from server.management.moving import moved_files
from server.project import Collection, check_name


class ListFile(NamedTuple):
    #: Its path in the collection's folder of lists.
    name: str
    #: How many entries of each kind it has.
    counts: dict[str, int]
    error: Message | None = None


def word_lists(collection: Collection) -> list[ListFile]:
    found = []
    for name, path in _files(collection.lists).items():
        try:
            if counts := _count_entries(collection, path, collection.lists):
                found.append(ListFile(name, counts))
        except UserError as error:
            found.append(ListFile(name, {}, error.message))
    return found


def readable_lists(collection: Collection) -> set[str]:
    return {each.name for each in word_lists(collection) if not each.error}


def add_lists(collection: Collection, files: Sequence[tuple[str, bytes]], kind: str, author: str) -> list[str]:
    """Store all the files or none, in the folder `kind` if one is given. Those that they replace go into the bin."""
    contents = {f"{kind}/{PureWindowsPath(name).name}".lstrip("/"): content for name, content in files}
    with collection.project.locks.hold("management"), tempfile.TemporaryDirectory() as staging:
        for name, content in contents.items():
            _check_list(collection, name, content, Path(staging))
        present = {name: path for name, path in _files(collection.lists).items() if name in contents}
        for name in [name for name, path in present.items() if path.read_bytes() != contents[name]]:
            _discard(collection, name, author)
        for name, content in contents.items():
            if not (path := collection.lists / name).exists():
                path.parent.mkdir(parents=True, exist_ok=True)
                write_atomically(path, content)
    return list(contents)


def discard_list(collection: Collection, name: str, author: str) -> BinEntry:
    with collection.project.locks.hold("management"):
        if name not in _files(collection.lists):
            raise UserError("The list %(name)s is gone already.", name=name)
        return _discard(collection, name, author)


def move_to_bin(collection: Collection, names: Iterable[str], entry: BinEntry) -> None:
    folder = collection.project.paths_of(entry.place).lists
    with moved_files((collection.lists / name, folder / name) for name in names):
        store_entry(collection.project, entry)


def restore_lists(collection: Collection, entry: BinEntry) -> None:
    files = _files(collection.project.paths_of(entry.place).lists)
    with moved_files((path, collection.lists / name) for name, path in files.items()):
        pass


def _discard(collection: Collection, name: str, author: str) -> BinEntry:
    entry = BinEntry(author=author, kind="list", collection=collection.name, names=[name])
    move_to_bin(collection, [name], entry)
    return entry


def _check_list(collection: Collection, name: str, content: bytes, staging: Path) -> None:
    """A list that cannot be read would stop the collection's suggestions."""
    check_name(name, Message("The list"))
    (path := staging / name).parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)
    try:
        counts = _count_entries(collection, path, staging)
    except UserError as error:
        # The lead knows the file by its name, and not by its temporary path.
        stored = to_json(error.message).replace(to_json(f"{staging}/").strip('"'), "")
        raise UserError(from_json(json.loads(stored))) from None
    if not counts:
        raise UserError("%(file)s holds no entries. Choose another file.", file=name)


def _count_entries(collection: Collection, path: Path, folder: Path) -> dict[str, int]:
    return collection.task.list_contents(path, folder, collection.aliased_types())


def _files(folder: Path) -> dict[str, Path]:
    return {path.relative_to(folder).as_posix(): path for path in sorted(folder.rglob("*")) if path.is_file()}
