"""A word in traditional script, read back from its glyphs, so that all spellings that look the same read the same.

`mongol_norm` gives the written units of Unicode's UTN 57. The reading is what a reader who knew no words would make of
them. It has `a` for every tooth that is a vowel, except an initial `e`; `v` for o and u, and `u` for ö and ü in the
first syllable; `d` for t; `h` for q and γ before a vowel, and `g` for the others. Where glyphs allow two readings, as
with *ada* and *ende*, it always takes the same one.

Here, capitals are units that are not read yet, and small letters are those of the paper's Latin spelling.
"""

import re
from functools import cache, lru_cache

from mongol_norm import MongolianShaper

from mongolian.orthography.scripts import LETTERS, SELECTORS, VOWEL_SEPARATOR, from_latin

_SHAPER = MongolianShaper("MNG")
#: Changes whenever a word may get another reading. Models are stored with it.
VERSION = f"shapes 1, {_SHAPER.canonical_version}"

#: What can be read: letters, with their selectors and U+180E.
WORD = re.compile(f"[{LETTERS}][{LETTERS}{SELECTORS}{VOWEL_SEPARATOR}]*")
_MAY_DRAW_W = re.compile(from_latin("[EW]"))

# Inside a word, this selector gives a vowel the tooth that it has at the start of one. Most typists leave it out.
_CROWN = re.compile(f"(?<=[^\u202f][\u1820-\u1824])\u180b(?=[{LETTERS}])")

_NAMED = "Aa A U O Ue O Dd OA Hx h Gx g B2 b K2 k T d Sh x Ch q Zr j Rh r Hr h Cr q Mvs _"
_UNITS = {unit: unit if unit in "AIOW" else unit.lower() for unit in "ABCDFGHIJKLMNOPRSWYZ"}
_UNITS |= zip(_NAMED.split()[::2], _NAMED.split()[1::2], strict=True)
_TO_SCRIPT = str.maketrans({letter: from_latin(letter) for letter in "abcdefghijklmnpqrsuvxyz"})

_START = re.compile("AA|A[Iy]I|A[OIW]?|[IW]")
_STARTS = {"AA": "a", "AII": "ei", "AyI": "ei", "AO": "O", "AI": "i", "AW": "e", "A": "e", "I": "j", "W": "w"}
# One unit draws both ē and w, and typists also put e for the first and o for the second.
_LOAN_VOWEL = re.compile("(?<=[^aeiAIO])W(?!AA)")
_FRONT_ROUND = re.compile("^([^aeiAIO]*)OI(?=[^I])")
_LATER_ROUND = re.compile("OI(?=[^I])")
_DIPHTHONG = re.compile("(?<=[aeiuAIO])(?:y?I)+")
_CLOSING_D = re.compile("(?<=[aeiuv])vA(?![Aiv])")
_TEETH = re.compile("(?:(?<=([aeiuv]))|)(A+)(vA(?![Aiv]))?(?=([ivg]|$)|)")


def has_loan_glyph(word: str) -> bool:
    """Whether it is drawn with the unit of ē and w, which its reading does not show."""
    return _MAY_DRAW_W.search(word) is not None and any("W" in _SHAPER.shape(part) for part in WORD.findall(word))


@lru_cache(2**17)
def read_shape(word: str) -> str:
    """The reading, in traditional letters. The word may hold only letters, selectors, U+180E and U+202F."""
    units = "".join([_UNITS.get(unit, "") for unit in _SHAPER.shape(_CROWN.sub("", word))]).lstrip("_")
    if start := _START.match(units):
        units = _STARTS[start[0]] + units[start.end() :]
    # The two dots of γ are often left out.
    units = units.replace("nn", "AA").replace("xI", "sI")
    if "_" in units:
        units = units.replace("A_", "n").replace("I_", "y").replace("h_", "AA").replace("_", "")
    if "W" in units or "w" in units:
        units = _LOAN_VOWEL.sub("A", units).replace("W", "O").replace("w", "O")
    if "OI" in units:
        units = _LATER_ROUND.sub("O", _FRONT_ROUND.sub(r"\1u", units))
    units = _CLOSING_D.sub("d", _DIPHTHONG.sub("i", units).replace("I", "i").replace("O", "v"))
    units = _TEETH.sub(_read_teeth, units)
    return (units[:-1] + "g" if units[-1:] == "h" else units).translate(_TO_SCRIPT)


def _read_teeth(run: re.Match[str]) -> str:
    return _teeth(*run.groups())


@cache
def _teeth(vowel_before: str | None, teeth: str, closing: str | None, after: str | None) -> str:
    """One tooth is a vowel, or n after one. Two are q or γ. A final `on` and a final `d` are both `closing`."""
    count, first, last = len(teeth), "", ""
    if closing and count % 3 == (0 if vowel_before else 1):
        last = "d"
    elif count > 1 and (closing or after in ("i", "v")):
        count, last = count - 2, "hvn" if closing else "h"
    elif closing:
        last = "d"
    elif count == 3 and not vowel_before and after == "":
        return "ha"
    if count and not vowel_before:
        count, first = count - 1, "a"
    rest = ("", "n", "an" if not last and after in ("g", "") else "g")[count % 3]
    return first + "ha" * (count // 3) + rest + last
