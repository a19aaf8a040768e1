"""Menksoft's encoding as Unicode.

It has a private-use character for each glyph of each letter. A word gets the letters that were typed, with only those
variation selectors that Unicode needs to draw the same glyphs. Glyphs are named by the written units of UTN 57.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from mongol_norm import MongolianShaper

from mongolian.orthography.scripts import NNBSP, SELECTORS, VOWEL_SEPARATOR, from_latin
from ner.messages import Message
from ner.runtime.conversion import MENKSOFT, Conversion

CONVERTIBLE = Message(
    "This text is in Menksoft's private-use encoding, so it shows as boxes. The Problems page converts it to Unicode."
)
_SHAPER = MongolianShaper("MNG")
#: From U+E234 on, what is no letter. The four ornamented birgas become the plain one.
_SIGNS = (
    "\u1800\u1801\u1802\u1803\u1804\u1805\u1806\u1807\u1808\u1809\u180a\u1800\u1800\u1800\u1800\u00b7"
    "\u1810\u1811\u1812\u1813\u1814\u1815\u1816\u1817\u1818\u1819"
    f"\u2048\u2049!?;()\u3008\u3009\u3014\u3015\u300a\u300b\u300e\u300f\uff0c\u00d7\u203b\u2013\u2014 {NNBSP}"
)
#: The glyphs that follow, in order: a letter in the paper's Latin spelling, and the units of each of its glyphs.
#: The chart has no U+E324 and U+E328, which stand among the glyphs of r and are read as r.
_CHART = """
    a A+A A A+A A A Aa Mvs+Aa Aa A A A+A A
    e A A A+A A Mvs+Aa Aa A A A
    i A+I A+I I I A+I I I I I+I I
    w A+O A+O U O O A+O O O
    v A+O A+O U O O A+O O O
    o A+Ue A+U A+O+I U Ue Ue O O A+O+I O+I O+I O O
    u A+Ue A+U A+O+I U Ue Ue O O A+O+I O+I O+I O O
    E A+W A+W W W
    n N A N A A N N A N A
    N A+G A+G A+G A+G
    n N A
    b B B B B2 B B B
    p P P P P P P
    h H Hx G Gx H Hx G Gx H Hx H Hx G Gx H G Gx G Gx
    g Hx H G Hx H G H G Hx Hx G Hx G H G G
    m M M M M M M
    l L L L L L L
    s S S S Sz S S
    x Sh Sh Sh Sh Sh
    t T T T D T T
    d T T D Dd D D Dd
    q Ch Ch Ch
    j I I I J I J
    y Y I Y I
    r R R R R R R R
    W W W U W
    f F F F F F F
    k K2 K2 K2 K2 K2 K2
    K K K K K K K
    c C C C
    z Z Z Z
    H A+Hr Hr Hr
    R Rh Rh Rh
    L L+Hr L+Hr L+Hr
    Z Zr
    C Cr
