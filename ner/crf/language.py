"""How a language gives the CRF its tokens and features, once, for both training and tagging.

Subclass `Language` and pass it to `CrfSuggester(task, language, setup)`. `ner.crf.features.neutral` is the shortest
example. The engine is quick because Python runs once for each distinct word and NumPy does the rest:

    segment --prepare--> text --cut at spaces--> chunks --split--> forms --word--> Word --features--> values

`split`, `word` and every function of a `Word` are cached, so they must depend on their argument alone.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Protocol
from unicodedata import normalize

import numpy as np
from numpy.typing import NDArray

from ner.messages import Message
from ner.tokens import TOKEN

Mask = NDArray[np.bool_]
Indices = NDArray[np.signedinteger[Any]]
Reals = NDArray[np.float32]

LONGEST_AFFIX = 10


@dataclass(slots=True, eq=False)
class Word:
    """A distinct token. Nothing changes it once `Language.word` has returned it."""

    #: As `Language.split` gave it: normalised, with its capitals.
    form: str
    #: The same for all spellings of the word, capitalised or not.
    key: str
    #: The key without its inflection. A listed or remembered name also matches where its last word has the same stem.
    stem: str
    #: Whether it is a suffix written apart. No suggestion starts or ends with one.
    suffix: bool = False


@dataclass(frozen=True)
class Affix:
    """A value for a `WordFeature` that needs no Python for each word: the first letters of its key, or the last."""

    #: At most `LONGEST_AFFIX`.
    length: int
    last: bool = False

    def __call__(self, word: Word) -> str:
        return word.key[-self.length :] if self.last else word.key[: self.length]


@dataclass(frozen=True, eq=False)
class WordFeature:
    """One value for each word, or "" for none. A token has the values of the words at `offsets` from it."""

    name: str
    value: Callable[[Word], str]
    offsets: tuple[int, ...] = (0,)
    #: Whether all offsets on one side share their weights, so that a word counts the same at any of those distances.
    pooled: bool = False


@dataclass(frozen=True, eq=False)
class WordBag:
    """Any number of values for each word, such as its letter n-grams. One that is repeated counts once."""

    name: str
    values: Callable[[Word], Collection[str]]
    offsets: tuple[int, ...] = (0,)


@dataclass(frozen=True, eq=False)
class TokenFeature:
    """A whole number or truth value for each token of a batch, 0 for none. It must not look beyond a segment."""

    name: str
    codes: Callable[["Tokens"], NDArray[Any]]
    offsets: tuple[int, ...] = (0,)


@dataclass(frozen=True, eq=False)
class Gazetteer:
    """Names of one or more words, as people type them, each with a label. Words are compared by key.

    A token's value is the label of the longest name over it and its place in that name. A name has one label, so lists
    that overlap belong in separate gazetteers, or under a joint label.
    """

    name: str
    entries: Mapping[str, str]
    offsets: tuple[int, ...] = (0,)
    #: Whether a name also matches where the stem of the last word in the text is its last key.
    inflected: bool = True


@dataclass(frozen=True, eq=False)
class CorpusStatistic:
    """How often a condition holds of a word across the whole collection, such as a capital in mid-sentence.

    `masks` gives the tokens that are counted, and those of which it holds. Counts are frozen in each model. The
    value is the share, in a few steps; a word that is counted less than twice has none.
    """

    name: str
    masks: Callable[["Tokens"], tuple[Mask, Mask]]
    offsets: tuple[int, ...] = (0,)
    by: Literal["key", "stem"] = "key"


@dataclass(frozen=True, eq=False)
class SeenNames:
    """The names in done documents, as a gazetteer: their usual type, and how consistently they were annotated.

    In training a document sees only the names of the others, so the model learns how far to trust them in new text.
    """

    name: str = "seen"
    offsets: tuple[int, ...] = (0,)
    #: Whether the last word is compared by stem.
    by: Literal["key", "stem"] = "key"


Column = WordFeature | TokenFeature | Gazetteer | CorpusStatistic | SeenNames


@dataclass(frozen=True, eq=False)
class Ngram:
    """The values of several features taken together, each at an offset: `((key, -1), (key, 0))` is a word bigram.

    The parts need not be in any family themselves. Where one has no value, the n-gram has none.
    """

    parts: tuple[tuple[Column, int], ...]


Feature = Column | WordBag | Ngram


class Matches(NamedTuple):
    """Listed names in a batch, in order and disjoint: tokens `first[i]` up to `stop[i]` have `labels[label[i]]`."""

    first: Indices
    stop: Indices
    label: Indices
    labels: Sequence[str]


class Tokens(Protocol):
    """The tokens of many segments, end to end. Every array has one entry for each token."""

    @property
    def words(self) -> Sequence[Word]:
        """Token `i` is `words[ids[i]]`. This holds words of other batches too, so never loop over it."""

    @property
    def ids(self) -> Indices: ...

    @property
    def first(self) -> Mask:
        """Whether the token opens its segment."""

    @property
    def no_space_before(self) -> Mask:
        """Whether no space stands before the token."""

    @property
    def suffixed(self) -> Mask:
        """Whether a suffix follows the token in the text, whatever `Language.suffixes` says."""

    def word_mask(self, holds: Callable[[Word], bool]) -> Mask:
        """Whether it holds of each token's word. Results are cached by function, so pass the same one each time."""

    def word_codes(self, value: Callable[[Word], int]) -> Indices:
        """The same for a whole number of at most 31 bits."""

    def shifted(self, values: NDArray[Any], offset: int) -> NDArray[Any]:
        """For each token, the value of the token at this offset from it; 0 or false beyond its segment."""

    def matches(self, gazetteer: Gazetteer) -> Matches:
        """Where its names stand. The longest wins."""


