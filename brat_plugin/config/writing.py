"""Writing Brat's .conf files. A file that exists only ever gains lines, and is backed up first."""

import os
import re
import string
from collections.abc import Iterable, Mapping, Sequence
from itertools import count, cycle
from pathlib import Path

import brat_plugin
from brat_plugin.config import conf
from brat_plugin.config.conf import ANNOTATION, SHORTCUTS, VISUAL
from brat_plugin.config.declarations import declarable, declarations_for_files, declarations_for_texts
from brat_plugin.host.process import PAGE
from brat_plugin.standoff.documents import is_hidden
from ner.errors import UserError
from ner.messages import Message
from ner.runtime.files import write_atomically
from ner.runtime.os_errors import cause_of
from ner.types import Types

TEMPLATES = Path(brat_plugin.__file__).with_name("annotation-conf")
_MARKERS = {
    ANNOTATION: ("attributes", {"Suggested": "!Suggested\tArg:<ENTITY>", "Unsure": "!Unsure\tArg:<ENTITY>"}),
    VISUAL: ("drawing", {"Suggested": "Suggested\tdashArray:3-3, glyph:?", "Unsure": "Unsure\tglyph:(!)"}),
}
#: Paul Tol's light palette: colour-blind readers tell these apart, and black is legible on each.
USUAL_COLOURS = {"Person": "#77AADD", "Location": "#EEDD88", "Organization": "#EE8866", "Misc": "#44BB99"}
_COLOURS = (*USUAL_COLOURS.values(), "#FFAABB", "#99DDFF", "#BBCC33", "#AAAA00")
#: Brat would take 8 and 9 for the codes of Backspace and Tab.
KEYS = string.ascii_uppercase + "1234567"

#: The files that changed, each with its backup unless it is new.
Changes = dict[Path, Path | None]


def configure(data: Path, folder: Path, task: str, types_in_use: Sequence[str], backups: Path) -> Changes:
    """Make Brat ready to review suggestions in the folder and below it.

    Missing files are written, declaring what the documents use or else the template's types; the others gain only the
    markers' lines. Types whose names are not `declarable` are left out. If a file is refused, nothing is written.
    """
    texts = {}
    types = conf.entity_types(data, folder)
    other_declarations: dict[str, dict[str, str]] = {}
    if not conf.nearest(data, folder, ANNOTATION):
        other_declarations = declarations_for_files(visible_files(folder, ".ann", ".a1", ".a2"))
        types = tuple(
            name
            for name in dict.fromkeys(types_in_use)
            if declarable(name) and name not in other_declarations["events"]
        )
    for name in conf.FILES:
        if path := conf.nearest(data, folder, name):
            if name in _MARKERS:
                texts[path] = conf.read(path)
            continue
        # A stock Brat also looks in its own folder. A file of ours would hide that one, so it starts as a copy.
        if types_in_use and (data.parent / PAGE).is_file() and (data.parent / name).is_file():
            text = _with_types(name, conf.read(data.parent / name), types)
        else:
            text = _fill_template(task, name, types or tuple(USUAL_COLOURS))
        for section, lines in other_declarations.items() if name == ANNOTATION else ():
            text = with_lines(text, section, lines)
        texts[folder / name] = text
    texts |= {path: conf.read(path) for path in visible_files(folder, ".conf") if path.name in _MARKERS}
    return write_with_backups({path: _with_markers(path, text) for path, text in texts.items()}, data, backups)


def declare_types(data: Path, folder: Path, types: Sequence[str], backups: Path, links: str = "") -> Changes:
    """Declare the entity types that the folder lacks, each with a colour and a key.

    `links` is standoff text, whose relations, events and attributes are declared too.
    """
    path = conf.nearest(data, folder, ANNOTATION)
    if path is None:
        raise UserError(
            "%(folder)s has no annotation.conf.",
            folder=folder,
            terminal="Run `brat-assist add` for this collection first.",
            page=Message("Put that file back."),
        )
    lines = conf.parse_strictly(conf.read(path), path)
    known = {line.name for line in lines if line.name and line.section in ("entities", "events")}
    new = [name for name in dict.fromkeys(types) if name not in known]
    for name in new:
        if not declarable(name):
            raise UserError(
                "Brat cannot declare the type “%(name)s” in %(file)s. Rename it with A-Z, a-z, 0-9, _ and -.",
                name=name,
                file=path,
            )
    paths = (found for name in (ANNOTATION, VISUAL, SHORTCUTS) if (found := conf.nearest(data, folder, name)))
    texts = {found: _with_types(found.name, conf.read(found), new) for found in paths}
    for section, used in declarations_for_texts([links]).items():
        texts[path] = with_lines(texts[path], section, used)
    return write_with_backups(texts, data, backups)


