"""The names that lexicons and rules find before anything has been learnt.

Cyrillic marks names with capitals. Traditional script has none, so there a name must be no ordinary word.
"""

from collections.abc import Callable, Iterator
from functools import cache

import numpy as np

from mongolian.lexicon import LISTED, Lexicon
from mongolian.pos import part_of_speech
from mongolian.scripts import TRADITIONAL
from ner.crf.language import Guess, Indices, Mask, Tokens, Word
from ner.crf.neutral import is_capitalised

_NOUNS = {"PER": "a person", "LOC": "a place", "ORG": "an organisation"}
_QUOTES = frozenset('"“”«»„《》〈〉︽︾')


def is_traditional(word: Word) -> bool:
    return bool(TRADITIONAL.match(word.key))


def is_quote(word: Word) -> bool:
    return word.key in _QUOTES


def _is_initial(word: Word) -> bool:
    return len(word.key) == 1 and not word.suffix and (is_capitalised(word) or is_traditional(word))


def _is_stop(word: Word) -> bool:
    return word.key in (".", "᠂", "᠃", "·", "・")


def _is_hyphen(word: Word) -> bool:
    return word.key == "-"


def _is_short(word: Word) -> bool:
    return len(word.key) < 4


def _may_be_name(word: Word) -> bool:
    return len(word.key) > 1 and not word.suffix and (is_capitalised(word) or is_traditional(word))


def _is_unknown(word: Word) -> bool:
    return _may_be_name(word) and part_of_speech(word) in ("N?", "E")


def _is_nominal(word: Word) -> bool:
    return part_of_speech(word)[0] in "NAFOE"


def _guesses(first: Indices, stop: Indices, kind: str, confidence: float, reason: str) -> Iterator[Guess]:
    return (Guess(a, b, kind, confidence, reason) for a, b in zip(first.tolist(), stop.tolist(), strict=True))


def _run_ends(tokens: Tokens, goes_on: Mask) -> Indices:
    """For each token, the first later one that does not go on, or that opens a segment."""
    stops = np.flatnonzero(np.append(~goes_on | tokens.first, True))
    return stops[np.searchsorted(stops, np.arange(len(goes_on)), "right")]


class Guesser:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._head = cache(self._head_test)

    def guess(self, tokens: Tokens) -> Iterator[Guess]:
        named = tokens.test(_may_be_name)
        # Where each name ends, given its first token: Бат-Эрдэнэ is one word.
        hyphens = tokens.test(_is_hyphen) & tokens.glued & tokens.shifted(named & tokens.glued, 1)
        word_ends = _run_ends(tokens, hyphens | tokens.shifted(hyphens, -1))
        yield from self._listed(tokens, named)
        yield from self._after_initial(tokens, named, word_ends)
        yield from self._before_head(tokens)
        yield from self._quoted(tokens)

    def _is_ordinary(self, word: Word) -> bool:
        return word.key in self._lexicon.ordinary

    def _head_test(self, *kinds: str) -> Callable[[Word], bool]:
        return lambda word: self._lexicon.heads.get(word.stem) in kinds

    def _listed(self, tokens: Tokens, named: Mask) -> Iterator[Guess]:
        first, stop, label, labels = tokens.matches(self._lexicon.names)
        traditional = tokens.test(is_traditional)[first]
        # The capital of a sentence's first word says nothing.
        uncased = (traditional | tokens.first[first]) & (stop - first == 1)
        doubtful = ~(named | tokens.test(_is_initial))[first] | (uncased & tokens.test(self._is_ordinary)[first])
        short = uncased & traditional & tokens.test(_is_short)[first]
        for number, name in enumerate(labels):
            kind, _, section = name.rpartition(" ")
            reason = f"listed as {_NOUNS.get(kind, kind)}"
            sure = 0.9 if section == LISTED else 0.6 if section in ("given", "foreign") else 0.8
            for which, confidence in (
                (~doubtful & ~short, sure),
                (~doubtful & short, 0.9 if section == LISTED else 0.35),
            ):
                chosen = which & (label == number)
                yield from _guesses(first[chosen], stop[chosen], kind, confidence, reason)
            if section == "foreign":
                chosen = ~doubtful & (label == number) & tokens.shifted(tokens.test(_is_unknown), 1)[stop - 1]
                yield from _guesses(first[chosen], stop[chosen] + 1, "PER", 0.84, "starts with a given name")

    def _after_initial(self, tokens: Tokens, named: Mask, word_ends: Indices) -> Iterator[Guess]:
        dotted = tokens.test(_is_initial) & tokens.shifted(tokens.test(_is_stop) & tokens.glued, 1)
        first = np.flatnonzero(dotted & tokens.shifted(named, 2))
        yield from _guesses(first, word_ends[first + 2], "PER", 0.95, "an initial and a name")

    def _before_head(self, tokens: Tokens) -> Iterator[Guess]:
        unknown, capitalised = tokens.test(_is_unknown), tokens.test(is_capitalised) & ~tokens.first
        first = np.flatnonzero(unknown & tokens.shifted(tokens.test(self._head("place", "country")), 1))
        for which, confidence in ((capitalised[first], 0.6), (~capitalised[first], 0.25)):
            yield from _guesses(first[which], first[which] + 1, "LOC", confidence, "before a word for a kind of place")

    def _quoted(self, tokens: Tokens) -> Iterator[Guess]:
        quotes = tokens.test(is_quote)
        opening = np.flatnonzero(quotes & tokens.shifted(tokens.glued & ~quotes, 1) & ~tokens.glued)
        closing = _run_ends(tokens, ~quotes)[opening]
        closed = np.append(quotes & ~tokens.first & tokens.shifted(tokens.test(self._head("firm")), 1), False)[closing]
        yield from _guesses(opening[closed] + 1, closing[closed], "ORG", 0.82, "quoted before a word for a firm")
