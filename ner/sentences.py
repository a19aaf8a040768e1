"""Cutting text in one language into segments."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from unicodedata import normalize

from ner.spans import Bounds, Segment

#: Where `str.splitlines` cuts.
LINE_BREAK = re.compile(r"[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]")
_BLANK = "\ufeff" + "".join(filter(str.isspace, map(chr, range(0x3001))))
#: Shorter lines are left whole: they are most likely one sentence, and cutting can only do harm.
PARAGRAPH = 400
#: Western stops count only before a space. The rest are Chinese, vertical, Mongolian, Devanagari, Arabic and Ethiopic.
_SENTENCE_END = re.compile(
    r"[.!?…。！？︒︕︖᠃᠉।؟።](?:(?<=[.!?…])[\"'”’»)\]]{0,3}\s+|(?<![.!?…])[。！？︒︕︖”’»」』》︾﹂﹄︶)\]]{0,3}\s*)"
)
#: Mongolian words that are as short as an abbreviation, and end many a sentence.
_FINAL_PARTICLES = frozenset(("юм", "аж", "уу", "үү", "юу", "вэ", "бэ", "нь"))
#: One object for each offset, whatever the document, takes a third off the memory of a collection's segments.
_shared: Callable[[int], int] = lru_cache(maxsize=2**14)(int)


def sentences(text: str) -> list[Segment]:
    """The lines of a text, without white space at their ends, and with long ones cut into sentences."""
    segments, offset = [], 0
    for line in text.splitlines(keepends=True):
        start, end = offset + len(line) - len(line.lstrip(_BLANK)), offset + len(line.rstrip(_BLANK))
        offset += len(line)
        if end - start > PARAGRAPH and len(normalize("NFC", text[start:end])) > PARAGRAPH:
            for stop, restart in sentence_cuts(text, start, end):
                segments.append(Segment(start, stop))
                start = restart
        if start < end:
            segments.append(Segment(_shared(start), _shared(end)))
    return segments


def sentence_cuts(text: str, start: int, end: int) -> Iterator[Bounds]:
    """Where a sentence surely ends, and where the next starts. An unclear stop is no cut: it may be in a name."""
    for mark in _SENTENCE_END.finditer(text, start, end):
        if mark.end() == end or text[mark.end()].islower():
            continue
        if mark[0][0] in ".᠃" and _may_be_abbreviation(text[max(start, mark.start() - 20) : mark.start() + 1]):
            continue
        yield mark.start() + len(mark[0].rstrip()), mark.end()


def _may_be_abbreviation(text: str) -> bool:
    """Of the last word: `Б.`, `Prof.`, `U.S.`, `ул.` and `3.` may be; `байна.` and `London.` are not."""
    word = normalize("NFC", text.rsplit(maxsplit=1)[-1]).lstrip("\"'“‘«([")[:-1]
    longest = 2 if word.islower() or text[-1] == "᠃" else 5
    return "." in word or (0 < len(word) <= longest and word not in _FINAL_PARTICLES)
