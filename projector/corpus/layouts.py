"""The two layouts of parallel text: cutting a document into the sides of its verses, and writing verses out."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

from ner.messages import Message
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


class _NumberedVerse(NamedTuple):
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
    lines, numbered, parts = _parse(name, text)
    if numbered:
        return _interleaved_segments(numbered, parts)
    return _monolingual_segments(
        text, lines, "source" if stem_and_language(name)[1] == source_language.lower() else "target"
    )


def flaws(name: str, text: str, source_language: str) -> list[Flaw]:
    """The gaps that show in one document: verses that lack a side, and text in neither layout."""
    lines, numbered, all_parts = _parse(name, text)
    if lines and not numbered and not stem_and_language(name)[1]:
        message = Message(
            "The text has no verse numbers, so nothing can be projected onto it. "
            "Number its verses, or name it NAME.LANGUAGE.txt and put NAME.%(language)s.txt beside it.",
            language=source_language,
        )
        return [Flaw(lines[0].start, message)]
    if len(numbered) > 1 and all([side for side, _ in parts] == ["target"] for parts in all_parts):
        message = Message(
            "No verse here has a source text, so names are suggested only from what other verses have taught."
        )
        return [Flaw(numbered[0].line.start, message)]
    found = []
    for verse, parts in zip(numbered, all_parts, strict=True):
        sides = tuple(side for side, _ in parts)
        # A source that waits for its translation to be found stands under a heading's number.
        if sides != ("source", "target") and (verse.reference, sides) != (HEADING, ("source",)):
            found.append(Flaw(verse.line.start, _describe_gap(verse.reference, sides)))
    return found


def _describe_gap(reference: str, sides: tuple[Side, ...]) -> Message:
    verse = Message("A heading") if reference == HEADING else Message("Verse %(number)s", number=reference)
    match sides:
        case ():
            return Message("%(verse)s is empty. Add its text, or remove its number.", verse=verse)
        case ("source",):
            return Message(
                "%(verse)s has no translation. If it sits under another number, move it here, after a blank line.",
                verse=verse,
            )
        case ("target",):
            return Message(
                "%(verse)s has no source text, so nothing can be projected onto it. "
                "Give it one under Verse pairs, or add it on the line after the number.",
                verse=verse,
            )
    return Message(
        "%(verse)s seems to hold text of another verse. "
        "Leave its source, a blank line and its translation under the number.",
        verse=verse,
    )


def is_number_line(line: str) -> bool:
    """Whether the interleaved layout takes this line for a verse's number."""
    return _NUMBER_LINE.fullmatch(line.strip()) is not None


def title(name: str, text: str) -> str:
    """What stands before the first verse of an interleaved document."""
    numbered = _parse(name, text)[1]
    return text[: numbered[0].line.start].rstrip() if numbered else ""


def line_numbers(text: str) -> list[int]:
    """The numbers of the lines that are not blank."""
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
def _parse(name: str, text: str) -> tuple[list[_Line], list[_NumberedVerse], list[_Parts]]:
    """Cached, because a document's segments and flaws are asked for one after the other."""
    lines = list(_lines(text))
    numbered = _numbered_verses(name, text, lines)
    return lines, numbered, list(_parts(text, numbered))


def _lines(text: str) -> Iterator[_Line]:
    """The lines that are not blank, without the space at their ends."""
    offset = 0
    for number, line in enumerate(text.splitlines(keepends=True), 1):
        if content := _CONTENT.search(line):
            yield _Line(offset + content.start(), offset + content.end(), number)
        offset += len(line)


def _numbered_verses(name: str, text: str, lines: list[_Line]) -> list[_NumberedVerse]:
    """The numbered verses of an interleaved document, and none for a document in one language."""
    numbered: list[_NumberedVerse] = []
    for line in lines:
        if number := _NUMBER_LINE.fullmatch(text, line.start, line.end):
            numbered.append(_NumberedVerse(_reference(number[1]), line, []))
        elif numbered:
            blocks = numbered[-1].blocks
            if not blocks or blocks[-1][-1].number + 1 < line.number:
                blocks.append([])
            blocks[-1].append(line)
    if stem_and_language(name)[1]:
        two_sided = sum(len(verse.blocks) == 2 for verse in numbered)
        return numbered if 2 * two_sided > len(numbered) else []
    return numbered


def _reference(number: str) -> str:
    return re.sub(r" ?[-–,] ?", "-", number)


def _interleaved_segments(numbered: list[_NumberedVerse], all_parts: list[_Parts]) -> list[Segment]:
    found: list[Segment] = []
    for verse, parts in zip(numbered, all_parts, strict=True):
        for index, (side, bounds) in enumerate(parts):
            # A translation that comes before this verse's source is that of the verse above, if it lacks one.
            misplaced = side == "target" and index == 0 and len(parts) > 1 and found and found[-1].side == "source"
            found.append(Segment(*bounds, side, found[-1].reference if misplaced else verse.reference))
    return found


def _parts(text: str, numbered: list[_NumberedVerse]) -> Iterator[_Parts]:
    """The parts of each verse that are in one language.

    Two blocks are the source and the translation. In any other verse a line goes to the side whose words it uses, as
    the regular verses show them, and by its place if they do not tell.
    """
    regular = [verse for verse in numbered if len(verse.blocks) == 2]
    word_sides: dict[str, int] = _word_sides(text, regular) if len(regular) < len(numbered) else {}
    usual_gap = min((verse.blocks[0][0].number - verse.line.number for verse in regular), default=1)
    for verse in numbered:
        if len(verse.blocks) == 2:
            source, target = verse.blocks
            yield [("source", (source[0].start, source[-1].end)), ("target", (target[0].start, target[-1].end))]
            continue
        sides: list[tuple[Side, _Line]] = []
        for index, block in enumerate(verse.blocks):
            lone_translation = len(verse.blocks) == 1 and block[0].number - verse.line.number > usual_gap
            side: Side = "target" if index or lone_translation else "source"
            for line in block:
                side = _side_by_words(_words(text, line), word_sides) or side
                sides.append((side, line))
        runs = ((side, [line for _, line in run]) for side, run in groupby(sides, key=lambda pair: pair[0]))
        yield [(side, (run[0].start, run[-1].end)) for side, run in runs]


def _words(text: str, line: _Line) -> list[str]:
    """Names are left out, since both languages may spell them alike."""
    return [word for word in text[line.start : line.end].split() if not word[0].isupper()]


def _word_sides(text: str, regular: list[_NumberedVerse]) -> dict[str, int]:
    """1 for each word that is far commoner in the source than in the translation, and -1 for the reverse."""
    source, target = (
        Counter(word for verse in regular for line in verse.blocks[side] for word in _words(text, line))
        for side in (0, 1)
    )
    return {word: (source[word] > 4 * target[word]) - (target[word] > 4 * source[word]) for word in source | target}


def _side_by_words(words: list[str], word_sides: dict[str, int]) -> Side | None:
    vote = sum(word_sides.get(word, 0) for word in words)
    return "source" if vote > 1 else "target" if vote < -1 else None


def _monolingual_segments(text: str, lines: list[_Line], side: Side) -> list[Segment]:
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
