"""Changing the entity types in a folder's .conf files. Lines about other things stay as they are."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from brat_plugin.config import conf
from brat_plugin.config.conf import ANNOTATION, SHORTCUTS, VISUAL
from brat_plugin.config.writing import insert_lines, visible_files, with_lines, write_with_backups
from ner.errors import UserError
from ner.runtime.files import write_atomically

#: Below this brightness, from 0 to 255, a colour needs white letters.
_DARK = 110


class Look(NamedTuple):
    """A type's colour as `visual.conf` gives it, and its key. Either may be empty."""

    colour: str = ""
    key: str = ""


def looks(data: Path, folder: Path) -> dict[str, Look]:
    """Of each entity type that can be chosen in the folder."""
    paths = (conf.nearest(data, folder, name) for name in (VISUAL, SHORTCUTS))
    visual, shortcuts = (conf.read(path) if path else "" for path in paths)
    keys = {kind: key.upper() for key, kind in reversed(conf.parse_shortcuts(shortcuts).items())}
    drawing = _drawing(visual)
    return {
        kind: Look(drawing.get(kind, {}).get("bgColor", ""), keys.get(kind, ""))
        for kind in conf.entity_types(data, folder)
    }


def copy_inherited_files(data: Path, folder: Path) -> None:
    """Give the folder its own copy of each .conf file that it shares, so that it can change or move alone."""
    for name in conf.FILES:
        if (path := conf.nearest(data, folder, name)) and (path.parent != folder or path.is_symlink()):
            write_atomically(folder / name, path.read_bytes(), like=path)


def set_look(data: Path, folder: Path, kind: str, backups: Path, *, colour: str | None, key: str | None) -> None:
    """None leaves a part as it is. The colour is `#RRGGBB`. The key is taken from any type that has it."""

    def edit(name: str, text: str) -> str:
        if name == VISUAL and colour:
            red, green, blue = bytes.fromhex(colour[1:])
            ink = "white" if 0.299 * red + 0.587 * green + 0.114 * blue < _DARK else "black"
            arguments = _drawing(text).get(kind, {}) | {"bgColor": colour, "fgColor": ink}
            line = f"{kind}\t{', '.join(map(':'.join, arguments.items()))}"
            return with_lines(_without_entries(text, kind, "drawing"), "drawing", {kind: line})
        if name == SHORTCUTS and key is not None:
            text = _without_shortcuts(text, lambda its_key, its_type: its_type == kind or its_key.upper() == key)
            return insert_lines(text, None, [f"{key}\t{kind}"] if key else [])
        return text

    _edit_files(data, folder, backups, edit)


def rename_type(data: Path, folder: Path, old: str, new: str, backups: Path) -> None:
    """Also in the arguments of relations, events and attributes. A file that has the new type merges the two."""

    def edit(name: str, text: str) -> str:
        if name == SHORTCUTS:
            if new in conf.parse_shortcuts(text).values():
                return _without_shortcuts(text, lambda _, kind: kind == old)
            return re.sub(rf"(?m)^([ \t]*[^#\s]+[ \t]+){re.escape(old)}(?=\s*$)", rf"\g<1>{new}", text)
        entries = [line for line in conf.parse(text) if line.section in ("entities", "labels", "drawing")]
        # Its labels would go on showing the old name.
        dropped = {"labels", *(line.section for line in entries if line.name == new)}
        text = _without_entries(text, old, *dropped)
        text = _replace_entries(text, old, ("entities", "drawing"), lambda line: line.replace(old, new, 1))
        return _replace_in_arguments(text, old, new) if name == ANNOTATION else text

    _edit_files(data, folder, backups, edit)


def remove_type(data: Path, folder: Path, kind: str, backups: Path) -> None:
    def edit(name: str, text: str) -> str:
        if name == SHORTCUTS:
            return _without_shortcuts(text, lambda _, its_type: its_type == kind)
        return _without_entries(text, kind, "entities", "labels", "drawing")

    _edit_files(data, folder, backups, edit)


def _edit_files(data: Path, folder: Path, backups: Path, edit: Callable[[str, str], str]) -> None:
    """Edit the files of a folder tree, each given by its name and text. If Brat would refuse one, none is written."""
    copy_inherited_files(data, folder)
    paths = [path for path in visible_files(folder, ".conf") if path.name in (ANNOTATION, VISUAL, SHORTCUTS)]
    texts = {path: edit(path.name, conf.read(path)) for path in paths}
    for path, text in texts.items():
        if path.name != SHORTCUTS:
            conf.parse_strictly(text, path)
        if path.is_symlink() and not Path(os.path.realpath(path)).is_relative_to(folder.resolve()):
            raise UserError("%(file)s is a link to a file that others may use. Copy the file in.", file=path)
    write_with_backups(texts, data, backups)


def _drawing(text: str) -> dict[str, dict[str, str]]:
    lines = (line for line in conf.parse(text) if line.section == "drawing" and line.name)
    return {line.name: dict(argument.split(":", 1) for argument in line.arguments) for line in lines}


def _split(text: str) -> list[str]:
    return re.findall(r".*\n|.+", text)


def _replace_entries(text: str, kind: str, sections: tuple[str, ...], replace: Callable[[str], str]) -> str:
    numbers = {line.number for line in conf.parse(text) if line.name == kind and line.section in sections}
    return "".join(replace(line) if number in numbers else line for number, line in enumerate(_split(text), 1))


def _without_entries(text: str, kind: str, *sections: str) -> str:
    """A type with subtypes stays as their heading, which cannot be chosen."""
    lines, entries = _split(text), [line for line in conf.parse(text) if line.name and line.section in sections]
    depths = [len(lines[line.number - 1]) - len(lines[line.number - 1].lstrip()) for line in entries]
    for entry, depth, next_depth in zip(entries, depths, [*depths[1:], 0], strict=False):
        if entry.name == kind:
            line = lines[entry.number - 1]
            lines[entry.number - 1] = f"{line[:depth]}!{line[depth:].lstrip('!')}" if next_depth > depth else ""
    return "".join(lines)


def _replace_in_arguments(text: str, old: str, new: str) -> str:
    """In the types that a role or a macro allows, but not in an attribute's values."""
    word = re.compile(rf"(?<=[:|=]){re.escape(old)}(?![\w-])")
    return re.sub(r"[^\s,]+", lambda part: part[0] if part[0].startswith("Value:") else word.sub(new, part[0]), text)


def _without_shortcuts(text: str, is_dropped: Callable[[str, str], bool]) -> str:
    fields = ((line, line.removeprefix("\ufeff").split()) for line in _split(text))
    return "".join(line for line, words in fields if len(words) != 2 or words[0][0] == "#" or not is_dropped(*words))
