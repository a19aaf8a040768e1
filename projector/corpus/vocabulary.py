"""Texts as arrays of word forms, and the language-independent attributes of each form."""

import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import regex
from anyascii import anyascii

from ner.crf.hashing import hashes
from ner.tokens import TOKEN
from projector.arrays import Ints
from projector.corpus.prefixes import prefix_length

#: Words that start with the same letters count as one, which pools inflected forms.
STEM_LETTERS = 5
#: After these, a capital may only mark the start of a sentence or a quotation.
SENTENCE_BOUNDARIES = frozenset('.!?:"“”«„‘’')

#: Hyphens and apostrophes, each with the one that it folds to.
_JOINERS = {"-": "-", "‐": "-", "‑": "-", "'": "’", "’": "’"}
_SPLITTER = regex.compile(f"({TOKEN.pattern})")
_FORM = np.dtype(
    [("stem", "u8"), ("key", "u8"), ("letter_bits", "u4"), ("letters", "u1")]
    + [(flag, "?") for flag in ("word", "capital", "acronym", "number", "stop", "joiner")],
    align=True,
)


@cache
def _romanised(character: str) -> str:
    if unicodedata.category(character).startswith("M") and unicodedata.combining(character):
        return ""
    letters = "".join(filter(str.isalnum, anyascii(character))).lower()
    # One letter for one, so that a language's older and newer alphabets fold alike (ṅ and ŋ).
    return letters[:1] if unicodedata.name(character, "").startswith("LATIN") else letters


def fold(word: str) -> str:
    """The word in plain lower-case Latin letters, whatever its script, marks and Unicode form."""
    if word in _JOINERS:
        return _JOINERS[word]
    if word.isascii():
        return word.lower()
    return "".join(map(_romanised, unicodedata.normalize("NFD", word))) or word


def letter_bits(spelling: str) -> int:
    """A bit for each letter that a folded word has."""
    return sum({1 << (code % 32) for code in spelling.encode(errors="replace")})


#: A row for each token of a text: its `FORM` in a `Vocabulary`, and its `START` and `END`.
Tokens = Ints
FORM, START, END = range(3)


class TokenPair(NamedTuple):
    """The tokens of both sides of a verse, and the token bounds of the names in its source."""

    source: Tokens
    target: Tokens
    mentions: Sequence[tuple[int, int]]


class Vocabulary(dict[str, int]):
    """Gives each word form an ID. Form 0 pads arrays; no result depends on the other IDs."""

    def __init__(self) -> None:
        super().__init__({"": 0})
        self._new: list[str] = []
        self._attributes = np.zeros(1, _FORM)
        self._spellings = np.array([""], object)
        self._folded = np.array([""], object)

    def __missing__(self, form: str) -> int:
        self._new.append(form)
        number = self[form] = len(self)
        return number

    def tokens(self, text: str) -> Tokens:
        pieces = _SPLITTER.split(text)
        offsets = np.fromiter(map(len, pieces), np.intp, len(pieces)).cumsum()
        forms = np.fromiter(map(self.__getitem__, pieces[1::2]), np.intp, len(pieces) // 2)
        return np.column_stack([forms, offsets[:-1].reshape(-1, 2)])

    @property
    def attributes(self) -> np.ndarray:
        """For each form: hashes of its `stem` and of all its folded letters (`key`), its `letter_bits`, and flags."""
        self._add_new_forms()
        return self._attributes

    @property
    def spellings(self) -> np.ndarray:
        """For each form, its folded letters."""
        self._add_new_forms()
        return self._spellings

    def folded(self, tokens: Tokens) -> list[str]:
        """Each token folded but for its capitals. Names are remembered in this form."""
        self._add_new_forms()
        folded: list[str] = self._folded[tokens[:, FORM]].tolist()
        return folded

    def names(self, texts: Iterable[str]) -> list[str]:
        """For each text, its folded tokens with a space between them."""
        forms = [[self[token] for token in TOKEN.findall(text)] for text in texts]
        self._add_new_forms()
        return [" ".join([self._folded[form] for form in name]) for name in forms]

    def _add_new_forms(self) -> None:
        if not self._new:
            return
        bare = [form[prefix_length(form) :] for form in self._new]
        spellings = [fold(form) for form in bare]
        attributes = np.zeros(len(bare), _FORM)
        attributes["stem"] = hashes([spelling[:STEM_LETTERS] for spelling in spellings])
        attributes["key"] = hashes(spellings)
        attributes["letters"] = [min(len(spelling), 255) for spelling in spellings]
        attributes["letter_bits"] = list(map(letter_bits, spellings))
        attributes["word"] = [form[0].isalnum() for form in bare]
        attributes["capital"] = [form[0].isupper() for form in bare]
        attributes["acronym"] = np.array([form.isupper() for form in bare]) & (attributes["letters"] > 1)
        attributes["number"] = [form[0].isdigit() for form in bare]
        attributes["stop"] = [form in SENTENCE_BOUNDARIES for form in bare]
        attributes["joiner"] = [form in _JOINERS for form in bare]
        self._attributes = np.concatenate([self._attributes, attributes])
        self._spellings = np.concatenate([self._spellings, np.array(spellings, object)])
        folded = [
            spelling.upper() if form.isupper() else spelling.capitalize() if form[0].isupper() else spelling
            for form, spelling in zip(bare, spellings, strict=True)
        ]
        self._folded = np.concatenate([self._folded, np.array(folded, object)])
        self._new = []
