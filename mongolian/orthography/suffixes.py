"""The suffixes that traditional script writes apart from their stem, and tokens with these split off."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import accumulate, compress, count

import regex

from mongolian.lexicons.chinese import SURNAME, syllable_keys
from mongolian.lexicons.pos import dictionary
from mongolian.lexicons.starter import starter_lexicon
from mongolian.orthography.scripts import (
    LETTERS,
    NNBSP,
    SELECTORS,
    TRADITIONAL,
    VOWEL_SEPARATOR,
    from_latin,
    to_native_script,
)
from mongolian.orthography.shapes import read_shape
from mongolian.orthography.spelling import INVISIBLE, VOWELS, fold, keys
from ner.spans import Bounds

_BY_CASE = {
    "genitive": "yin jin in vn un v u",
    "accusative": "yi ji i",
    "dative": "dv du dvr dur",
    "ablative": "aqa eqe",
    "instrumental": "bar ber iyar iyer",
    "comitative": "tai tei lvg_a luge",
    "reflexive": "ban ben iyan iyen yvgan yugen dagan degen aqagan eqegen taigan teigen dvni duni",
    "plural": "vd ud nvd nud nvgvd nugud nar",
    "attributive": "hi hin dahi dehi yinhi yinhin",
}
#: The case of each suffix by its key, and by the reading of the shape that it has after U+202F.
CASES, _JOINED_CASES = (
    {
        read_shape(joiner + suffix): case
        for case, suffixes in _BY_CASE.items()
        for suffix in from_latin(suffixes).split()
    }
    for joiner in ("", NNBSP)
)
# "Without" is joined or not as the typist likes, and ends names such as Nergüi, so it counts as a word.
_PRIVATIVE, _YEAR = keys("ugei wn")
_N = from_latin("n")
#: The keys of Chinese syllables that look like a suffix, but not like one that follows a vowel, or a consonant.
_NOT_AFTER_VOWEL, _NOT_AFTER_CONSONANT = keys("vn un v i ji jin"), keys("yi yin ji jin ban ben")
#: None of these follows another.
_FINAL_CASES = ("genitive", "accusative", "dative", "ablative", "instrumental")
_MOSTLY_SUFFIXES = CASES.keys() - keys("ji jin")
# After a final d, a selector tells ed, "goods", from un.
_SELECTOR = re.compile(f"(?<!\u1833)[{SELECTORS}]")
# U+180E before a, e or ē is part of the word, unless these start aqa or eqe. Before other letters it joins a suffix.
_SUFFIX_START = rf"[{INVISIBLE}]*+(?:[\u1820\u1821][{INVISIBLE}]*+\u1834|[\u1822-\u1826\u1828-\u1842])"
_INSIDE = r"[\w\u00ad\u180a]*"
_TOKEN = regex.compile(
    rf"\u180a*\w{_INSIDE}(?:{VOWEL_SEPARATOR}(?!{_SUFFIX_START}){_INSIDE})*|[^\w\s\ufeff\u200b{VOWEL_SEPARATOR}]"
)
_JOINING_SEPARATOR = re.compile(f"{VOWEL_SEPARATOR}(?={_SUFFIX_START})")
_SELECTED_SUFFIX = re.compile(rf"(?<=\s)[{LETTERS}]+[{SELECTORS}][{LETTERS}{SELECTORS}{VOWEL_SEPARATOR}]*")
_J_FOR_Y = re.compile(r"(?<!\S)\u1835(?=\u1822\u1828?(?!\w))")
# A letter before a full stop is an initial.
_FIRST_WORD = re.compile(rf"(?!.\.)[{LETTERS}{INVISIBLE}{VOWEL_SEPARATOR}]+(?![\w{INVISIBLE}{VOWEL_SEPARATOR}])")


def tokenise(text: str) -> list[Bounds]:
    """Words, suffixes and punctuation, in any of the three spellings."""
    return [match.span() for match in _TOKEN.finditer(to_native_script(text))]


def text_key(text: str) -> str:
    """The keys of a text's words, with one space between them and before each suffix."""
    spaced = _SELECTED_SUFFIX.sub(_without_selectors, _JOINING_SEPARATOR.sub(" ", to_native_script(text)))
    return " ".join(_J_FOR_Y.sub(from_latin("y"), fold(spaced)).split())


def _without_selectors(word: re.Match[str]) -> str:
    bare = _SELECTOR.sub("", word[0])
    return bare if fold(bare) in CASES else word[0]


