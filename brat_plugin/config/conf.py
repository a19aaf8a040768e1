"""Reading Brat's .conf files by the rules of its `projectconfig.py`, except that a byte-order mark does no harm."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ner.errors import UserError
from ner.messages import Message
from ner.runtime.files import decode
from ner.runtime.os_errors import cause_of

ANNOTATION, VISUAL, TOOLS, SHORTCUTS = FILES = ("annotation.conf", "visual.conf", "tools.conf", "kb_shortcuts.conf")
#: The longest line once its macros are expanded. Macros of macros would otherwise grow without bound.
MAX_LINE = 100_000

_RESERVED = re.compile(
    "<(ANY|ENTITY|RELATION|EVENT|NONE|EMPTY|REL-TYPE|URL|URLBASE|UNICODE|GLYPH-POS|DEFAULT|NORM|OVERLAP|OVL-TYPE|INHERIT)>"
)
_HEADING = re.compile(r"\s*\[(.*)\]\s*")
_MACRO = re.compile(r"(<[a-zA-Z_-]+>)=(.*)")
_NO_ENTRY = re.compile(r"\s*(#.*|-+\s*)?")


class Line(NamedTuple):
    """A line that is neither blank nor a comment nor a row of dashes."""

    number: int
    section: str
    #: Empty for a section's heading, a macro and a line with an error.
    name: str = ""
    choosable: bool = False
    #: Each as `key:value`.
    arguments: tuple[str, ...] = ()
    #: Why Brat cannot read the line, as a phrase that completes "This line…". Brat then ignores the whole file.
    error: Message | None = None


def nearest(data: Path, folder: Path, name: str) -> Path | None:
    """The file of that name which Brat uses for the folder: the first from there up to the data directory."""
    places = (place for place in (folder, *folder.parents) if place.is_relative_to(data))
    return next((place / name for place in places if (place / name).is_file()), None)


def read(path: Path) -> str:
    """The exact text of a .conf file."""
    try:
        text = decode(path.read_bytes(), str(path))
    except OSError as error:
        raise UserError(
            "%(file)s cannot be read: %(cause)s. Check its permissions.", file=path, cause=cause_of(error)
        ) from None
    if "\r" in text and "\n" not in text:
        raise UserError(
            "%(file)s has old Mac line ends (CR), which Brat takes for one line. Save it with LF or CRLF.", file=path
        )
    return text


def entity_types(data: Path, folder: Path) -> tuple[str, ...]:
    """The entity types that an annotator can choose in the folder. A file that Brat would discard is a `UserError`."""
    path = nearest(data, folder, ANNOTATION)
    lines = parse_strictly(read(path), path) if path else []
    return tuple(dict.fromkeys(line.name for line in lines if line.section == "entities" and line.choosable))


def annotation_log(data: Path, folder: Path) -> Path | None:
    """Where Brat logs edits in the folder. A relative path starts beside the data directory, where stock Brat runs."""
    path = nearest(data, folder, TOOLS)
    lines = list(parse(read(path))) if path else []
    logs = [line for line in lines if (line.section, line.name) == ("options", "Annotation-log")]
    if not logs or any(line.error for line in lines):
        return None
    name = dict(argument.split(":", 1) for argument in logs[-1].arguments).get("logfile", "<NONE>")
    return None if name == "<NONE>" else data.parent / name


def parse_shortcuts(text: str) -> dict[str, str]:
    """Keys and their types. As in Brat, a key's first line counts, and one bad line voids them all."""
    lines = (line.strip() for line in text.removeprefix("\ufeff").split("\n"))
    keys: dict[str, str] = {}
    for fields in (re.split(r"[ \t]+", line) for line in lines if line and not line.startswith("#")):
        if len(fields) != 2:
            return {}
        keys.setdefault(fields[0], fields[1])
    return keys


def parse_strictly(text: str, path: Path) -> list[Line]:
    """The lines of a file. One that Brat would ignore is a `UserError`."""
    lines = list(parse(text))
    for line in lines:
        if line.error:
            raise UserError(
                "%(file)s, line %(line)d, %(cause)s, so Brat ignores the whole file. Correct that line.",
                file=path,
                line=line.number,
                cause=line.error,
            )
    return lines


