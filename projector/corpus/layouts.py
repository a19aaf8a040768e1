"""The two layouts of parallel text: cutting a document into the sides of its verses, and writing verses out."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

from ner.spans import Bounds, Segment, Side
from ner.task import Flaw

HEADING = "0"
#: Starts the reference of a line in a file that has no verse numbers.
LINE = "line "
#: In tokens, on either side. Nothing is projected within a longer verse.
LONGEST_VERSE = 500

_NUMBER = r"(?:\d{1,3}:)?\d{1,3}[a-c]?(?: ?[-–,] ?\d{1,3}[a-c]?)?"
_NUMBER_LINE = re.compile(rf"({_NUMBER})[.)]?")
_LEADING_NUMBER = re.compile(rf"((?:\w[\w ]{{0,20}} (?=\d+:\S+\t))?{_NUMBER})[.):]?(?:[\s\ufeff\u200b]+|$)")
_LANGUAGE = re.compile(r"(.*[^/])\.([a-z]{2,3}(?:[-_][a-z0-9]{2,8})?)", re.IGNORECASE)
_CONTENT = re.compile(r"[^\s\ufeff\u200b](?:.*[^\s\ufeff\u200b])?")


class _Line(NamedTuple):
    start: int
    end: int
    number: int


class _Entry(NamedTuple):
    """A number line, and the runs of lines under it."""

    reference: str
    line: _Line
    blocks: list[list[_Line]]


_Parts = list[tuple[Side, Bounds]]


def stem_and_language(name: str) -> tuple[str, str]:
    """`acts1` and `ewo` for `acts1.ewo`. The language is empty if the name carries none."""
    match = _LANGUAGE.fullmatch(name)
    return (match[1], match[2].lower()) if match else (name, "")


def segments(name: str, text: str, source_language: str) -> list[Segment]:
    """The sides of the verses in text order. Titles and verse numbers belong to no segment."""
    lines, entries, parts = _parsed(name, text)
    if entries:
        return _interleaved(entries, parts)
    return _one_language(text, lines, "source" if stem_and_language(name)[1] == source_language.lower() else "target")


def flaws(name: str, text: str, source_language: str) -> list[Flaw]:
    """The gaps that show in one document: verses that lack a side, and text in neither layout."""
    lines, entries, all_parts = _parsed(name, text)
    if lines and not entries and not stem_and_language(name)[1]:
        advice = f"Number its verses, or name it NAME.LANGUAGE.txt and put NAME.{source_language}.txt beside it."
        return [Flaw(lines[0].start, f"The text has no verse numbers, so nothing can be projected onto it. {advice}")]
    if len(entries) > 1 and all([side for side, _ in parts] == ["target"] for parts in all_parts):
        message = "No verse here has a source text, so names are suggested only from what other verses have taught."
        return [Flaw(entries[0].line.start, message)]
    found = []
    for entry, parts in zip(entries, all_parts, strict=True):
        sides = tuple(side for side, _ in parts)
        if sides != ("source", "target"):
            what = "A heading" if entry.reference == HEADING else f"Verse {entry.reference}"
            found.append(Flaw(entry.line.start, f"{what} {_GAPS.get(sides, _DISORDER)}"))
    return found


_GAPS: dict[tuple[Side, ...], str] = {
    (): "is empty. Add its text, or remove its number.",
    ("source",): "has no translation. If it sits under another number, move it here, after a blank line.",
    ("target",): "has no source text, so nothing can be projected onto it. Add it on the line after the number.",
}
_DISORDER = "seems to hold text of another verse. Leave its source, a blank line and its translation under the number."


def is_number_line(line: str) -> bool:
    """Whether the interleaved layout takes this line for a verse's number."""
    return _NUMBER_LINE.fullmatch(line.strip()) is not None


def line_numbers(text: str) -> list[int]:
    """Those of the lines that are not blank."""
    return [line.number for line in _lines(text)]


def interleave(verses: Iterable[tuple[str, str, str]], title: str = "") -> tuple[str, list[tuple[int, int]]]:
    """Write (number, source, translation) in the interleaved layout, and say where each verse's two sides start.

    A missing side is an empty string. The sides are written as they are, so they should hold no blank line.
    """
    text = f"{title}\n\n" if title else ""
    starts = []
    for number, source, translation in verses:
        text += f"{number}\n"
        source_start = len(text)
        text += f"{source}\n\n" if source else "\n"
        starts.append((source_start, len(text)))
        text += f"{translation}\n\n" if translation else ""
    return text, starts


@lru_cache(maxsize=4)
def _parsed(name: str, text: str) -> tuple[list[_Line], list[_Entry], list[_Parts]]:
    """Cached, because a document's segments and flaws are asked for one after the other."""
    lines = list(_lines(text))
    entries = _interleaved_entries(name, text, lines)
    return lines, entries, list(_parts(text, entries))


