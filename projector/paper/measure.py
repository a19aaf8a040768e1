"""The paper's measure, which counts word types and not spans.

Punctuation is dropped, case is kept, and a word takes the label of its first occurrence.
"""

import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ner.scores import Score
from ner.spans import Span, overlap
from ner.tokens import tokenise

#: The label of a word that is no name.
OTHER = ""


class Word(NamedTuple):
    form: str
    start: int
    end: int


def is_word(token: str) -> bool:
    return any(map(str.isalnum, token))


def words(text: str) -> Iterator[Word]:
    """The words of a text. Composed and decomposed letters give the same form."""
    for start, end in tokenise(text):
        if is_word(token := text[start:end]):
            yield Word(unicodedata.normalize("NFC", token), start, end)


def label(word: Word, spans: Iterable[Span]) -> str:
    """The type of the first span that touches the word."""
    return next((span.type for span in spans if overlap(span, (word.start, word.end))), OTHER)


def score_words(occurrences: Iterable[tuple[str, str, str]]) -> Score:
    """Score (word, wanted label, offered label) in corpus order, pooling the types of names."""
    first: dict[str, tuple[str, str]] = {}
    for form, wanted, offered in occurrences:
        first.setdefault(form, (wanted, offered))
    return Score(
        correct=sum(wanted == offered != OTHER for wanted, offered in first.values()),
        predicted=sum(offered != OTHER for _, offered in first.values()),
        gold=sum(wanted != OTHER for wanted, _ in first.values()),
    )


def word_type_score(texts: Iterable[tuple[str, Iterable[Span], Iterable[Span]]]) -> Score:
    """Score a system that finds spans, from (text, wanted spans, offered spans) in corpus order."""
    listed = ((text, sorted(wanted), sorted(offered)) for text, wanted, offered in texts)
    return score_words(
        (word.form, label(word, wanted), label(word, offered))
        for text, wanted, offered in listed
        for word in words(text)
    )
