"""Brat's standoff format. Reading and writing keeps every byte, also of lines that cannot be parsed."""

import re
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from ner.spans import Bounds, Span

_ID = r"[A-Za-z#][A-Za-z]*[0-9]+\S*|\*"
_FIELDS = re.compile(rf"\ufeff?({_ID})\t([^\t]+)(?:\t(.*))?", re.DOTALL)
_OFFSETS = re.compile(r"[0-9]{1,9} [0-9]{1,9}(?:;[0-9]{1,9} [0-9]{1,9})* *")
#: The line breaks that `str.splitlines` knows.
_BREAKS = "\n\r\v\f\x1c-\x1e\x85\u2028\u2029"
#: A run of text with no line break in it and no white space at its ends.
_FRAGMENT = re.compile(rf"\S(?:[^{_BREAKS}]*\S)?")


class Line(NamedTuple):
    """One line of an `.ann` file. Only `raw` is written; the rest is what could be read from it."""

    #: With its line end. Bytes that are not UTF-8 are held as surrogates.
    raw: str
    id: str = ""
    #: Empty when the line could not be read.
    type: str = ""
    #: The IDs that it refers to.
    targets: tuple[str, ...] = ()
    #: Empty unless it is a text-bound line.
    fragments: tuple[Bounds, ...] = ()
    #: What follows the second tab: a span's text, or a comment.
    tail: str = ""

    @property
    def content(self) -> str:
        return self.raw.rstrip("\r\n")

    @property
    def span(self) -> Span:
        """A text-bound line's extent, from its first fragment to its last."""
        return Span(min(self.fragments)[0], max(self.fragments)[1], self.type)

    def fits(self, text: str) -> bool:
        """Whether a text-bound line's offsets hold the words that it quotes. Brat ignores what follows a tab."""
        if not all(start <= end <= len(text) for start, end in self.fragments):
            return False
        quoted = " ".join(text[start:end] for start, end in self.fragments)
        return self.tail == quoted or self.tail.startswith(quoted + "\t") or self.tail.rstrip(" ") == quoted.rstrip(" ")

    def spans(self, text: str) -> list[Span]:
        """One span for a name that only white space interrupts, or else one for each fragment."""
        ordered = sorted(self.fragments)
        if any(text[left[1] : right[0]].strip() for left, right in pairwise(ordered)):
            return [Span(*fragment, self.type) for fragment in ordered]
        return [self.span]


def parse(content: bytes) -> list[Line]:
    return [parse_line(raw.decode("utf-8", "surrogateescape")) for raw in content.splitlines(keepends=True)]


def serialise(lines: Iterable[Line]) -> bytes:
    """The file of these lines. A line with no end gets one only where another follows it."""
    raws = [line.raw for line in lines]
    ended = [raw if raw.endswith(("\n", "\r")) else raw + "\n" for raw in raws[:-1]]
    return "".join(ended + raws[-1:]).encode("utf-8", "surrogateescape")


def parse_line(raw: str) -> Line:
    if not (match := _FIELDS.fullmatch(raw.rstrip("\r\n"))):
        return Line(raw)
    identifier, data, tail = match.groups("")
    kind, _, rest = data.partition(" ")
    if identifier[0] == "T":
        if not _OFFSETS.fullmatch(rest):
            return Line(raw, identifier)
        pairs = (fragment.split() for fragment in rest.split(";"))
        return Line(raw, identifier, kind, (), tuple((int(start), int(end)) for start, end in pairs), tail)
    if identifier[0] in "ER":
        targets = [word.rpartition(":")[2] for word in data.split() if ":" in word]
        kind = kind.partition(":")[0]
    elif identifier[0] in "AMN#":
        targets = rest.split()[:1]
    else:
        targets = rest.split() if identifier == "*" else []
    return Line(raw, identifier, kind if targets else "", tuple(targets), (), tail)


def text_bound(identifier: str, span: Span, text: str) -> Line:
    """The line for a span, cut into fragments where it crosses a line break."""
    fragments = [match.span() for match in _FRAGMENT.finditer(text, span.start, span.end)]
    return fragmented(identifier, span.type, fragments, text)


def fragmented(identifier: str, kind: str, fragments: Iterable[Bounds], text: str) -> Line:
    bounds = tuple(fragments)
    offsets = ";".join(f"{start} {end}" for start, end in bounds)
    quoted = " ".join(text[start:end] for start, end in bounds)
    return Line(f"{identifier}\t{kind} {offsets}\t{quoted}\n", identifier, kind, (), bounds, quoted)


def attribute(identifier: str, kind: str, target: str) -> Line:
    return Line(f"{identifier}\t{kind} {target}\n", identifier, kind, (target,))


def comment(identifier: str, kind: str, target: str, words: str) -> Line:
    """The line for a comment, whose words are put on one line."""
    tail = " ".join(words.replace("\t", " ").splitlines())
    return Line(f"{identifier}\t{kind} {target}\t{tail}\n", identifier, kind, (target,), (), tail)