def parse(text: str) -> Iterator[Line]:
    """The lines of annotation.conf, visual.conf or tools.conf. Any text is accepted."""
    section = "general"
    scopes: defaultdict[str, _Scope] = defaultdict(_Scope)
    for number, line in enumerate(text.removeprefix("\ufeff").split("\n"), 1):
        try:
            if heading := _HEADING.fullmatch(line):
                section = "entities" if heading[1] == "spans" else heading[1]
                yield Line(number, section)
            elif macro := _MACRO.fullmatch(line):
                scopes[section].define(macro[1], macro[2].strip())
                yield Line(number, section)
            elif not _NO_ENTRY.fullmatch(line):
                yield Line(number, section, *scopes[section].parse_entry(line, tabs_only=section == "labels"))
        except UserError as error:
            yield Line(number, section, error=error.message)


@dataclass
class _Scope:
    """What a section has defined so far. Its methods raise the `error` of a `Line` as a `UserError`."""

    macros: dict[str, str] = field(default_factory=dict)
    #: The arguments of the latest entry at each depth of indentation.
    parents: dict[int, list[str]] = field(default_factory=dict)

    def define(self, name: str, value: str) -> None:
        if _RESERVED.fullmatch(name):
            raise UserError("defines %(name)s, which is a reserved name", name=name)
        self.macros[name] = value

    def parse_entry(self, line: str, *, tabs_only: bool) -> tuple[str, bool, tuple[str, ...]]:
        line = self._expand_macros(line)
        depth = len(line) - len(line.lstrip())
        terms, arguments = _split_entry(line, "\t" if tabs_only else r"\s")
        if "\t" in line and any(re.search(r"\s", argument) for argument in arguments):
            terms, arguments = _split_entry(line, "\t")  # Older files have spaces in their terms.
        if not terms or terms[0] == "!":
            raise UserError("has no name")
        if depth and depth - 1 not in self.parents:
            raise UserError("is indented by more than one tab or space beyond its parent")
        inherited = self.parents.get(depth - 1, ["<INHERIT>"])
        arguments = [each for argument in arguments for each in (inherited if argument == "<INHERIT>" else [argument])]
        _check_arguments(arguments)
        self.parents[depth] = arguments
        name = re.sub("[^a-zA-Z0-9_-]", "_", terms[0].removeprefix("!"))
        return name, not any(term.startswith("!") for term in terms), tuple(arguments)

    def _expand_macros(self, line: str) -> str:
        for name, value in self.macros.items():
            if len(line) + line.count(name) * len(value) > MAX_LINE:
                raise UserError("grows past %(most)s characters when its macros are expanded", most=MAX_LINE)
            line = line.replace(name, value)
        for name in re.findall("<[^>]*>", line[: line.rfind(">") + 1]):
            if not _RESERVED.fullmatch(name):
                raise UserError("uses %(name)s, which its section does not define", name=name)
        return line


def _split_entry(line: str, separator: str) -> tuple[list[str], list[str]]:
    """A line's terms and its arguments."""
    terms, *rest = re.split(separator, line.lstrip(), maxsplit=1)
    return _split_items(terms, "|"), _split_items("".join(rest), ",")


def _split_items(text: str, separator: str) -> list[str]:
    return [item for part in text.split(separator) if (item := part.strip())]


def _check_arguments(arguments: list[str]) -> None:
    roles = set()
    for argument in arguments:
        key, colon, values = argument.partition(":")
        special = _RESERVED.fullmatch(key)
        if not key or not colon or re.search(r"\s", argument) or not (special or all(values.split("|"))):
            raise UserError(
                "has “%(argument)s” where Brat expects name:value (a type's name cannot hold a space)",
                argument=argument,
            )
        role = re.sub(r"(?<=.)(\{\d+(-\d+)?\}|[?*+])$", "", key)
        if role in roles and not special:
            raise UserError("gives %(role)s twice", role=role)
        if re.search(r"\d[*+]$", key):
            raise UserError("repeats %(role)s, whose name ends in a digit", role=role)
        roles.add(role)
