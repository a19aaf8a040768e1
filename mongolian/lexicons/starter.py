"""The lexicons that come with the package. They are model-written."""

import re
from functools import cache
from importlib.resources import files

from mongolian.orthography.spelling import fold


@cache
def starter_lexicon(name: str) -> dict[str, list[str]]:
    """The entries of `lexicons/NAME.txt` by `[section]`. Entries end with a comma."""
    text = (files("mongolian") / "lexicons" / f"{name}.txt").read_text("utf-8")
    sections = re.findall(r"^\[(\w+)\]$([^\[]*)", text, re.MULTILINE)
    return {label: [entry.strip(" \r\n") for entry in body.split(",")[:-1]] for label, body in sections}


@cache
def sections_by_key(name: str) -> dict[str, str]:
    """The section of each entry, by its key. The first section that has it counts."""
    return {fold(entry): label for label, entries in reversed(starter_lexicon(name).items()) for entry in entries}
