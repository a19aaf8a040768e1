"""A name with the words around it."""

from typing import NamedTuple

#: How many characters are shown on each side, and of the name itself.
_AROUND, _LONGEST = 45, 120


class Quote(NamedTuple):
    before: str
    words: str
    after: str


def quote(text: str, start: int, end: int) -> Quote:
    """What stands on the same line, cut between words where it can be."""
    before = text[max(start - _AROUND, 0) : start].rpartition("\n")[2]
    after = text[end : end + _AROUND].partition("\n")[0]
    if len(before) == _AROUND:
        before = "… " + before.split(" ", 1)[-1]
    if len(after) == _AROUND:
        after = after.rsplit(" ", 1)[0] + " …"
    return Quote(before, text[start : min(end, start + _LONGEST)] + "…" * (end - start > _LONGEST), after)