def _lines(text: str) -> Iterator[_Line]:
    """The lines that are not blank, without the space at their ends."""
    offset = 0
    for number, line in enumerate(text.splitlines(keepends=True), 1):
        if content := _CONTENT.search(line):
            yield _Line(offset + content.start(), offset + content.end(), number)
        offset += len(line)


def _interleaved_entries(name: str, text: str, lines: list[_Line]) -> list[_Entry]:
    """The numbered entries of an interleaved document, and none for a document in one language."""
    entries: list[_Entry] = []
    for line in lines:
        if number := _NUMBER_LINE.fullmatch(text, line.start, line.end):
            entries.append(_Entry(_reference(number[1]), line, []))
        elif entries:
            blocks = entries[-1].blocks
            if not blocks or blocks[-1][-1].number + 1 < line.number:
                blocks.append([])
            blocks[-1].append(line)
    if stem_and_language(name)[1]:
        two_sided = sum(len(entry.blocks) == 2 for entry in entries)
        return entries if 2 * two_sided > len(entries) else []
    return entries


def _reference(number: str) -> str:
    return re.sub(r" ?[-–,] ?", "-", number)


def _interleaved(entries: list[_Entry], all_parts: list[_Parts]) -> list[Segment]:
    found: list[Segment] = []
    for entry, parts in zip(entries, all_parts, strict=True):
        for index, (side, bounds) in enumerate(parts):
            # A translation that comes before this verse's source is that of the verse above, if it lacks one.
            strayed = side == "target" and index == 0 and len(parts) > 1 and found and found[-1].side == "source"
            found.append(Segment(*bounds, side, found[-1].reference if strayed else entry.reference))
    return found


def _parts(text: str, entries: list[_Entry]) -> Iterator[_Parts]:
    """The stretches of each entry that are in one language.

    Two blocks are the source and the translation. In any other entry a line goes to the side whose words it uses, as
    the regular entries show them, and by its place if they do not tell.
    """
    regular = [entry for entry in entries if len(entry.blocks) == 2]
    leaning: dict[str, int] = _leanings(text, regular) if len(regular) < len(entries) else {}
    usual_gap = min((entry.blocks[0][0].number - entry.line.number for entry in regular), default=1)
    for entry in entries:
        if len(entry.blocks) == 2:
            source, target = entry.blocks
            yield [("source", (source[0].start, source[-1].end)), ("target", (target[0].start, target[-1].end))]
            continue
        sides: list[tuple[Side, _Line]] = []
        for index, block in enumerate(entry.blocks):
            lone_translation = len(entry.blocks) == 1 and block[0].number - entry.line.number > usual_gap
            side: Side = "target" if index or lone_translation else "source"
            for line in block:
                side = _side_by_words(_words(text, line), leaning) or side
                sides.append((side, line))
        runs = ((side, [line for _, line in run]) for side, run in groupby(sides, key=lambda pair: pair[0]))
        yield [(side, (run[0].start, run[-1].end)) for side, run in runs]


def _words(text: str, line: _Line) -> list[str]:
    """Names are left out, since both languages may spell them alike."""
    return [word for word in text[line.start : line.end].split() if not word[0].isupper()]


def _leanings(text: str, regular: list[_Entry]) -> dict[str, int]:
    """1 for each word that is far commoner in the source than in the translation, and -1 for the reverse."""
    source, target = (
        Counter(word for entry in regular for line in entry.blocks[side] for word in _words(text, line))
        for side in (0, 1)
    )
    return {word: (source[word] > 4 * target[word]) - (target[word] > 4 * source[word]) for word in source | target}


def _side_by_words(words: list[str], leaning: dict[str, int]) -> Side | None:
    vote = sum(leaning.get(word, 0) for word in words)
    return "source" if vote > 1 else "target" if vote < -1 else None


def _one_language(text: str, lines: list[_Line], side: Side) -> list[Segment]:
    """A segment for each leading verse number, with the unnumbered lines after it; or else one for each line."""
    numbers = [_LEADING_NUMBER.match(text, line.start, line.end) for line in lines]
    values = [int(re.findall(r"\d+", number[1].split("-")[0])[-1]) for number in numbers if number]
    counting = sum(0 < later - earlier <= 2 or later <= 1 for earlier, later in pairwise([0, *values]))
    if not values or (len(values) < len(lines) and (4 * counting < len(lines) or 2 * counting < len(values))):
        return [Segment(line.start, line.end, side, f"{LINE}{line.number}") for line in lines]
    found: list[Segment] = []
    for line, number in zip(lines, numbers, strict=True):
        if number:
            found.append(Segment(number.end(), line.end, side, _reference(number[1])))
        elif found:
            last = found[-1]
            found[-1] = last._replace(start=last.start if last.start < last.end else line.start, end=line.end)
    return [segment for segment in found if segment.start < segment.end]
