"""A collection's entity types: adding, renaming, merging and removing them, and their colours, keys and guidance.

A former name becomes an alias, so that word lists, imported files and older models that use it still apply.
"""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from brat_plugin.config import conf, editing
from brat_plugin.config.declarations import declarable
from brat_plugin.config.writing import KEYS, declare_types
from brat_plugin.standoff.annotations import SUGGESTED, UNSURE
from ner.errors import UserError
from ner.messages import Message
from server.annotation.history import undo_action
from server.annotation.inverse import ChangedSince
from server.management import retyping, word_lists
from server.management.bin_entries import BinEntry
from server.project import Collection

MAX_NAME, MAX_GUIDANCE = 40, 300
COLOUR = re.compile("#[0-9A-Fa-f]{6}")


class EntityType(NamedTuple):
    name: str
    colour: str
    key: str
    guidance: str


def entity_types(collection: Collection) -> dict[str, EntityType]:
    looks, guidance = editing.looks(collection.project.data, collection.folder), collection.settings.guidance
    return {name: EntityType(name, *look, guidance.get(name, "")) for name, look in looks.items()}


def parse_type_names(typed: str) -> list[str]:
    """The names in a list with commas."""
    names = list(dict.fromkeys(filter(None, (name.strip() for name in re.split("[,;]", typed)))))
    for index, name in enumerate(names):
        _check_new_name(name, names[:index])
    return names


def choose_types(collection: Collection, names: Sequence[str]) -> None:
    """Give a new collection these types, and any that its spans have already."""
    for unused in set(collection.types()) - set(names) - retyping.count_types(collection).keys():
        editing.remove_type(collection.project.data, collection.folder, unused, _backups(collection))
    _declare(collection, names)


def add_type(collection: Collection, name: str) -> None:
    """It gets a free colour and a free key."""
    with collection.project.locks.hold("management"):
        _check_new_name(name, collection.types())
        _declare(collection, [name])


def describe_type(
    collection: Collection, name: str, *, colour: str | None = None, key: str | None = None, guidance: str | None = None
) -> None:
    """None leaves a part as it is. The caller must hold the lock `management`."""
    if colour is not None and not COLOUR.fullmatch(colour):
        raise UserError("A colour is written like #77AADD.")
    if key and key not in [*KEYS]:
        raise UserError("A key is a letter from A to Z, or a digit from 1 to 7.")
    if guidance and len(guidance) > MAX_GUIDANCE:
        raise UserError("A line of guidance has at most %(most)s characters. Shorten it.", most=MAX_GUIDANCE)
    if colour is not None or key is not None:
        editing.set_look(collection.project.data, collection.folder, name, _backups(collection), colour=colour, key=key)
    if guidance is not None:
        lines = _current(collection).settings.guidance | {name: guidance}
        collection.project.configure(collection.name, guidance={k: v for k, v in lines.items() if v} or None)


def rename_type(collection: Collection, old: str, new: str, author: str) -> None:
    """The collection's runner must be stopped."""
    with collection.project.locks.hold("management"):
        _check_declared(collection, old)
        _check_new_name(new, [name for name in collection.types() if name != old or new == old])
        _check_not_declared_otherwise(collection, new)
        names = retyping.documents_with(collection, old, to_remove=False)
        with retyping.retyped(collection, names, {old: new}, author):
            editing.rename_type(collection.project.data, collection.folder, old, new, _backups(collection))
            _redirect(collection, old, new)
            collection.ledger.renames.type(collection.name, old, new)


def remove_type(collection: Collection, name: str, into: str, author: str) -> BinEntry:
    """Merge a type into another, or without one remove it with its spans. The collection's runner must be stopped."""
    project = collection.project
    with project.locks.hold("management"):
        types, names = entity_types(collection), retyping.documents_with(collection, name, to_remove=not into)
        if not names:  # Spans may have a type that is not declared.
            _check_declared(collection, name)
        if into:
            _check_declared(collection, into)
        if name == into or not types.keys() - {name}:
            raise UserError("That needs another type beside %(type)s. Add or choose one.", type=name)
        typed = [words for words, kind in collection.ledger.typed_names.of(collection.name).items() if kind == name]
        aliases = [alias for alias, kind in _current(collection).settings.aliases.items() if kind == name]
        details = {"into": into, "typed": typed, "aliases": aliases, "type": types.get(name)}
        readable = word_lists.readable_lists(collection)
        with retyping.retyped(collection, names, {name: into}, author) as action:
            if into:
                editing.rename_type(project.data, collection.folder, name, into, _backups(collection))
            else:
                editing.remove_type(project.data, collection.folder, name, _backups(collection))
            _redirect(collection, name, into)
            unreadable = sorted(readable - word_lists.readable_lists(_current(collection)))
            details |= {"action": action.id, "lists": unreadable}
            entry = BinEntry(author=author, kind="type", collection=collection.name, names=[name], details=details)
            word_lists.move_to_bin(collection, unreadable, entry)
    return entry


