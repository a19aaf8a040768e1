"""The suffixes that traditional script writes apart from their stem, and tokens with these split off."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby

import regex

from mongolian.lexicons.pos import dictionary
from mongolian.lexicons.starter import sections_by_key
from mongolian.orthography.scripts import NNBSP, SELECTORS, TRADITIONAL, VOWEL_SEPARATOR, from_latin, to_native_script
from mongolian.orthography.spelling import INVISIBLE, fold, keys
from ner.spans import Bounds

_BY_CASE = {
    "genitive": "yin in vn un v u",
    "accusative": "yi i",
    "dative": "dv du dvr dur",
    "ablative": "aqa eqe",
    "instrumental": "bar ber iyar iyer",
    "comitative": "tai tei lvg_a luge",
    "reflexive": "ban ben iyan iyen yvgan yugen dagan degen aqagan eqegen taigan teigen dvni duni",
    "plural": "vd ud nvd nud nvgvd nugud nar",
    "attributive": "hi hin dahi dehi yinhi yinhin",
}
#: The case of each suffix, by its key.
CASES = {key: case for case, suffixes in _BY_CASE.items() for key in keys(suffixes)}
# "Without" is joined or not as the typist likes, and ends names such as Nergüi, so it counts as a word.
_PRIVATIVE, _YEAR, _N = keys("ugei wn n")
#: Suffixes that are also syllables of Chinese and Korean names.
_NAME_ENDS = keys("vn i in yi yin tai dv du ban ben")

# U+180E before a or e is part of the word, unless these start aqa or eqe. Before other letters it joins a suffix.
_SUFFIX_START = rf"[{INVISIBLE}]*+(?:[\u1820\u1821][{INVISIBLE}]*+\u1834|[\u1822-\u1842])"
_TOKEN = regex.compile(
    rf"\w[\w\u00ad]*(?:{VOWEL_SEPARATOR}(?!{_SUFFIX_START})[\w\u00ad]*)*|[^\w\s\ufeff\u200b{VOWEL_SEPARATOR}]"
)
_JOINING_SEPARATOR = re.compile(f"{VOWEL_SEPARATOR}(?={_SUFFIX_START})")
_TYPED = {
    from_latin(key): from_latin(typed)
    for key, typed in {"v": "[wv]", "u": "[ou]", "d": "[td]", "i": "(?:y?i){1,2}"}.items()
}


def _spellings(suffixes: Iterable[str]) -> str:
    """A pattern for every way to type these keys, as a tree, so that most words fail at their first letters."""
    branches = (
        letter and f"{_TYPED.get(letter, letter)}[{SELECTORS}{VOWEL_SEPARATOR}]*+{_spellings(key[1:] for key in group)}"
        for letter, group in groupby(sorted(suffixes), lambda key: key[:1])
    )
    return f"(?:{'|'.join(branches)})"


# A letter before a full stop is an initial.
_SPACED = re.compile(rf"[ \u00a0](?=({_spellings(CASES)})(?!\w)(?<! .(?=\.)))")


def tokenise(text: str) -> list[Bounds]:
    """Words, suffixes and punctuation, in any of the three spellings."""
    return [match.span() for match in _TOKEN.finditer(to_native_script(text))]


def join_suffixes(text: str) -> str:
    """Native text of the same length, in which U+202F stands for each U+180E or plain space before a suffix."""

    def join(space: re.Match[str]) -> str:
        start = space.start()
        stem = text[text.rfind(" ", max(start - 80, 0), start) + 1 : start][-80:]
        return NNBSP if _is_suffix_of(stem, space[1]) else space[0]

    if not TRADITIONAL.search(text):
        return text
    text = _JOINING_SEPARATOR.sub(NNBSP, text)
    return _SPACED.sub(join, text)


@lru_cache(2**16)
def _is_suffix_of(before: str, word: str) -> bool:
    """Whether a word after a plain space is a suffix.

    It is not where both could be syllables of a name such as Kim Jong Un, nor where it is the word for "year".
    """
    stem, key = fold(before.rpartition(NNBSP)[2]), fold(word)
    if not stem or key not in CASES or (key == _YEAR and (stem.isdigit() or stem.endswith(_N))):
        return False
    return (
        key not in _NAME_ENDS
        or stem in CASES
        or stem not in sections_by_key("chinese")
        or dictionary().get(stem) == "R"
    )


def split(text: str) -> list[tuple[int, int, bool]]:
    """The bounds of each token of text with joined suffixes, and whether it is a suffix."""
    tokens, end = [], 0
    for token in _TOKEN.finditer(text):
        start = token.start()
        joined = start > end and text[start - 1] == NNBSP and TRADITIONAL.search(token[0])
        end = token.end()
        tokens.append((start, end, bool(joined) and fold(token[0]) != _PRIVATIVE))
    return tokens


def stem_end(name: str) -> int:
    """Where a name in native text ends once its trailing suffixes are left out."""
    return max((end for _, end, suffix in split(join_suffixes(name)) if not suffix), default=0)
