"""Texts as arrays of word forms, and what can be told of a form in any language."""

import unicodedata
from functools import cache

import numpy as np
import regex
from anyascii import anyascii

from ner.crf.hashing import hashes
from ner.tokens import TOKEN
from projector.tally import Ints

#: Words that start with the same letters count as one, which pools inflected forms.
STEM_LETTERS = 5
#: After these, a capital may only mark the start of a sentence or a quotation.
STOPS = frozenset('.!?:"“”«„‘’')

#: Hyphens and apostrophes, each with the one that it folds to.
_JOINERS = {"-": "-", "‐": "-", "‑": "-", "'": "’", "’": "’"}
_SPLITTER = regex.compile(f"({TOKEN.pattern})")
_PREFIX = regex.compile(r"(?:\p{Lu}\p{M}*)??(?:\p{Ll}\p{M}*){0,5}(?=\p{Lu}\p{M}*\p{Ll})")
_FORM = np.dtype(
    [("stem", "u8"), ("key", "u8"), ("alphabet", "u4"), ("letters", "u1")]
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


def alphabet(spelling: str) -> int:
    """A bit for each letter that a folded word has."""
    return sum({1 << (code % 32) for code in spelling.encode(errors="replace")})


def _without_prefix(word: str) -> str:
    """`Jesu` for `uJesu`: a capital inside a word shows where the name starts."""
    prefix = None if word[1:].islower() else _PREFIX.match(word)
    return word[prefix.end() :] if prefix else word


#: A row for each token of a text: its `FORM` in a `Vocabulary`, and its `START` and `END`.
Tokens = Ints
FORM, START, END = range(3)


class Vocabulary(dict[str, int]):
    """Numbers the forms it meets. Form 0 pads arrays; no result depends on the other numbers."""

    def __init__(self) -> None:
        super().__init__({"": 0})
        self._new: list[str] = []
        self._traits = np.zeros(1, _FORM)
        self._spellings = np.array([""], object)
        self._shapes = np.array([""], object)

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
    def traits(self) -> np.ndarray:
        """For each form: hashes of its `stem` and of all its folded letters (`key`), its `alphabet`, and its kind."""
        self._describe_new()
        return self._traits

    @property
    def spellings(self) -> np.ndarray:
        """For each form, its folded letters."""
        self._describe_new()
        return self._spellings

    def shapes(self, tokens: Tokens) -> list[str]:
        """Each token folded but for its capitals. Names are remembered in this form."""
        self._describe_new()
        shapes: list[str] = self._shapes[tokens[:, FORM]].tolist()
        return shapes

    def name(self, text: str) -> str:
        """The shapes of a text's tokens, with a space between them."""
        return " ".join(self.shapes(self.tokens(text)))

    def _describe_new(self) -> None:
        if not self._new:
            return
        bare = [_without_prefix(form) for form in self._new]
        spellings = [fold(form) for form in bare]
        traits = np.zeros(len(bare), _FORM)
        traits["stem"] = hashes([spelling[:STEM_LETTERS] for spelling in spellings])
        traits["key"] = hashes(spellings)
        traits["letters"] = [min(len(spelling), 255) for spelling in spellings]
        traits["alphabet"] = list(map(alphabet, spellings))
        traits["word"] = [form[0].isalnum() for form in bare]
        traits["capital"] = [form[0].isupper() for form in bare]
        traits["acronym"] = np.array([form.isupper() for form in bare]) & (traits["letters"] > 1)
        traits["number"] = [form[0].isdigit() for form in bare]
        traits["stop"] = [form in STOPS for form in bare]
        traits["joiner"] = [form in _JOINERS for form in bare]
        self._traits = np.concatenate([self._traits, traits])
        self._spellings = np.concatenate([self._spellings, np.array(spellings, object)])
        shapes = [
            spelling.upper() if form.isupper() else spelling.capitalize() if form[0].isupper() else spelling
            for form, spelling in zip(bare, spellings, strict=True)
        ]
        self._shapes = np.concatenate([self._shapes, np.array(shapes, object)])
        self._new = []
