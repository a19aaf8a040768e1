"""The paper's measure, which counts word types and not spans.

Punctuation is dropped, case is kept, and a word takes the label of its first occurrence.
"""

import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ner.evaluation.scores import Score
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
    """Score (word, gold label, predicted label) in corpus order, pooling the types of names."""
    first: dict[str, tuple[str, str]] = {}
    for form, gold, predicted in occurrences:
        first.setdefault(form, (gold, predicted))
    return Score(
        correct=sum(gold == predicted != OTHER for gold, predicted in first.values()),
        predicted=sum(predicted != OTHER for _, predicted in first.values()),
        gold=sum(gold != OTHER for gold, _ in first.values()),
    )


def word_type_score(texts: Iterable[tuple[str, Iterable[Span], Iterable[Span]]]) -> Score:
    """Score a system that finds spans, from (text, gold spans, predicted spans) in corpus order."""
    listed = ((text, sorted(gold), sorted(predicted)) for text, gold, predicted in texts)
    return score_words(
        (word.form, label(word, gold), label(word, predicted))
        for text, gold, predicted in listed
        for word in words(text)
    )
