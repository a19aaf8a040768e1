"""The lexicons that come with the package. They are model-written."""

import re
from functools import cache
from importlib.resources import files

from mongolian.orthography.spelling import fold

# U+1829, or n and g with no vowel after them.
_NG = re.compile("\u1829|\u1828\u182d(?![\u1820-\u1827\u180b-\u180f])")
#: A shorter word with n for ng is too often another word.
SHORTEST_RESPELT = 6


def with_n_for_ng(entries: list[str], shortest: int = 0) -> list[str]:
    """The entries, and again with n for ng. Many speakers make no difference, and Cyrillic has one letter for both."""
    return entries + [_NG.sub("\u1828", entry) for entry in filter(_NG.search, entries) if len(entry) >= shortest]


@cache
def starter_lexicon(name: str) -> dict[str, list[str]]:
    """The entries of `lexicons/NAME.txt` by `[section]`. Entries end with a comma."""
    text = (files("mongolian") / "lexicons" / f"{name}.txt").read_text("utf-8")
    return {
        label: with_n_for_ng([entry.strip(" \r\n") for entry in body.split(",")[:-1]], SHORTEST_RESPELT)
        for label, body in re.findall(r"^\[(\w+)\]$([^\[]*)", text, re.MULTILINE)
    }


@cache
def sections_by_key(name: str) -> dict[str, str]:
    """The section of each entry, by its key. The first section that has it counts."""
    return {fold(entry): label for label, entries in reversed(starter_lexicon(name).items()) for entry in entries}