"""
#: No word is longer. A longer run of letters is cut, so that the work on it stays small.
_LONGEST_WORD = 64
#: Beside a glyph these did nothing, but beside a letter they would change its shape.
_IDLE = SELECTORS + "\u200d"
_PIECE = re.compile(
    f"((?:(?<=\\S) |\ue263)?)(\u200d?[\ue264-\ue34f][\ue264-\ue34f{_IDLE}]{{,{_LONGEST_WORD}}})|[\ue234-\ue263]"
)
#: A tail is the separate a or e, with or without its gap, unless it follows one of the letters that are bowed.
_TAIL, _SEPARATE_A, _BOWED = "\ue269", "\ue26a", {"B", "P", "F", "G", "Gx", "K", "K2"}
_TOOTH, _VOWELS = "\ue271", from_latin("aeiwvouE")
_SPELT_LETTER = re.compile(f"{VOWEL_SEPARATOR}?.[{SELECTORS}]?")


class _Glyph(NamedTuple):
    letter: str
    units: list[str]


def _read_chart() -> Iterator[_Glyph]:
    for letter, *glyphs in map(str.split, _CHART.strip().splitlines()):
        for glyph in glyphs:
            yield _Glyph(VOWEL_SEPARATOR * glyph.startswith("Mvs") + from_latin(letter), glyph.split("+"))


_GLYPHS = {chr(code): glyph for code, glyph in zip(range(0xE264, 0xE350), _read_chart(), strict=True)}


def convert(text: str) -> Conversion | None:
    """The text in Unicode, or None if it has none of Menksoft's characters.

    All others stay, but for a suffix's space, and selectors and joiners among the glyphs.
    """
    if not MENKSOFT.search(text):
        return None
    pieces = list(text)
    for match in _PIECE.finditer(text):
        space, word = match.groups()
        if word:
            spelt = iter(_spell(space, "".join(filter(_GLYPHS.__contains__, word))))
            pieces[match.start() : match.end()] = ["" if each in _IDLE else next(spelt) for each in match[0]]
        else:
            pieces[match.start()] = _SIGNS[ord(match[0]) - 0xE234]
    return Conversion.of(pieces)


def written_units(word: str) -> list[str]:
    """What the glyphs of a word draw, by the code chart."""
    return [unit for each in word if each in _GLYPHS for unit in _GLYPHS[each].units]


def to_unicode(text: str) -> str:
    return conversion.text if (conversion := convert(text)) else text


@lru_cache(2**16)
def _spell(space: str, word: str) -> Sequence[str]:
    """What each character becomes. U+202F replaces a plain space where only that gives the word its shape."""
    glyphs = [_GLYPHS[each] for each in word]
    if word[-1] == _TAIL and len(word) > 1 and glyphs[-2].units[-1] not in _BOWED:
        glyphs[-1] = _GLYPHS[_SEPARATE_A]
    if word[0] == _TOOTH and len(word) > 1 and glyphs[1].letter in _VOWELS:
        # Typed by look: an e for the tooth that the vowel after it has at the start of a word.
        glyphs[:2] = _Glyph("", []), _Glyph(glyphs[1].letter, ["A", *glyphs[1].units])
    letters = [glyph.letter for glyph in glyphs]
    joiners = {"": [""], " ": [" ", NNBSP]}.get(space, [NNBSP])
    try:
        exact = _SHAPER.normalize_written_units([unit for glyph in glyphs for unit in glyph.units])
    except ValueError:  # Unicode cannot draw these glyphs in this order.
        return joiners[: len(space)] + _with_selectors(joiners[0], glyphs)
    shape = _SHAPER.shape(exact)
    for joiner in joiners:
        if _draws(joiner, letters, shape):
            return [joiner] * len(space) + letters
    joiner = joiners[0]
    letters = _with_selectors(joiner, glyphs)
    if not _draws(joiner, letters, shape):
        spelt, count = _SPELT_LETTER.findall(exact), len(word)
        letters = ["".join(spelt[i * len(spelt) // count : (i + 1) * len(spelt) // count]) for i in range(count)]
    return [joiner] * len(space) + letters


def _draws(joiner: str, letters: Sequence[str], shape: list[str]) -> bool:
    return bool(_SHAPER.shape(joiner.strip(" ") + "".join(letters))[joiner == NNBSP :] == shape)


def _with_selectors(joiner: str, glyphs: Sequence[_Glyph]) -> list[str]:
    """The letters, each with the selector, if there is one, that makes it draw its glyph."""
    letters = [glyph.letter for glyph in glyphs]
    for place, (letter, units) in enumerate(glyphs):
        for selector in ("", *SELECTORS, "") if len(letter) == 1 else ():
            letters[place] = letter + selector
            drawn = _SHAPER.shape_detailed(joiner.strip(" ") + "".join(letters))
            if [each for each in drawn if each["alias"] != "mvs"][sum(map(bool, letters[:place]))]["written"] == units:
                break
    return letters
