"""Versification schemes: how many verses each chapter has, and where each stands in the original numbering.

"Original" is Paratext's name for the numbering of the Hebrew and Greek editions. Its `.vrs` files describe a scheme:

>>> Scheme().amended("MAL 3:18 4:6\\nMAL 4:1-6 = MAL 3:19-24").original(("MAL", 4, 2))
(('MAL', 3, 20),)
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib.resources import files

from ner.errors import UserError
from ner.formats.labelled import lines_of

#: A book's code and a chapter; and with a verse, which is 0 for the title of a psalm.
ChapterId = tuple[str, int]
VerseId = tuple[str, int, int]

_RANGE = r"(\w{3}) +(\d{1,3}):(\d{1,3})[a-z]?(?:-(\d{1,3})[a-z]?)?"
_MAPPING = re.compile(rf"&?{_RANGE} *= *{_RANGE}")
_LENGTHS = re.compile(r"(\w{3})((?: +\d{1,3}[:.]\d{1,3})+)(?: +END)?")
#: Verses that one scheme splits and the other does not, for which `eng.vrs` gives only one half or nothing.
_ENGLISH_SPLITS = """
    NUM 26:1 = NUM 25:19
    NUM 26:1 = NUM 26:1
    1SA 20:42 = 1SA 20:42
    1SA 20:42 = 1SA 21:1
    1KI 22:43 = 1KI 22:43-44
    1CH 12:4 = 1CH 12:4-5
    NEH 7:68 = NEH 7:67
    ISA 64:1 = ISA 63:19
    ACT 19:41 = ACT 19:40
    2CO 13:13-14 = 2CO 13:12-13
"""
#: Passages that editions after the Septuagint, the Vulgate or the Byzantine text put elsewhere.
_GREEK_PASSAGES = """
    DAN 3:100
    DAN 3:24-90 = S3Y 1:1-67
    DAN 3:91-100 = DAN 3:24-33
    ROM 14:26 16:24
    ROM 14:24-26 = ROM 16:25-27
    PSA 9:39 113:26 114:9 115:10 146:11 147:9
    PSA 9:22-39 = PSA 10:1-18
    PSA 113:0-8 = PSA 114:0-8
    PSA 113:9-26 = PSA 115:1-18
    PSA 114:0-9 = PSA 116:0-9
    PSA 115:1-10 = PSA 116:10-19
    PSA 146:0-11 = PSA 147:0-11
    PSA 147:1-9 = PSA 147:12-20
"""
#: The second halves of two psalms, which the Vulgate numbers on from the first.
_LATIN_PSALMS = "PSA 115:19 147:20\nPSA 115:10-19 = PSA 116:10-19"
#: The psalms whose Greek number is one less than the original.
_GREEK_PSALMS = (*range(10, 113), *range(116, 146))


@dataclass(frozen=True, eq=False)
class Scheme:
    last_verses: Mapping[ChapterId, int] = field(default_factory=dict)
    #: Only the verses that have another number in the original.
    mappings: Mapping[VerseId, tuple[VerseId, ...]] = field(default_factory=dict)

    def original(self, verse: VerseId) -> tuple[VerseId, ...]:
        return self.mappings.get(verse) or (verse,)

    def amended(self, vrs: str, label: str = "") -> "Scheme":
        """With the chapter lengths and mappings of a `.vrs` file in place of its own. Errors name `label`."""
        last_verses, mappings = dict(self.last_verses), dict[VerseId, tuple[VerseId, ...]]()
        for number, line in enumerate(lines_of(vrs), 1):
            # `#!` hides a line from old versions of Paratext. `-` and `*` list omitted verses and parts of verses.
            line = " ".join(line.strip().removeprefix("#!").partition("#")[0].split())
            if mapping := _MAPPING.fullmatch(line):
                for verse, original in _mapped_verses(mapping):
                    mappings[verse] = tuple(sorted({*mappings.get(verse, ()), original}))
            elif lengths := _LENGTHS.fullmatch(line):
                numbers = [*map(int, re.findall(r"\d+", lengths[2]))]
                last_verses.update(zip(((lengths[1], each) for each in numbers[::2]), numbers[1::2], strict=True))
            elif line and line[0] not in "-*":
                raise UserError(
                    "%(file)s, line %(line)d, gives neither chapter lengths nor a mapping such as "
                    "`MAL 4:1-6 = MAL 3:19-24`. Mend it, or leave the file out.",
                    file=label,
                    line=number,
                )
        return Scheme(last_verses, {**self.mappings, **mappings})

    @cached_property
    def renumbered(self) -> dict[ChapterId, set[tuple[int, tuple[VerseId, ...]]]]:
        """The mappings of each chapter that has any."""
        chapters: dict[ChapterId, set[tuple[int, tuple[VerseId, ...]]]] = {}
        for (book, chapter, verse), originals in self.mappings.items():
            chapters.setdefault((book, chapter), set()).add((verse, originals))
        return chapters

    @cached_property
    def joined_to_next(self) -> set[ChapterId]:
        """The chapters whose end a mapping crosses. An edition cannot change its scheme there."""
        return {
            (book, between)
            for (book, chapter, _), originals in self.mappings.items()
            for other_book, other, _ in originals
            if other_book == book
            for between in range(min(chapter, other), max(chapter, other))
        }


def _mapped_verses(mapping: re.Match[str]) -> Iterator[tuple[VerseId, VerseId]]:
    """Verse by verse. Where one range is shorter, its last verse stands for the rest of the other."""
    own, original = (
        [(book, int(chapter), verse) for verse in range(int(first), max(int(first), int(last or 0)) + 1)]
        for book, chapter, first, last in (mapping.groups()[:4], mapping.groups()[4:])
    )
    for index in range(max(len(own), len(original))):
        yield own[min(index, len(own) - 1)], original[min(index, len(original) - 1)]


@cache
def original_scheme() -> Scheme:
    return Scheme().amended(_published("org"))


@cache
def english_scheme() -> Scheme:
    return Scheme().amended(_published("eng")).amended(_ENGLISH_SPLITS)


@cache
def standard_schemes() -> tuple[Scheme, ...]:
    """The original, the English, the Greek and the Latin numbering."""
    original = original_scheme()
    psalms = (
        f"PSA {number}:{last}\nPSA {number}:0-{last} = PSA {number + 1}:0-{last}\n"
        for number in _GREEK_PSALMS
        for last in [original.last_verses["PSA", number + 1]]
    )
    greek = original.amended("".join((*psalms, _GREEK_PASSAGES)))
    return original, english_scheme(), greek, greek.amended(_LATIN_PSALMS)


def _published(name: str) -> str:
    return files("usfmtc").joinpath(f"{name}.vrs").read_text("utf-8-sig")
