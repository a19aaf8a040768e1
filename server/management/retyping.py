"""Giving all spans of a type another one, or removing them. That is no verdict on a name, so no decision is kept."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from collections.abc import Set as Ids
from contextlib import contextmanager
from functools import partial
from weakref import WeakKeyDictionary

from brat_plugin import standoff
from brat_plugin.standoff.annotations import Annotations
from ner.errors import UserError
from ner.messages import Message
from server.annotation.stepping import take_step
from server.documents import scanning
from server.documents.locking import LockedDocument, change_document
from server.documents.records import Action
from server.project import Collection
from server.sets.copies import copies_of

#: For each collection, by ledger ID: a version of the document, and the counts of its types.
_counted: WeakKeyDictionary[Collection, dict[int, tuple[int, Counter[str]]]] = WeakKeyDictionary()


def count_types(collection: Collection) -> Counter[str]:
    """How many human spans each type has. An event's trigger is no entity."""
    counts: Counter[str] = Counter()
    known = _counted.setdefault(collection, {})
    for row in collection.documents():
        # The ledger counts the spans of the target side only.
        if row.spans or collection.task.is_parallel:
            if row.id not in known or known[row.id][0] != row.version:
                record = collection.ledger.documents.find(collection.name, row.name)
                known[row.id] = row.version, _count_in(Annotations.parse(record.content if record else b""))
            counts.update(known[row.id][1])
    return counts


def _count_in(annotations: Annotations) -> Counter[str]:
    events = {line.type for line in annotations.lines if line.id[:1] == "E"}
    return Counter(line.type for line in annotations.human.values() if line.type not in events)


def documents_with(collection: Collection, kind: str, *, to_remove: bool) -> list[str]:
    """The documents that have the type. Raises if any could not follow, so that a change is never left half made."""
    scanning.scan(collection)
    if unreadable := [row.name for row in collection.documents() if row.presence == "unreadable"]:
        raise UserError(
            "%(document)s cannot be read, so its spans could not follow. Mend or delete it first.",
            document=unreadable[0],
        )
    found = []
    for name, annotations in _annotations(collection):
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


@contextmanager
def retyped(collection: Collection, names: Sequence[str], types: Mapping[str, str], author: str) -> Iterator[Action]:
    """Give each of the types its new name as one step, which is taken back if the block fails.

    An empty name removes the type's spans. The undo key does not reach the step, since it could not undo the block.
    """
    description = Message("changing the type %(type)s", type=list(types))
    with take_step(collection, author, description, cause="repair", bulk=True) as step:
        step.stacked = False
        for name in names:
            step.change(name, partial(_retype_work, types=types, action=step.action))
        yield step.action
    # Outside the step, because undoing that would look like a person's correction of each suggestion.
    for name in names:
        change_document(collection, name, partial(_retype_suggestions, types=types))


def follow_aliases(collection: Collection, names: Iterable[str], author: str) -> None:
    """Bring documents up to date with the types that were renamed or merged while they were away."""
    declared = collection.types()
    renamed = {old: new for old, new in collection.settings.aliases.items() if old not in declared and new in declared}
    readable = {row.name for row in collection.documents() if row.presence == "present"}
    if renamed:
        chosen = sorted(readable.intersection(names))
        with retyped(collection, chosen + copies_of(collection, chosen), renamed, author):
            pass


def _annotations(collection: Collection) -> Iterator[tuple[str, Annotations]]:
    """Of every document and every annotator's copy."""
    names = [row.name for row in collection.documents()]
    names += copies_of(collection, names)
    records = (collection.ledger.documents.find(collection.name, name) for name in names)
    return ((record.name, Annotations.parse(record.content)) for record in records if record)


def _retype_work(locked: LockedDocument, types: Mapping[str, str], action: Action) -> None:
    annotations = locked.state.annotations
    changed = _with_types(annotations, annotations.entities.keys() - annotations.pending.keys(), types)
    if changed.lines != annotations.lines:
        locked.write(changed, action)


def _retype_suggestions(locked: LockedDocument, types: Mapping[str, str]) -> None:
    annotations = locked.state.annotations
    suggestions = {
        key: each._replace(span=each.span._replace(type=types.get(each.span.type) or each.span.type))
        for key, each in locked.state.suggestions.items()
    }
    if (changed := _with_types(annotations, annotations.pending.keys(), types)).lines != annotations.lines:
        locked.write(changed, Action("model"), suggestions=suggestions)
    else:
        locked.update_suggestions(suggestions)


def _with_types(annotations: Annotations, identifiers: Ids[str], types: Mapping[str, str]) -> Annotations:
    """Offsets and quoted words stay as they are, also where they no longer fit the text."""
    chosen = {key: types[line.type] for key in identifiers if (line := annotations.entities[key]).type in types}
    lines = (
        standoff.parse_line(line.raw.replace(f"\t{line.type} ", f"\t{chosen[line.id]} ", 1))
        if chosen.get(line.id)
        else line
        for line in annotations.lines
    )
    return annotations.with_lines(lines).without({key for key, kind in chosen.items() if not kind})
