"""The analysis of each distinct word, which features and rules share."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from operator import attrgetter
from typing import Any

from mongolian.lexicons.lexicon import Lexicon
from mongolian.lexicons.pos import part_of_speech
from mongolian.orthography.scripts import NNBSP, from_latin
from mongolian.orthography.spelling import fold
from mongolian.orthography.suffixes import CASES
from ner.crf.features.neutral import shape
from ner.crf.language import Word

_QUOTES = frozenset('"“”«»„《》〈〉︽︾')
# An initial is followed by a full stop, or in traditional script by its own dot.
_DOTS = frozenset(".᠂·・")
_LOAN = re.compile(f"[{from_latin('EpWfkKczHRLZC')}]|^[{from_latin('rl')}]")
_BACK, _FRONT = frozenset(from_latin("av")), frozenset(from_latin("eu"))


@dataclass(slots=True, eq=False)
class Analysis(Word):
    """A word with all that is known of it."""

    pos: str = "W"
    case: str = ""
    shape: str = ""
    #: Its section of `lexicons/heads.txt`.
    head: str = ""
    traditional: bool = False
    #: Whether it may be part of a name: a capitalised word, or any word in traditional script.
    may_be_name: bool = False
    #: Whether it may be a name, and the lexicons have no such ordinary word.
    unknown: bool = False
    initial: bool = False
    quote: bool = False
    dot: bool = False
    hyphen: bool = False


@cache
def getter(name: str) -> Callable[[Word], Any]:
    """Reads one field of an `Analysis`. It is always the same function, as the CRF's caches need."""
    return attrgetter(name)


def analyse(form: str, lexicon: Lexicon) -> Analysis:
    """The form of a suffix starts with U+202F."""
    key = fold(form.removeprefix(NNBSP)) or form
    if form[0] == NNBSP:
        # Which form a suffix takes depends only on its stem, and typists often miss it, so all share the key.
        case = CASES.get(key, "")
        return Analysis(form, f"-{case}" if case else key, key, suffix=True, pos="F", case=case, shape="suffix")
    traditional = "\u1820" <= key[0] <= "\u1842"
    if traditional or "\u0400" <= key[0] <= "\u04ff":
        stem, case = lexicon.stemmer.stem(key)
        word = Analysis(form, key, stem)
        word.pos, word.case, word.head = part_of_speech(key, stem), case, lexicon.heads.get(stem, "")
        word.shape = _traditional_shape(word) if traditional else shape(word)
    else:
        word = Analysis(form, key, key)
        word.pos = "E" if key[0].isalpha() else "M" if key[0].isdigit() else "W"
        word.shape = word.pos + shape(word)
        word.quote, word.dot, word.hyphen = key in _QUOTES, key in _DOTS, key == "-"
    if traditional or form[0].isupper():
        word.traditional, word.may_be_name, word.initial = traditional, len(key) > 1, len(key) == 1
        word.unknown = word.may_be_name and word.pos in ("N?", "E")
    return word


def _traditional_shape(word: Word) -> str:
    """There are no capitals, but loanwords have letters of their own, and compound names break vowel harmony."""
    if len(word.key) == 1:
        return "initial"
    if _LOAN.search(word.form):
        return "loan"
    return "native" if _BACK.isdisjoint(word.key) or _FRONT.isdisjoint(word.key) else "compound"
