"""The declarations that existing annotations need. Brat drops an undeclared attribute when its span is edited."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from ner.errors import UserError
from ner.runtime.os_errors import cause_of

_LINE = re.compile(r"^([REAM*])\S*\t([^\t\r\n]+)", re.MULTILINE)


def declarable(name: str) -> bool:
    """Whether annotation.conf can hold this name. Brat turns any other character into `_`."""
    return bool(re.fullmatch(r"[a-zA-Z0-9_-]+", name) and name.strip("-"))


def declarations_for_files(files: Iterable[Path]) -> dict[str, dict[str, str]]:
    """For the sections `relations`, `events` and `attributes`, a permissive line for each name that the files use."""
    return declarations_for_texts(map(_read, files))


def declarations_for_texts(standoffs: Iterable[str]) -> dict[str, dict[str, str]]:
    """`declarations_for_files`, given the files' contents."""
    relations: dict[str, list[str]] = {}
    roles: defaultdict[str, set[str]] = defaultdict(set)
    values: defaultdict[str, set[str]] = defaultdict(set)
    for kind, (head, *rest) in (line for text in standoffs for line in _link_lines(text)):
        keys = [key for argument in rest if declarable(key := argument.partition(":")[0])]
        if kind == "*":
            relations[head] = ["Arg1:<ANY>", "Arg2:<ANY>", "<REL-TYPE>:symmetric-transitive"]
        elif kind == "R" and len(set(keys)) == len(keys) == 2:
            relations.setdefault(head, [f"{key}:<ANY>" for key in keys])
        elif kind == "E":
            # The second Theme of an event is written Theme2.
            roles[head.partition(":")[0]].update(role for key in keys if (role := key.rstrip("0123456789")))
        elif kind in "AM":
            values[head].update(value for value in rest[1:2] if not re.search("[,|<>]", value))
    sections = {
        "relations": relations,
        "events": {name: [f"{role}*:<ANY>" for role in sorted(found)] for name, found in roles.items()},
        "attributes": {
            name: ["Arg:<ANY>", *([f"Value:{'|'.join(sorted(found))}"] if found else [])]
            for name, found in values.items()
        },
    }
    return {
        section: {name: f"{name}\t{', '.join(names[name])}".strip() for name in sorted(names) if declarable(name)}
        for section, names in sections.items()
    }


def _read(path: Path) -> str:
    try:
        return path.read_bytes().decode("utf-8-sig", "replace")
    except OSError as error:
        raise UserError(
            "%(file)s cannot be read: %(cause)s. Check its permissions.", file=path, cause=cause_of(error)
        ) from None


def _link_lines(text: str) -> list[tuple[str, list[str]]]:
    """The kind and the words of each relation, event and attribute."""
    return [(kind, words) for kind, body in _LINE.findall(text) if (words := body.split())]
