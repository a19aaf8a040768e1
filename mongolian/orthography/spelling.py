"""One key for all the ways in which a word is typed."""

import re
import unicodedata

from mongolian.orthography.scripts import CYRILLIC, SELECTORS, from_latin
from mongolian.orthography.shapes import WORD, read_shape

_JOINERS = "\u180a\u200c\u200d\u00ad"
#: Characters inside a word that change at most how it is drawn.
INVISIBLE = SELECTORS + _JOINERS
#: The vowels that a key in traditional script can hold.
VOWELS = from_latin("aeivu")
_JOINER = re.compile(f"[{_JOINERS}]")

# Latin letters that pass for Cyrillic ones, and those that old Mongolian keyboards typed for ө and ү.
_HOMOGLYPHS = dict(zip("aceopxyєїѳ", "асеорхуөүө", strict=True))
_HOMOGLYPH = re.compile("[aceopxyєїѳ](?:(?=[\u0400-\u04ff])|(?<=[\u0400-\u04ff].))")
_PLAIN = re.compile("[а-яёөү]*|[ -~]*")


def fold(text: str) -> str:
    """The text in lower case and without invisible characters, with each traditional word read from its shape.

    Words are folded independently. A key in traditional script is no spelling, so it must not be folded again.
    """
    text = text.lower()
    if _PLAIN.fullmatch(text):
        return text
    if WORD.fullmatch(text):
        return read_shape(text)
    text = WORD.sub(lambda word: read_shape(word[0]), _JOINER.sub("", text))
    if CYRILLIC.search(text):
        text = _HOMOGLYPH.sub(lambda match: _HOMOGLYPHS[match[0]], unicodedata.normalize("NFC", text))
    return text


def keys(latin: str) -> list[str]:
    """The keys of words given in the paper's Latin spelling, which is how this package's source names them."""
    return fold(from_latin(latin)).split()


def ending_keys(latin: str) -> list[str]:
    """How endings in the Latin spelling read at the end of a word, where letters have other shapes."""
    stems = {ending: "bal" if ending[0] in "aeiwvou" else "bala" for ending in latin.split()}
    return [keys(stem + ending)[0][len(stem) :] for ending, stem in stems.items()]
