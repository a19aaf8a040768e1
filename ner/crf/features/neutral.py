"""Features that need no knowledge of the language."""

from collections.abc import Mapping, Sequence
from itertools import groupby

from ner.crf.language import (
    Affix,
    CorpusStatistic,
    Feature,
    Language,
    Mask,
    Ngram,
    SeenNames,
    TokenFeature,
    Tokens,
    Word,
    WordFeature,
)
from ner.crf.vocabulary import KEY


class _Shapes(dict[int, str]):
    def __missing__(self, code: int) -> str:
        letter = chr(code)
        shape = "X" if letter.isupper() else "x" if letter.isalpha() else "9" if letter.isdigit() else letter
        self[code] = shape
        return shape


_SHAPES = _Shapes()


def shape(word: Word) -> str:
    """`Xx` for `Paris`, `XX` for `UNESCO`, `X` for an initial, `9` for any number."""
    form = word.form
    if form.isalpha():
        if form.islower():
            return "x"
        if form.istitle() and form[1:].islower():
            return "Xx"
        if form.isupper():
            return "XX"[: len(form)]
    return "".join(letter for letter, _ in groupby(form.translate(_SHAPES)))


def is_capitalised(word: Word) -> bool:
    return word.form[:1].isupper()


def is_alphanumeric(word: Word) -> bool:
    return word.form[:1].isalnum()


def capitals_in_mid_sentence(tokens: Tokens) -> tuple[Mask, Mask]:
    """Masks for a `CorpusStatistic`. A capital is informative only straight after another word."""
    return tokens.shifted(tokens.word_mask(is_alphanumeric), -1), tokens.word_mask(is_capitalised)


def prefix(length: int, offsets: tuple[int, ...] = (0,)) -> WordFeature:
    return WordFeature(f"prefix {length}", Affix(length), offsets)


def suffix(length: int, offsets: tuple[int, ...] = (0,)) -> WordFeature:
    return WordFeature(f"suffix {length}", Affix(length, last=True), offsets)


class Neutral(Language):
    """Words, their affixes and shapes, their capitals across the collection, and the names seen before."""

    def families(self) -> Mapping[str, Sequence[Feature]]:
        key = WordFeature("key", KEY, (-2, -1, 0, 1, 2))
        shapes = WordFeature("shape", shape, (-2, -1, 0, 1, 2))
        capitals = CorpusStatistic("capitals", capitals_in_mid_sentence, (-1, 0, 1))
        return {
            "context": [key, Ngram(((key, -1), (key, 0))), Ngram(((key, 0), (key, 1)))],
            "affixes": [
                prefix(3),
                prefix(4, (-1, 0, 1)),
                prefix(5),
                prefix(6),
                suffix(2, (-1, 0)),
                suffix(3),
                suffix(4),
            ],
            "shape": [
                shapes,
                Ngram(((shapes, -1), (shapes, 0), (shapes, 1))),
                TokenFeature("glued", lambda tokens: tokens.no_space_before, (0, 1)),
            ],
            "habits": [capitals, Ngram(((shapes, 0), (capitals, 0)))],
            "seen": [SeenNames()],
        }
