"""One key for all the ways in which a word is typed."""

import re
import unicodedata

from mongolian.orthography.scripts import CYRILLIC, SELECTORS, VOWEL_SEPARATOR, from_latin

#: Characters inside a word that change at most how it is drawn.
INVISIBLE = SELECTORS + "\u180a\u200c\u200d\u00ad"
# Each of the first letters is drawn like the second, or is another way to write the same sound.
_ALIKE = {"w": "v", "o": "u", "t": "d", "E": "e", "K": "k", "N": "ng", "xi": "si"}
_REPLACEMENTS = (
    *((mark, "") for mark in INVISIBLE + VOWEL_SEPARATOR),
    *((from_latin(one), from_latin(other)) for one, other in _ALIKE.items()),
)
#: The vowels that a key in traditional script can hold.
VOWELS = from_latin("aeivu")
_I, _Y = from_latin("i"), from_latin("y")
_DIPHTHONG = re.compile(f"(?<=[{VOWELS}])(?:{_Y}?{_I})+")

# Latin letters that pass for Cyrillic ones, and those that old Mongolian keyboards typed for ө and ү.
_HOMOGLYPHS = dict(zip("aceopxyєїѳ", "асеорхуөүө", strict=True))
_HOMOGLYPH = re.compile("[aceopxyєїѳ](?:(?=[\u0400-\u04ff])|(?<=[\u0400-\u04ff].))")
_PLAIN = re.compile("[а-яёөү]*|[ -~]*")


def fold(text: str) -> str:
    """The text in lower case, without invisible characters, and with one letter for each group that looks alike.

    Words are folded independently, and a long text is far quicker than its words one by one.
    """
    text = text.lower()
    if _PLAIN.fullmatch(text):
        return text
    for old, new in _REPLACEMENTS:
        if old in text:
            text = text.replace(old, new)
    if CYRILLIC.search(text):
        text = _HOMOGLYPH.sub(lambda match: _HOMOGLYPHS[match[0]], unicodedata.normalize("NFC", text))
    return _DIPHTHONG.sub(_I, text)


def keys(latin: str) -> list[str]:
    """The keys of words given in the paper's Latin spelling, which is how this package's source names them."""
    return fold(from_latin(latin)).split()
