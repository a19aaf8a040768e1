"""One key for all the ways in which a word is typed."""

import re
import unicodedata

from mongolian.scripts import CYRILLIC, SELECTORS, VOWEL_SEPARATOR, from_latin

_INVISIBLE = SELECTORS + VOWEL_SEPARATOR + "\u180a\u200c\u200d\u00ad"
# Each of the first letters is drawn like the second, or is another way to write the same sound.
_ALIKE = {"w": "v", "o": "u", "t": "d", "E": "e", "K": "k", "N": "ng"}
_TRADITIONAL = str.maketrans(
    {from_latin(one): from_latin(other) for one, other in _ALIKE.items()} | dict.fromkeys(_INVISIBLE)
)
_I, _Y, _SI, _SHI = map(from_latin, ("i", "y", "si", "xi"))
#: The vowels that a key can hold.
VOWELS = from_latin("aeivu")
_DIPHTHONG = re.compile(f"(?<=[{VOWELS}])(?:{_Y}?{_I})+")

# Latin letters that pass for Cyrillic ones, and the Ukrainian letters that old Mongolian keyboards typed for ө and ү.
_CYRILLIC = str.maketrans("aceopxyєїѳ", "асеорхүөүө")


def fold(word: str) -> str:
    """The word in lower case, without invisible characters, and with one letter for each group that looks alike."""
    if word.isascii():
        return word.lower()
    key = word.translate(_TRADITIONAL)
    if CYRILLIC.search(key):
        return unicodedata.normalize("NFC", key).lower().translate(_CYRILLIC)
    return _DIPHTHONG.sub(_I, key).replace(_SHI, _SI).lower() or word


def keys(latin: str) -> list[str]:
    """The keys of words given in the paper's Latin spelling, which is how this package's source names them."""
    return [fold(word) for word in from_latin(latin).split()]