def restore_type(collection: Collection, entry: BinEntry, author: str) -> Message | None:
    """Declare a type again with its spans, and say which were left. The caller must hold the lock `management`."""
    [name], details = entry.names, entry.details
    if details["type"] and name not in collection.types():
        _declare(collection, [name])
        kind, taken = EntityType(*details["type"]), {each.key for each in entity_types(collection).values()}
        colour = kind.colour if COLOUR.fullmatch(kind.colour) else None
        key = kind.key if kind.key in set(KEYS) - taken else None
        describe_type(collection, name, colour=colour, key=key, guidance=kind.guidance[:MAX_GUIDANCE])
    aliases = _current(collection).settings.aliases | dict.fromkeys(details["aliases"], name)
    collection.project.configure(collection.name, aliases=aliases or None)
    typed = collection.ledger.typed_names.of(collection.name)
    unchanged = [words for words in details["typed"] if typed.get(words) == (details["into"] or None)]
    collection.ledger.typed_names.update(collection.name, dict.fromkeys(unchanged, name))
    word_lists.restore_lists(collection, entry)
    try:
        return undo_action(collection, details["action"], author).leftovers
    except ChangedSince as error:
        return error.message


def _declare(collection: Collection, names: Sequence[str]) -> None:
    data = collection.project.data
    editing.copy_inherited_files(data, collection.folder)
    for name in names:
        _check_not_declared_otherwise(collection, name)
    declare_types(data, collection.folder, names, _backups(collection))
    if (aliases := _current(collection).settings.aliases).keys() & names:
        kept = {alias: kind for alias, kind in aliases.items() if alias not in names}
        collection.project.configure(collection.name, aliases=kept or None)


def _redirect(collection: Collection, old: str, new: str) -> None:
    """Let the settings and the typed names say `new`, or nothing if that is empty, where they said `old`."""
    settings, typed_names = _current(collection).settings, collection.ledger.typed_names
    aliases = {alias: new if kind == old else kind for alias, kind in (settings.aliases | {old: old}).items()}
    aliases = {alias: kind for alias, kind in aliases.items() if kind and alias != kind and alias != new}
    guidance = dict(settings.guidance)
    if (line := guidance.pop(old, "")) and new:
        guidance.setdefault(new, line)
    collection.project.configure(collection.name, aliases=aliases or None, guidance=guidance or None)
    typed = typed_names.of(collection.name)
    typed_names.update(collection.name, {words: new or None for words, kind in typed.items() if kind == old})


def _check_new_name(name: str, others: Sequence[str]) -> None:
    if not declarable(name) or len(name) > MAX_NAME:
        raise UserError(
            "Brat cannot call a type “%(name)s”. Use up to %(most)d of A-Z, a-z, 0-9, _ and -, without spaces.",
            name=name[:MAX_NAME],
            most=MAX_NAME,
        )
    if name.casefold() in map(str.casefold, (*others, SUGGESTED, UNSURE)):
        raise UserError("The name %(type)s is in use already. Choose another.", type=name)


def _check_not_declared_otherwise(collection: Collection, name: str) -> None:
    """Refuse the name of a relation, an event, an attribute, or a heading among the types."""
    path = conf.nearest(collection.project.data, collection.folder, conf.ANNOTATION)
    if name not in collection.types():
        _check_new_name(name, [line.name for line in conf.parse(conf.read(path)) if line.name == name] if path else [])


def _check_declared(collection: Collection, name: str) -> None:
    if name not in collection.types():
        raise UserError("%(type)s is no longer a type of this collection. Look again.", type=name)


def _current(collection: Collection) -> Collection:
    """The collection with its settings as they now are."""
    collection.project.reload()
    return collection.project.collection(collection.name)


def _backups(collection: Collection) -> Path:
    return collection.project.state / "backups"
