"""Deleting collections and documents into the bin, and restoring whatever is in it. Nothing in it expires."""

import os
from collections.abc import Sequence

from brat_plugin.config.editing import copy_inherited_files
from ner.errors import UserError
from ner.messages import Message
from server import settings
from server.documents import scanning
from server.management import entity_types, moving, word_lists
from server.management.bin_entries import BinEntry, entries, remove_entry, store_entry
from server.management.renaming import check_collection_name_free
from server.management.retyping import follow_aliases
from server.project import Collection, Project, check_name


def discard_documents(collection: Collection, names: Sequence[str], author: str) -> BinEntry:
    """Names that are gone are passed over. The caller must hold no document lock."""
    project = collection.project
    for name in names:
        check_name(name)
    with project.locks.hold("management"):
        present = [name for name in dict.fromkeys(names) if os.path.lexists(f"{collection.folder}/{name}.txt")]
        moving.check_nobody_works_on(collection, author, present)
        entry = BinEntry(author=author, kind="documents", collection=collection.name, names=present)
        if present:
            store_entry(project, entry)
        for name in present:
            moving.move_document(collection, (collection.name, name), (entry.place, name))
    return entry


def discard_collection(collection: Collection, author: str) -> BinEntry:
    """The collection's runner must be stopped."""
    project, name = collection.project, collection.name
    with project.locks.hold("import"), project.locks.hold("management"), project.locks.hold("accounts"):
        project.reload()
        moving.check_nobody_works_on(project.collection(name), author)
        table = settings.collection_table(project.settings_file, name)
        entry = BinEntry(author=author, kind="collection", collection=name, details=table)
        if collection.folder.is_dir():
            copy_inherited_files(project.data, collection.folder)
        store_entry(project, entry)
        with moving.moved_collection(project, name, entry.place):
            project.rename_collection(name, None)
    return entry


def find(project: Project, identifier: str) -> BinEntry:
    if entry := next((each for each in entries(project) if each.id == identifier), None):
        return entry
    raise UserError("That is no longer in the bin: it has been restored already.")


def restore(project: Project, identifier: str, author: str = "") -> Message | None:
    """Put an entry back, and say what of it was left. For a type, the collection's runner must be stopped."""
    # Removing an account changes entries, under its lock.
    with project.locks.hold("management"), project.locks.hold("accounts"):
        entry, left = find(project, identifier), None
        if entry.kind == "collection":
            check_collection_name_free(project, entry.collection)
            with moving.moved_collection(project, entry.place, entry.collection):
                project.configure(entry.collection, **entry.details)
        elif entry.kind == "documents":
            _restore_documents(project.collection(entry.collection), entry, author)
        elif entry.kind == "type":
            left = entity_types.restore_type(project.collection(entry.collection), entry, author)
        else:
            word_lists.restore_lists(project.collection(entry.collection), entry)
        remove_entry(project, entry)
    return left


def _restore_documents(collection: Collection, entry: BinEntry, author: str) -> None:
    names = [name for name in entry.names if os.path.lexists(f"{collection.project.data}/{entry.place}/{name}.txt")]
    moving.check_free(collection, names)
    for name in names:
        moving.move_document(collection, (entry.place, name), (collection.name, name))
    scanning.scan(collection, names)
    follow_aliases(collection, names, author)