def visible_files(folder: Path, *suffixes: str) -> list[Path]:
    """The files with these suffixes in the folders that Brat shows."""
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not is_hidden(name)]
        found += [Path(parent, name) for name in names if name.endswith(suffixes) and not is_hidden(name)]
    return sorted(path for path in found if path.is_file())


def _fill_template(task: str, name: str, types: Sequence[str]) -> str:
    """The task's file, for these types instead of its own."""
    unused = USUAL_COLOURS.keys() - types
    lines = conf.read(TEMPLATES / task / name).splitlines(keepends=True)
    kept = (line for line in lines if line.startswith("#") or unused.isdisjoint(line.split()))
    return _with_types(name, "".join(kept), types)


def _with_markers(path: Path, text: str) -> str:
    if path.name not in _MARKERS:
        return text
    for line in conf.parse_strictly(text, path):
        if (line.section, line.name, line.choosable) == ("attributes", "Suggested", True):
            raise UserError(
                "%(file)s, line %(line)d, declares Suggested without a “!”, so a corrected suggestion would "
                "stay marked. Write !Suggested there, or rename that attribute if it is your own.",
                file=path,
                line=line.number,
            )
    return with_lines(text, *_MARKERS[path.name])


def _with_types(name: str, text: str, types: Sequence[str]) -> str:
    if name == ANNOTATION:
        return with_lines(text, "entities", {kind: kind for kind in types})
    if name == VISUAL:
        return with_lines(text, "drawing", _colour_lines(text, types))
    if name == SHORTCUTS:
        return insert_lines(text, None, _key_lines(conf.parse_shortcuts(text), types))
    return text


def _colour_lines(text: str, types: Sequence[str]) -> dict[str, str]:
    """`PER` gets the colour of `Person`, and so on; other types get the colours that are still free."""
    drawn = {line.name for line in conf.parse(text) if line.section == "drawing"}
    new = Types(tuple(kind for kind in types if kind not in drawn))
    free = [colour for colour in _COLOURS if colour not in text.upper()]
    usual = {kind: colour for name, colour in USUAL_COLOURS.items() if colour in free and (kind := new.resolve(name))}
    spare = cycle([colour for colour in free if colour not in usual.values()] or _COLOURS)
    return {kind: f"{kind}\tbgColor:{usual.get(kind) or next(spare)}" for kind in new.declared}


def _key_lines(keys: Mapping[str, str], types: Sequence[str]) -> list[str]:
    """Each type gets its initial if that is free, or else another of its letters, or else any key that is left."""
    free = [key for key in KEYS if key not in {taken.upper() for taken in keys}]
    chosen: dict[str, str] = {}
    for initials_only in (True, False):
        for kind in types:
            wanted = kind[0].upper() if initials_only else kind.upper() + KEYS
            key = next((key for key in wanted if key in free), None)
            if key and kind not in chosen and kind not in keys.values():
                chosen[kind] = key
                free.remove(key)
    return [f"{chosen[kind]}\t{kind}" for kind in types if kind in chosen]


def with_lines(text: str, section: str, lines: Mapping[str, str]) -> str:
    """The text with the line of each name that the section lacks, at the section's end."""
    present = [line for line in conf.parse(text) if line.section == section]
    names = {line.name for line in present}
    missing = [line for name, line in lines.items() if name not in names]
    if present or not missing:
        return insert_lines(text, present[-1].number if present else None, missing)
    return insert_lines(text, None, ["", f"[{section}]", *missing])


def insert_lines(text: str, after: int | None, lines: Iterable[str]) -> str:
    """The text with lines added after the line of that number, or at the end, in the text's own line ends."""
    line_end = "\r\n" if "\r\n" in text else "\n"
    if not (added := "".join(line + line_end for line in lines)):
        return text
    old = re.findall(r".*\n|.+", text)
    cut = len(old) if after is None else after
    head = "".join(old[:cut])
    return head + (line_end if head and not head.endswith("\n") else "") + added + "".join(old[cut:])


def write_with_backups(texts: Mapping[Path, str], data: Path, backups: Path) -> Changes:
    changed: Changes = {}
    for path, text in texts.items():
        backup = None
        try:
            if path.exists():
                if (old := path.read_bytes()) == text.encode():
                    continue
                copy = backups / path.relative_to(data)
                copy.parent.mkdir(parents=True, exist_ok=True)
                names = (copy.with_name(f"{copy.name}.{number}") for number in count(1))
                write_atomically(backup := next(name for name in names if not name.exists()), old)
            path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(path.resolve(), text.encode())  # A link to a shared file stays a link.
        except OSError as error:
            raise UserError(
                "%(file)s cannot be backed up and written: %(cause)s. Mend that and try again.",
                file=path,
                cause=cause_of(error),
            ) from None
        changed[path] = backup
    return changed
