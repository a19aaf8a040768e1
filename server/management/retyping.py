"""Giving all spans of a type another one, or removing them. That is no verdict on a name, so no decision is kept."""

from collections import Counter
from collections.abc import Iterable, Mapping
from collections.abc import Set as Ids
from functools import partial

from brat_plugin import standoff
from brat_plugin.standoff.annotations import Annotations
from ner.errors import UserError
from server.documents import scanning
from server.documents.locking import LockedDocument, change_document
from server.documents.records import Action
from server.project import Collection


def count_types(collection: Collection) -> Counter[str]:
    """How many human spans each type has. An event's trigger is no entity."""
    counts: Counter[str] = Counter()
    for annotations in _annotations(collection).values():
        events = {line.type for line in annotations.lines if line.id[:1] == "E"}
        counts.update(line.type for line in annotations.human.values() if line.type not in events)
    return counts


def documents_with(collection: Collection, kind: str, *, to_remove: bool) -> list[str]:
    """The documents that have the type. Raises if any could not follow, so that a change is never left half made."""
    scanning.scan(collection)
    if unreadable := [row.name for row in collection.documents() if row.presence == "unreadable"]:
        raise UserError(
            "%(document)s cannot be read, so its spans could not follow. Mend or delete it first.",
            document=unreadable[0],
        )
    found = []
    for name, annotations in _annotations(collection).items():
        lines = [line for line in annotations.entities.values() if line.type == kind]
        found += [name] * bool(lines)
        for line in lines if to_remove else ():
            if links := annotations.links(line.id):
                raise UserError(
                    "In %(document)s, “%(words)s” takes part in %(type)s (%(id)s). Delete that in Brat first.",
                    document=name,
                    words=line.tail,
                    type=links[0].type,
                    id=links[0].id,
                )
    return found


def new_action(author: str) -> Action:
    return Action("repair", author, bulk=True)


def retype(collection: Collection, names: Iterable[str], types: Mapping[str, str], action: Action) -> None:
    """Give each of the types its new name, as one step. An empty name removes its spans."""
    for name in names:
        change_document(collection, name, partial(_retype, types=types, action=action))


def follow_aliases(collection: Collection, names: Iterable[str], author: str) -> None:
    """Bring documents up to date with the types that were renamed or merged while they were away."""
    declared = collection.types()
    renamed = {old: new for old, new in collection.settings.aliases.items() if old not in declared and new in declared}
    readable = {row.name for row in collection.documents() if row.presence == "present"}
    retype(collection, readable.intersection(names) if renamed else (), renamed, new_action(author))


def _annotations(collection: Collection) -> dict[str, Annotations]:
    records = (collection.ledger.documents.find(collection.name, row.name) for row in collection.documents())
    return {record.name: Annotations.parse(record.content) for record in records if record}


def _retype(locked: LockedDocument, types: Mapping[str, str], action: Action) -> None:
    """Pending suggestions change in a write of their own: undoing theirs would look like a person's correction."""
    annotations = locked.state.annotations
    suggestions = {
        key: each._replace(span=each.span._replace(type=types.get(each.span.type) or each.span.type))
        for key, each in locked.state.suggestions.items()
    }
    if (changed := _retyped(annotations, annotations.pending.keys(), types)).lines != annotations.lines:
        locked.write(changed, Action("model"), suggestions=suggestions)
    annotations = locked.state.annotations
    if (changed := _retyped(annotations, annotations.entities.keys(), types)).lines != annotations.lines:
        locked.write(changed, action, suggestions=suggestions)


def _retyped(annotations: Annotations, identifiers: Ids[str], types: Mapping[str, str]) -> Annotations:
    """Offsets and quoted words stay as they are, also where they no longer fit the text."""
    chosen = {key: types[line.type] for key in identifiers if (line := annotations.entities[key]).type in types}
    lines = (
        standoff.parse_line(line.raw.replace(f"\t{line.type} ", f"\t{chosen[line.id]} ", 1))
        if chosen.get(line.id)
        else line
        for line in annotations.lines
    )
    return annotations.with_lines(lines).without({key for key, kind in chosen.items() if not kind})
