"""The feature families: the paper's (section 4), and further ones that measure well."""

import re
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from mongolian.endings import case, stem
from mongolian.guesses import is_quote, is_traditional
from mongolian.lexicon import Lexicon
from mongolian.pos import part_of_speech
from mongolian.scripts import CYRILLIC, from_latin
from mongolian.sounds import sound
from mongolian.suffixes import CASES
from mongolian.syllables import syllables
from ner.crf.language import (
    Feature,
    Habit,
    Indices,
    Mask,
    Ngram,
    SeenNames,
    TokenFeature,
    Tokens,
    Word,
    WordBag,
    WordFeature,
)
from ner.crf.neutral import capitals_in_mid_sentence, prefix, shape, suffix

#: The paper's window.
NEAR = (-1, 0, 1)
WIDE = (-2, -1, 0, 1, 2)
_LOAN = re.compile(f"[{from_latin('EpWfkKczHRLZC')}кпфщ]|^[{from_latin('rl')}рлв]")
_BACK, _FRONT = (
    re.compile(f"[{from_latin(latin)}{cyrillic}]") for latin, cyrillic in (("av", "аоуяё"), ("eu", "эөүе"))
)


def families(lexicon: Lexicon) -> dict[str, Sequence[Feature]]:
    key = WordFeature("key", lambda word: word.key)
    stems = WordFeature("stem", lambda word: word.stem, NEAR)
    pos = WordFeature("pos", part_of_speech, NEAR)
    shapes = WordFeature("shape", _shape, WIDE)
    heads = WordFeature("head", lambda word: lexicon.heads.get(word.stem, ""), (-1, 0, 1, 2, 3))
    cases = WordFeature("case", _case, NEAR)
    capitals = Habit("capitals", capitals_in_mid_sentence, NEAR, by="stem")
    return {
        "CXT": [WordFeature("neighbour", key.value, (-2, -1, 1, 2))],
        "ORT": [key, Ngram(((key, -1), (key, 0))), Ngram(((key, 0), (key, 1)))],
        "SYN": [WordBag("syllables", _syllables, NEAR)],
        "GAZ": [
            lexicon.names,
            lexicon.registered,
            heads,
            WordFeature("sounds like", lambda word: _sounds_like(word, lexicon.sounds)),
            WordFeature("elements", lambda word: _elements(word.stem, lexicon.elements), NEAR),
            *(WordFeature(f"list {name}", _look_up(table), NEAR) for name, table in lexicon.tables.items()),
        ],
        "TRS": [WordFeature("chinese", lambda word: lexicon.chinese.get(word.key, ""), NEAR)],
        "TIT": [lexicon.titles],
        "POS": [pos, Ngram(((pos, -1), (pos, 0), (pos, 1)))],
        "affixes": [stems, cases, prefix(3), prefix(4, NEAR), prefix(5), prefix(6), suffix(2), suffix(3), suffix(4)],
        "letters": [WordBag("letters", _letters)],
        "shape": [
            shapes,
            Ngram(((shapes, -1), (shapes, 0), (shapes, 1))),
            TokenFeature("glued", lambda tokens: tokens.glued, (0, 1)),
            TokenFeature("quoted", _quoted),
        ],
        "habits": [capitals, Ngram(((shapes, 0), (capitals, 0))), Habit("suffixed", _suffixed)],
        "seen": [SeenNames(by="stem")],
    }


def _syllables(word: Word) -> Sequence[str]:
    parts = () if word.suffix else syllables(word.key)
    return (str(min(len(parts), 6)), "^" + parts[0], parts[-1] + "$") if parts else ()


def _case(word: Word) -> str:
    return CASES.get(word.key, "") if word.suffix else case(word.key) if word.stem != word.key else ""


def _letters(word: Word) -> Sequence[str]:
    key = word.key
    return [key[start : start + 3] for start in range(1, min(len(key), 20) - 3)]


def _shape(word: Word) -> str:
    """Capitals and digits. Traditional script has only the letters of loanwords, and vowels that break harmony."""
    if not is_traditional(word):
        return shape(word) + ("L" if word.key.isascii() and word.key.isalpha() else "")
    if word.suffix or len(word.key) == 1:
        return "suffix" if word.suffix else "initial"
    return "loan" if _LOAN.search(word.form) else "mixed" if _BACK.search(word.key) and _FRONT.search(word.key) else "m"


def _sounds_like(word: Word, sounds: Mapping[str, str]) -> str:
    heard = sound(word.stem)
    label = sounds.get(heard) if len(heard) > 2 else None
    return f"{label.rpartition(' ')[0]} {min(len(heard), 5)}" if label else ""


def _elements(key: str, elements: frozenset[str]) -> str:
    """Whether the word starts or ends with an element of Mongolian given names, or is made of them."""
    if key in elements:
        return "one"
    found = ""
    for cut in range(3, min(len(key), 16) - 2):
        starts, ends = key[:cut] in elements, key[cut:] in elements
        if starts and ends:
            return "two"
        found = "last" if ends else found or ("first" if starts else "")
    return found


def _look_up(table: Mapping[str, str]) -> Callable[[Word], str]:
    def value(word: Word) -> str:
        label = table.get(stem(word.key, table) if CYRILLIC.match(word.key) else word.key)
        return f"{label} {word.form[0].isupper()} {len(word.key) > 5}" if label and not word.suffix else ""

    return value


def _quoted(tokens: Tokens) -> Indices:
    """1 in a short quotation, which is often a name, and 2 in a long one."""
    quotes = tokens.test(is_quote)
    marks = quotes | tokens.first
    stretch = np.cumsum(marks) - 1
    openers = np.flatnonzero(marks)
    opens = (quotes & ~tokens.glued)[openers]
    return (opens * (1 + (np.diff(openers, append=len(marks)) > 6)))[stretch] * ~quotes


def _suffixed(tokens: Tokens) -> tuple[Mask, Mask]:
    return tokens.test(is_traditional), tokens.suffixed
