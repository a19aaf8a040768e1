"""Paratext's Major Biblical Terms, as `fetch bible-terms` stores them: files that match line by line."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ner.errors import UserError
from ner.runtime.files import decode
from ner.word_lists import list_label
from projector.names.kinds import DEITY, PEOPLE, PERSON, PLACE

_FILE = re.compile(r"Major-(metadata|vrefs)\.txt|\w+-Major-glosses\.txt|vref\.txt")
_KINDS = {"person": PERSON, "group": PEOPLE, "supernatural beings and powers": DEITY} | dict.fromkeys(
    ("settlement", "locale", "area", "nature", "constructions"), PLACE
)


class Term(NamedTuple):
    """One bearer of a name: what it may be, its spellings, and its verses in the original numbering."""

    kinds: list[str]
    glosses: list[str]
    references: list[str]


def is_term_file(path: Path) -> bool:
    return _FILE.fullmatch(path.name) is not None


def read_terms(paths: Sequence[Path]) -> Iterator[Term]:
    """The proper names and the deities in these files."""
    for folder in sorted({path.parent for path in paths}):
        glosses = sorted(path for path in paths if path.parent == folder and path.name.endswith("-glosses.txt"))
        columns = [_lines(path) for path in (folder / "Major-metadata.txt", folder / "Major-vrefs.txt", *glosses)]
        if not glosses or len(set(map(len, columns))) > 1:
            raise _incomplete(folder)
        for metadata, references, *translations in zip(*columns, strict=True):
            category, _, domains = metadata.partition("\t")[2].partition("\t")
            kinds = [_KINDS[domain] for domain in domains.split("; ") if domain in _KINDS]
            if kinds and (category == "PN" or (category == "BE" and kinds == [DEITY])):
                names = dict.fromkeys(gloss for line in translations for gloss in line.split("\t"))
                yield Term(kinds, [name for name in names if name[:1].isupper()], references.split("\t"))


def _lines(path: Path) -> list[str]:
    if not path.is_file():
        raise _incomplete(path.parent)
    return decode(path.read_bytes(), list_label(path)).splitlines()


def _incomplete(folder: Path) -> UserError:
    return UserError(
        "The Biblical Terms in %(folder)s are incomplete, or their files differ in length. Remove them.",
        folder=folder,
        terminal="`brat-assist fetch bible-terms` brings them back.",
    )
