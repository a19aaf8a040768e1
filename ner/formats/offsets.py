"""Offsets as other tools count them, and finding which way a file's were counted."""

import re
from bisect import bisect_left
from collections.abc import Callable, Sequence
from itertools import accumulate, islice
from typing import NamedTuple
from unicodedata import combining, normalize

from ner.formats.reading import InputFile
from ner.messages import Message
from ner.spans import Span
from ner.tokens import tokenise

CHARACTERS, UTF16 = "characters", "utf-16"


class Marked(NamedTuple):
    """A text with its spans as a file counts them, each with the words that it quotes, if any."""

    text: str
    spans: Sequence[tuple[Span, str]]
    #: For each span, what a model that made it says of it.
    confidences: Sequence[float | None] = ()


class _Counting(NamedTuple):
    title: Message
    #: It differs from counting characters only in a text where this is found.
    applies: Callable[[str], object]
    #: The units that each character counts for.
    widths: Callable[[str], list[int]]
    #: Few tools count so, and so it takes more than one span that cuts a word to show it.
    is_rare: bool = False


class _Faults(NamedTuple):
    #: Spans outside their text, or off the words that they quote.
    misplaced: int
    #: Ends of spans inside a word. A misplaced span counts for two.
    cuts: int


def _utf16_widths(text: str) -> list[int]:
    return [1 + (character > "\uffff") for character in text]


def _without_cr(text: str, widths: list[int]) -> list[int]:
    return [0 if text.startswith("\r\n", index) else width for index, width in enumerate(widths)]


def _composed_widths(text: str) -> list[int]:
    """A letter counts for what it and its marks compose into, and so an offset never falls between them."""
    widths, start = [0] * len(text), 0
    for end in range(1, len(text) + 1):
        if end == len(text) or not combining(text[end]):
            widths[end - 1], start = len(normalize("NFC", text[start:end])), end
    return widths


_ASTRAL = re.compile("[\U00010000-\U0010ffff]").search
_COUNTINGS = {
    CHARACTERS: _Counting(Message("characters"), lambda text: False, lambda text: [1] * len(text)),
    UTF16: _Counting(Message("UTF-16 units, as a browser counts"), _ASTRAL, _utf16_widths),
    "no-cr": _Counting(
        Message("characters, with a Windows line end as one"),
        lambda text: "\r\n" in text,
        lambda text: _without_cr(text, [1] * len(text)),
    ),
    "utf-16-no-cr": _Counting(
        Message("UTF-16 units, with a Windows line end as one"),
        lambda text: "\r\n" in text or _ASTRAL(text),
        lambda text: _without_cr(text, _utf16_widths(text)),
    ),
    "with-cr": _Counting(
        Message("characters, with each line end as two"),
        lambda text: "\n" in text and "\r" not in text,
        lambda text: [1 + (character == "\n") for character in text],
        is_rare=True,
    ),
    "composed": _Counting(
        Message("letters with their accents"),
        lambda text: normalize("NFC", text) != text,
        _composed_widths,
        is_rare=True,
    ),
    "bytes": _Counting(
        Message("UTF-8 bytes"),
        lambda text: not text.isascii(),
        lambda text: [len(character.encode()) for character in text],
        is_rare=True,
    ),
}
#: How many texts tell whether a way of counting fits.
_SAMPLE = 200


def to_utf16(text: str, spans: Sequence[Span]) -> list[Span]:
    if not _ASTRAL(text):
        return list(spans)
    units = [0, *accumulate(_utf16_widths(text))]
    return [Span(units[start], units[end], kind) for start, end, kind in spans]


def recount(marked: Marked, counting: str) -> list[Span]:
    """The spans in code points. An offset past the end of the text stays past it."""
    spans = [span for span, _ in marked.spans]
    if not (spans and _COUNTINGS[counting].applies(marked.text)):
        return spans
    units = [0, *accumulate(_COUNTINGS[counting].widths(marked.text))]
    return [
        Span(start if start < 0 else bisect_left(units, start), bisect_left(units, end), kind)
        for start, end, kind in spans
    ]


def choose_counting(
    file: InputFile, texts: Sequence[Marked], notes: list[Message], usual: str = CHARACTERS, *, trusted: bool = False
) -> str:
    """The way of counting under which the spans hold what they quote, and cut the fewest words.

    The `usual` one of the file's tool wins a tie. For a `trusted` file, every other is as unlikely as a rare one.
    """
    best, possible = usual, {CHARACTERS, usual}
    for name, counting in _COUNTINGS.items():
        applies = (counting.applies, _COUNTINGS[best].applies)
        differing = (each for each in texts if each.spans and any(test(each.text) for test in applies))
        if name == best or not (sample := list(islice(differing, _SAMPLE))):
            continue
        ours, theirs = (_count_faults(sample, way) for way in (best, name))
        if _is_better(theirs, ours, counting.is_rare or trusted):
            best = name
        if best == name or not (theirs.misplaced or counting.is_rare):
            possible.add(name)
    if len(possible) > 1 or "offsets" in file.corrections:
        choices = {name: counting.title for name, counting in _COUNTINGS.items()}
        best = file.guess("offsets", Message("Offsets count"), best, choices)
    if any(each.spans and _COUNTINGS[best].applies(each.text) for each in texts):
        notes.append(Message("The offsets of %(file)s count %(unit)s.", file=file.label, unit=_COUNTINGS[best].title))
    return best


def locate(marked: Marked, counting: str) -> list[Span]:
    """The spans in code points. One that is off the words that it quotes moves to the nearest place that has them."""
    spans = recount(marked, counting)
    for index, (span, (_, quoted)) in enumerate(zip(spans, marked.spans, strict=True)):
        if not holds(marked.text, span, quoted) and (words := quoted.split()):
            places = (match.span() for match in re.finditer(r"\s+".join(map(re.escape, words)), marked.text))
            spans[index] = Span(*min(places, key=lambda at: abs(at[0] - span.start), default=span.bounds), span.type)
    return spans


def count_misplaced(marked: Marked, counting: str) -> int:
    spans = zip(recount(marked, counting), marked.spans, strict=True)
    return sum(not holds(marked.text, span, quoted) for span, (_, quoted) in spans)


def holds(text: str, span: Span, quoted: str) -> bool:
    """Whether the span is inside the text, on the words that it quotes. Label Studio quotes a line end as `\\n`."""
    return 0 <= span.start <= span.end <= len(text) and (
        not quoted or _key(text[span.start : span.end]) == _key(quoted)
    )


def _key(words: str) -> str:
    return "".join(normalize("NFC", words).replace("\\n", "").split())


def _count_faults(texts: Sequence[Marked], counting: str) -> _Faults:
    misplaced = cuts = 0
    for marked in texts:
        tokens = tokenise(marked.text)
        starts, ends = {start for start, _ in tokens}, {end for _, end in tokens}
        for span, (_, quoted) in zip(recount(marked, counting), marked.spans, strict=True):
            if not holds(marked.text, span, quoted):
                misplaced, cuts = misplaced + 1, cuts + 2
            elif not quoted:
                cuts += (span.start not in starts) + (span.end not in ends)
    return _Faults(misplaced, cuts)


def _is_better(new: _Faults, old: _Faults, is_unlikely: bool) -> bool:
    """One span with a wrong offset must not move all the others, so the rest has to agree."""
    if new.misplaced > old.misplaced:
        return False
    if is_unlikely:
        return old.cuts > 1 + 4 * new.cuts
    return old.cuts > 2 * new.cuts or (new.misplaced < old.misplaced and new.cuts <= old.cuts)
