"""Giving imported spans the collection's type names, and declaring what it lacks."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count

from anyascii import anyascii

from brat_plugin.config import conf
from brat_plugin.config.declarations import declarable
from brat_plugin.config.writing import TEMPLATES, declare_types
from brat_plugin.standoff import parse_line
from ner.errors import UserError
from ner.messages import Message
from ner.runtime.files import write_atomically
from ner.types import Types
from server.importing.drafts import Draft
from server.project import Collection

MAX_TYPES = 200


def adopt_types(
    collection: Collection, drafts: Sequence[Draft], notes: list[Message], *, dry_run: bool = False
) -> list[Draft]:
    """The drafts with the collection's names for their types, after declaring the rest.

    A collection with no spans and the template's types has chosen no names yet, so it takes those of the corpus.
    A `dry_run` gives the same drafts and notes, and writes nothing.
    """
    imported = _entity_types(drafts)
    if len(imported) > MAX_TYPES:
        examples = [kind[:20] for kind in imported[-3:]]
        raise UserError(
            "These files bring more than %(most)s types, such as %(types)s. Check their labels.",
            most=MAX_TYPES,
            types=examples,
        )
    known = collection.types()
    if imported and _is_untouched(collection) and (theirs := _synonyms(imported, Types(known))):
        renamed = {ours: name for name, ours in reversed([*theirs.items()]) if declarable(name)}
        known = tuple(renamed.get(kind, kind) for kind in known)
        if renamed:
            notes.append(Message("The collection had no spans yet, so its types are now %(types)s.", types=known))
            if not dry_run:
                _rename_configured_types(collection, renamed)
    types = Types(known, collection.settings.aliases)
    spelt = _declarable_names(imported, types)
    synonyms = _synonyms(list(spelt.values()), types)
    names = {kind: name for kind, plain in spelt.items() if (name := synonyms.get(plain, plain)) != kind}
    if names:
        changes = [Message("%(old)s to %(new)s", old=old, new=new) for old, new in names.items()]
        notes.append(Message("Renamed the types %(changes)s.", changes=changes))
        drafts = [_rename_types(draft, names) for draft in drafts]
    final = list(dict.fromkeys(names.get(kind, kind) for kind in imported))
    if not dry_run:
        _declare(collection, drafts, final)
    if new := [kind for kind in (final if dry_run else collection.types()) if kind not in known]:
        notes.append(Message("Declared the types %(types)s.", types=new))
    return list(drafts)


def _declare(collection: Collection, drafts: Sequence[Draft], types: Sequence[str]) -> None:
    """At the top of the collection, and wherever another annotation.conf applies to a draft."""
    data, backups = collection.project.data, collection.project.state / "backups"
    links = "".join(line.raw for draft in drafts for line in draft.annotations.lines if line.targets)
    if types or links:
        folders = {collection.folder, *((collection.folder / draft.name).parent for draft in drafts)}
        by_file = {conf.nearest(data, folder, conf.ANNOTATION): folder for folder in sorted(folders, reverse=True)}
        for folder in by_file.values():
            declare_types(data, folder, types, backups, links)


def _entity_types(drafts: Sequence[Draft]) -> list[str]:
    """The most frequent first. The types of events are not among them."""
    labelled = (each for draft in drafts for each in (draft, *draft.annotation_sets.values()))
    lines = [line for draft in labelled for line in draft.annotations.lines]
    events = {line.type for line in lines if line.id[:1] == "E"}
    counts = Counter(line.type for line in lines if line.fragments and line.type not in events)
    return [kind for kind, _ in counts.most_common()]


def _synonyms(imported: Sequence[str], types: Types) -> dict[str, str]:
    """The types that the collection knows by another name. GPE and LOC stay apart in a corpus that has both."""
    resolved = {kind: found for kind in imported if (found := types.resolve(kind))}
    counts = Counter(resolved.values())
    return {
        kind: found
        for kind, found in resolved.items()
        if kind != found and (counts[found] == 1 or kind in types.aliases or found[:3].lower() == kind[:3].lower())
    }


def _is_untouched(collection: Collection) -> bool:
    own, template = (folder / conf.ANNOTATION for folder in (collection.folder, TEMPLATES / collection.settings.task))
    if collection.settings.aliases or not own.is_file() or own.read_bytes() != template.read_bytes():
        return False
    return not any(
        re.search(rb"(?m)^(\xef\xbb\xbf)?T\d", path.read_bytes()) for path in collection.folder.rglob("*.ann")
    )


def _rename_configured_types(collection: Collection, names: Mapping[str, str]) -> None:
    for path in (collection.folder / name for name in conf.FILES):
        if path.is_file():
            text = re.sub(rf"\b({'|'.join(names)})\b", lambda word: names[word[0]], conf.read(path))
            write_atomically(path, text.encode())


def _declarable_names(imported: Sequence[str], types: Types) -> dict[str, str]:
    """A name for each type that Brat takes. Two types never come to share one by losing a space or an accent."""
    spelt = {kind: kind for kind in imported if declarable(kind) or types.resolve(kind)}
    for kind in sorted(set(imported) - set(spelt)):
        plain = _declarable_name(kind)
        spellings = (f"{plain}_{number}" if number > 1 else plain for number in count(1))
        spelt[kind] = next(name for name in spellings if name not in spelt.values())
    return {kind: spelt[kind] for kind in imported}


def _declarable_name(kind: str) -> str:
    name = re.sub(r"[^A-Za-z0-9_-]+", "_", anyascii(kind)).strip("_")
    if not declarable(name):
        raise UserError(
            "Brat cannot declare the type “%(type)s”. Give it one of the collection's in `aliases`.", type=kind[:40]
        )
    return name


def _rename_types(draft: Draft, names: Mapping[str, str]) -> Draft:
    lines = (
        parse_line(line.raw.replace(f"\t{line.type} ", f"\t{names[line.type]} ", 1))
        if line.fragments and line.type in names
        else line
        for line in draft.annotations.lines
    )
    sets = {annotator: _rename_types(each, names) for annotator, each in draft.annotation_sets.items()}
    return replace(draft, annotations=draft.annotations.with_lines(lines), annotation_sets=sets)
