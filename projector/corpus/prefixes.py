"""The prefixes that a spelling shows: before a capital inside a word (`uJesu`), or before a hyphen (`u-Isaka`)."""

import regex

from ner.spans import Bounds, Span

_LOWER, _UPPER = r"(?:\p{Ll}\p{M}*)", r"(?:\p{Lu}\p{M}*)"
_NAME = rf"(?={_UPPER}\p{{Ll}})"
#: With a capital of its own it must be short, or it is the first half of a name, as in `Beth-Shemesh`.
_HYPHENATED = rf"(?:{_LOWER}{{1,12}}|{_UPPER}{_LOWER}{{0,2}})[-‐‑'’](?=\p{{Lu}})"
_PREFIX = regex.compile(rf"{_HYPHENATED}|(?:{_UPPER}|{_LOWER}){_LOWER}{{0,11}}{_NAME}")
#: `KuJesu` may be a name like `McDonald`, so only a team's convention takes its prefix off.
_SURE_PREFIX = regex.compile(rf"(?:{_UPPER}|{_LOWER}{{1,12}}){_NAME}")
_WORD_BEFORE = regex.compile(r"(?r)(?:\w+[-‐‑'’]?)?")


def prefix_length(token: str) -> int:
    """The letters before the capital at which a name starts inside a token."""
    prefix = None if token[1:].islower() else _SURE_PREFIX.match(token)
    return prefix.end() if prefix else 0


def word_start(text: str, offset: int) -> int:
    """The start of the letters, and any one hyphen or apostrophe after them, that lead up to the offset."""
    before = _WORD_BEFORE.match(text, max(offset - 60, 0), offset)
    return before.start() if before else offset


def prefix_at(text: str, offset: int) -> Bounds | None:
    """The prefix that starts or ends at the offset, if the spelling shows one."""
    prefix = _PREFIX.match(text, word_start(text, offset))
    return prefix.span() if prefix and offset in prefix.span() else None


def toggle_prefix(text: str, span: Span) -> Span | None:
    """A span that starts inside a word takes in the rest, and any other loses the prefix that its spelling shows."""
    if (start := word_start(text, span.start)) < span.start:
        return span._replace(start=start)
    prefix = prefix_at(text, span.start)
    return span._replace(start=prefix[1]) if prefix and prefix[1] < span.end else None