def suffix_case(suffix: str, *, joined: bool) -> str:
    """The case of a suffix however it is typed, or "". After a space, selectors can give it its joined shape."""
    key, bare = fold(suffix), _SELECTOR.sub("", suffix)
    if key in CASES or not (joined or bare != suffix):
        return CASES.get(key, "")
    return CASES.get(fold(bare)) or _JOINED_CASES.get(key, "")


def join_suffixes(text: str, *, is_name: bool = False) -> str:
    """Native text of the same length, in which U+202F stands for each U+180E or plain space before a suffix.

    Whatever could be the syllable of a Chinese name is one, if a person has marked the text and so it `is_name`, or if
    its typist joins other suffixes.
    """
    if not TRADITIONAL.search(text):
        return text
    text = _JOINING_SEPARATOR.sub(NNBSP, text)
    chunks = text.replace("\u00a0", " ").split(" ")
    candidates = compress(count(), map(_leading_suffix, chunks))
    places = [place for place in candidates if _is_suffix(chunks, place, prefer_syllable=is_name or NNBSP in text)]
    if not places:
        return text
    letters, ends = list(text), list(accumulate(map(len, chunks)))
    for place in places:
        letters[ends[place - 1] + place - 1] = NNBSP
    return "".join(letters)


@lru_cache(2**17)
def _leading_suffix(chunk: str) -> str:
    """The key of the chunk's first word, if that looks like a suffix."""
    word = _FIRST_WORD.match(chunk)
    return fold(word[0]) if word and suffix_case(word[0], joined=False) else ""


def _is_suffix(chunks: Sequence[str], place: int, *, prefer_syllable: bool) -> bool:
    """Whether what looks like a suffix, after a plain space, is one. It may be "year", or part of a Chinese name."""
    if not place or not (stem := fold(chunks[place - 1][-80:].rpartition(NNBSP)[2])):
        return False
    key = _leading_suffix(chunks[place])
    following = fold(NNBSP.join(chunks[place : place + 2])[:80]).partition(NNBSP)[2].partition(NNBSP)[0]
    # The genitive un looks like on, "year", and ed, "goods". It follows no n and no number, and no case follows it.
    if key == _YEAR and (stem.isdigit() or stem.endswith(_N) or CASES.get(following, "attributive") != "attributive"):
        return False
    if (stem, key) in _name_endings():
        return False
    if key not in syllable_keys():
        return True
    joined = fold(chunks[place][:80].partition(NNBSP)[2].partition(NNBSP)[0])
    if CASES.get(key) in _FINAL_CASES and CASES.get(joined) in _FINAL_CASES:
        return False
    after_surname = place > 1 and stem in syllable_keys() and _is_surname(fold(chunks[place - 2][-80:]))
    if _is_syllable(stem) or (after_surname and (prefer_syllable or following in CASES)):
        return not (prefer_syllable or _continues_chinese_name(stem, key, following))
    return True


def _is_syllable(key: str) -> bool:
    return key in syllable_keys() and key not in _MOSTLY_SUFFIXES and dictionary().get(key) not in ("R", "S", "C")


def _is_surname(key: str) -> bool:
    return _is_syllable(key) and syllable_keys()[key] == SURNAME


def _continues_chinese_name(before: str, key: str, following: str) -> bool:
    """It does if the suffix would have another form there, has a suffix of its own, or is the middle of three."""
    return (
        key in (_NOT_AFTER_VOWEL if before[-1] in VOWELS else _NOT_AFTER_CONSONANT)
        or following in CASES
        or (syllable_keys()[before] == SURNAME and _is_syllable(following) and following not in dictionary())
    )


@cache
def _name_endings() -> set[tuple[str, ...]]:
    """The last two words of listed people, such as Kim Jong Un."""
    return {tuple(fold(name).split(" ")[-2:]) for name in starter_lexicon("people")["surname"] if " " in name}


def split(text: str) -> list[tuple[int, int, bool]]:
    """The bounds of each token of text with joined suffixes, and whether it is a suffix."""
    tokens, end = [], 0
    for token in _TOKEN.finditer(text):
        start = token.start()
        joined = start > end and text[start - 1] == NNBSP and TRADITIONAL.search(token[0])
        end = token.end()
        tokens.append((start, end, bool(joined) and fold(token[0]) != _PRIVATIVE))
    return tokens


def stem_end(name: str, after: str) -> int:
    """Where a name in native text ends once its trailing suffixes are left out. The text goes on with `after`."""
    joined = join_suffixes(name + after * after.startswith(NNBSP), is_name=True)[: len(name)]
    return max((end for _, end, suffix in split(joined) if not suffix), default=0)
