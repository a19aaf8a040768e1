"""The suffixes that traditional script writes apart from their stem, and tokens with these split off."""

import regex

from mongolian.scripts import NNBSP, SELECTORS, TRADITIONAL, VOWEL_SEPARATOR, from_latin, native
from mongolian.spelling import fold, keys
from ner.spans import Bounds

_BY_CASE = {
    "genitive": "yin vn un v u",
    "accusative": "yi i",
    "dative": "dv du dvr dur",
    "ablative": "aqa eqe",
    "instrumental": "bar ber iyar iyer",
    "comitative": "tai tei lvg_a luge",
    "directive": "vrvgv",
    "reflexive": "ban ben iyan iyen yvgan yugen dagan degen aqagan eqegen taigan teigen dvni duni",
    "plural": "vd ud nvgvd nugud nar ner",
    "attributive": "hi hin dahi dehi yinhi yinhin",
}
#: The case of each suffix, by its key.
CASES = {key: case for case, suffixes in _BY_CASE.items() for key in keys(suffixes)}
#: "Without". It is joined or not as the typist likes, and ends names such as Nergüi, so it counts as a word.
_PRIVATIVE = fold(from_latin("ugei"))

_JOINERS = NNBSP + VOWEL_SEPARATOR
_MARKS = SELECTORS + "\u200c\u200d"
# U+180E before a lone final a or e is part of the word. Anywhere else it joins a suffix, as U+202F does.
_FINAL_VOWEL = rf"{VOWEL_SEPARATOR}[{_MARKS}\u180a]*[\u1820\u1821][{_MARKS}]*(?!\w)"
TOKEN = regex.compile(rf"\w[\w\u00ad]*(?:{_FINAL_VOWEL})?|[^\w\s\ufeff\u200b{VOWEL_SEPARATOR}]")
_ONE_SYLLABLE = regex.compile("[^{0}]*[{0}]+(?:{1}{2}?)?".format(*map(from_latin, ("aeivu", "n", "g"))))


def tokenise(text: str) -> list[Bounds]:
    """Words, suffixes and punctuation, in any of the three spellings."""
    return [match.span() for match in TOKEN.finditer(native(text))]


def is_suffix(text: str, before: Bounds, token: Bounds) -> bool:
    """Whether a token of native text is a suffix of the token before it.

    A joiner says so. After a plain space only a known suffix is one, and not where both could be syllables of a name
    such as Kim Jong Un, or where it could be the word for "year".
    """
    gap, key = text[before[1] : token[0]], fold(text[slice(*token)])
    if not gap or key == _PRIVATIVE or not TRADITIONAL.match(key):
        return False
    if any(joiner in gap for joiner in _JOINERS):
        return True
    stem = fold(text[slice(*before)])
    if key not in CASES or gap.strip(" \u00a0") or (stem.isdigit() and key in keys("wn")):
        return False
    return stem in CASES or not (_ONE_SYLLABLE.fullmatch(stem) and _ONE_SYLLABLE.fullmatch(key))


def stem_end(name: str) -> int:
    """Where a name in native text ends once its trailing suffixes are left out."""
    tokens = [match.span() for match in TOKEN.finditer(name)]
    while len(tokens) > 1 and is_suffix(name, *tokens[-2:]):
        tokens.pop()
    return tokens[-1][1] if tokens else 0