class RuleMatches(NamedTuple):
    """Names that one list or rule finds with no model: tokens `first[i]` up to `stop[i]`, all in one segment."""

    first: Indices
    stop: Indices
    #: Any name that `Types.resolve` knows, such as `PER`. Matches of another type are features only.
    type: str
    confidence: float
    reason: Message
    #: Whether its matches, of one word each, count towards suggesting that word throughout the collection.
    recurs: bool = False


class Language(ABC):
    """Tokens and features. Feature names identify weights, so they are unique and stay the same between runs."""

    #: What becomes of words that are suffixes: tokens of their own (the paper's SE), a feature of the word before them
    #: (FE), or nothing (RE). For no processing, `split` leaves them on their stems.
    suffixes: Literal["separate", "feature", "drop"] = "separate"
    #: The families that are switched off.
    without: frozenset[str] = frozenset()
    #: Changes whenever a function here would answer differently, as with other clusters, so that training follows.
    #: Feature names, offsets, gazetteer entries and the other settings here are covered already.
    fingerprint: str = ""
    #: The coefficient of the squared weights in the training objective, CRFsuite's `c2`.
    l2_penalty: float = 0.3

    def prepare(self, segment: str) -> str:
        """The segment rewritten with the same length, for what a single chunk cannot tell, such as its script."""
        return segment

    def split(self, chunk: str) -> Sequence[tuple[int, int, str]]:
        """The start, end and form of each token in a stretch of text that holds no U+0020."""
        if chunk.isalpha():
            return [(0, len(chunk), normalize("NFC", chunk))]
        if chunk[-1] in ",." and (last := len(chunk) - 1) and chunk[:last].isalpha():
            return [(0, last, normalize("NFC", chunk[:last])), (last, last + 1, chunk[last])]
        return [(*match.span(), normalize("NFC", match[0])) for match in TOKEN.finditer(chunk)]

    def word(self, form: str) -> Word:
        key = form.casefold()
        return Word(form, key, key)

    @abstractmethod
    def families(self) -> Mapping[str, Sequence[Feature]]:
        """Every feature, by family. It is called once. The engine adds a bias and the edges of the segment."""

    def leans_on_rules(self, word: Word) -> bool:
        """Whether little but the rules tells a model if this word is a name, so that they should count for more."""
        return False

    def is_ambiguous(self, word: Word) -> bool:
        """Whether the word is often no name, and nothing in its spelling shows when it is one."""
        return False

    def may_recur(self, word: Word) -> bool:
        """Whether to count across the collection how often the rules that recur find this word."""
        return False

    def match_rules(self, tokens: Tokens) -> Iterable[RuleMatches]:
        """What lists and rules find. Where matches overlap, the more confident wins.

        They are the suggestions while there is no model, and fade as it learns its first few hundred names. Their types
        and steps of confidence are always a feature, unless the family `guess` is switched off.
        """
        return ()
