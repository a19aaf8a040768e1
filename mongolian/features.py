"""The feature families: the paper's (section 4), and further ones that measure well."""

from collections.abc import Callable, Collection, Mapping, Sequence

import numpy as np

from mongolian.endings import CASE_ENDINGS, Endings
from mongolian.guesses import is_head
from mongolian.lexicon import Lexicon
from mongolian.sounds import sound
from mongolian.syllables import syllables
from mongolian.words import field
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
from ner.crf.neutral import is_wordy, prefix, suffix

#: The paper's window.
NEAR = (-1, 0, 1)
# Pairs that skip a token join two words across a suffix.
_PAIRS = ((-2, -1), (-2, 0), (-1, 0), (0, 1), (0, 2), (1, 2))
_QUOTED_HEADS = ("place", "body", "firm", "event")
_is_traditional = field("traditional")


def families(lexicon: Lexicon) -> dict[str, Sequence[Feature]]:
    key = WordFeature("key", field("key"))
    pos = WordFeature("pos", field("pos"), NEAR)
    shapes = WordFeature("shape", field("shape"), (-2, -1, 0, 1, 2))
    capitals = Habit("capitals", _capitals, NEAR, by="stem")
    return {
        "CXT": [WordFeature("neighbour", field("key"), (-2, -1, 1, 2))],
        "ORT": [key, *(Ngram(((key, one), (key, other))) for one, other in _PAIRS)],
        "SYN": [WordBag("syllables", _syllables, NEAR)],
        "GAZ": [
            lexicon.names,
            *([lexicon.registered] if lexicon.registered.entries else []),
            WordFeature("head", field("head"), (-1, 0, 1, 2, 3)),
            WordFeature("sounds like", _sounds_like(lexicon.sounds)),
            WordFeature("elements", _elements(lexicon.elements), NEAR),
            *(WordFeature(f"list {name}", _look_up(table), NEAR) for name, table in lexicon.tables.items()),
        ],
        "TRS": [WordFeature("chinese", lambda word: lexicon.chinese.get(word.key, ""), NEAR)],
        "TIT": [lexicon.titles],
        "POS": [pos, Ngram(((pos, -1), (pos, 0), (pos, 1)))],
        "affixes": [
            WordFeature("stem", field("stem"), NEAR),
            WordFeature("case", field("case"), NEAR),
            WordBag("letters", _letters),
            *(prefix(3), prefix(4, NEAR), prefix(6), suffix(2), suffix(3), suffix(4)),
        ],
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


def _letters(word: Word) -> Sequence[str]:
    """Traditional script spells one name in many ways, and has no capital to give it away."""
    if not _is_traditional(word):
        return ()
    return ["~" + sound(word.stem), *(word.key[start : start + 3] for start in range(1, min(len(word.key), 20) - 3))]


def _sounds_like(sounds: Mapping[str, str]) -> Callable[[Word], str]:
    def value(word: Word) -> str:
        heard = sound(word.key) if _is_traditional(word) else ""
        label = sounds.get(heard) if len(heard) > 2 else None
        return f"{label.rpartition(' ')[0]} {min(len(heard), 5)}" if label else ""

    return value


def _elements(elements: Collection[str]) -> Callable[[Word], str]:
    """Whether a word starts or ends with an element of Mongolian given names, or is made of them."""
    last = Endings({"last": elements}, shortest_stem=0)
    first = Endings({"first": [element[::-1] for element in elements]}, shortest_stem=0)
    named = field("named")

    def value(word: Word) -> str:
        if not named(word):
            return ""
        rest, ends = last.cut(word.key)
        if not ends:
            rest, ends = last.cut(CASE_ENDINGS.cut(word.key)[0])
        if ends and (not rest or rest in elements):
            return "two" if rest else "one"
        return ends or first.cut(word.key[::-1])[1]

    return value


def _look_up(table: Mapping[str, str]) -> Callable[[Word], str]:
    def value(word: Word) -> str:
        label = table.get(word.key) or table.get(CASE_ENDINGS.cut(word.key)[0]) or table.get(word.stem.rstrip("-"))
        return f"{label} {word.form[0].isupper()} {len(word.key) > 5}" if label and not word.suffix else ""

    return value


def _quoted(tokens: Tokens) -> Indices:
    """Inside a quotation: whether it is short, as names are, and what kind of word follows it."""
    quotes = tokens.test(field("quote"))
    marks = quotes | tokens.first
    starts = np.flatnonzero(marks)
    heads = np.select([is_head(tokens, kind) for kind in _QUOTED_HEADS], [2, 4, 6, 8])
    after = np.append((tokens.shifted(heads, 1) * ~tokens.first)[starts[1:]], 0)
    long = np.diff(starts, append=len(marks)) > 6
    codes: Indices = ((quotes & ~tokens.glued)[starts] * (1 + long + after))[np.cumsum(marks) - 1] * ~quotes
    return codes


def _capitals(tokens: Tokens) -> tuple[Mask, Mask]:
    cased = ~tokens.test(_is_traditional)
    after_word = tokens.shifted(tokens.test(is_wordy), -1)
    return cased & after_word, tokens.test(field("named"))


def _suffixed(tokens: Tokens) -> tuple[Mask, Mask]:
    return tokens.test(_is_traditional), tokens.suffixed
