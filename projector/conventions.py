"""Where a team puts the bounds of a name: with or without its prefix, and with or without an article beside it."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple
from weakref import WeakKeyDictionary

from ner.documents import Document
from ner.spans import Span, Suggestion
from projector.corpus.parallel import TokenRange
from projector.corpus.prefixes import prefix_at, word_start
from projector.corpus.tokenized import TokenizedDocument
from projector.corpus.vocabulary import Vocabulary

#: A convention takes this many spans, and two thirds of those that show either choice.
_MIN_SPANS = 3
#: A span that somebody corrected counts as this many: it was a choice, where an acceptance may be a habit.
_CORRECTION_WEIGHT = 3
_LONGEST_ARTICLE = 3
_ANY_PREFIX = "prefix"


class _Choices(NamedTuple):
    """Of one document. `weights` is by (edge, whether the span takes it in), and so is the number of `spans`."""

    weights: Counter[tuple[str, bool]]
    spans: Counter[tuple[str, bool]]
    #: The first word of each span that starts at a word with no capital.
    plain_starts: Counter[str]


_choices_by_document: WeakKeyDictionary[TokenizedDocument, _Choices] = WeakKeyDictionary()


@dataclass(frozen=True)
class Conventions:
    """`inside` says of each edge whether names take it in.

    An edge is `prefix` for any prefix that the spelling shows, `prefix X` for one of them, `letters X` for a prefix
    that it does not show, and `before X` or `after X` for a short word.
    """

    inside: Mapping[str, bool] = field(default_factory=dict)

    @classmethod
    def learn(cls, documents: Iterable[TokenizedDocument]) -> "Conventions":
        weights, spans, plain_starts = total = _Choices(Counter(), Counter(), Counter())
        for tokenized in documents:
            if tokenized not in _choices_by_document:
                _choices_by_document[tokenized] = _count_choices(tokenized)
            for summed, counts in zip(total, _choices_by_document[tokenized], strict=True):
                summed.update(counts)  # type: ignore[attr-defined]
        for edge, _ in list(spans):
            if (letters := edge.removeprefix("letters ")) != edge:
                weights[edge, True] = sum(count for word, count in plain_starts.items() if word.startswith(letters))
        return cls(
            {
                edge: inside
                for (edge, inside), count in spans.items()
                if count >= _MIN_SPANS and weights[edge, inside] >= 2 * weights[edge, not inside]
            }
        )

    def apply(self, suggestions: Sequence[Suggestion], target: TokenRange, known: Container[str]) -> list[Suggestion]:
        """The suggestions with the team's bounds. A `known` name loses no word."""
        if not self.inside:
            return list(suggestions)
        text = target.document.text
        return [one._replace(span=self._prefixed(text, self._articled(one.span, target, known))) for one in suggestions]

    def _articled(self, span: Span, target: TokenRange, known: Container[str]) -> Span:
        tokenized = target.tokenized
        first, stop = tokenized.token_bounds(span)
        may_shrink = tokenized.name(first, stop) not in known
        for edge, inside, bounds in _articles(target, first, stop):
            if self.inside.get(edge, inside) != inside and (may_shrink or not inside):
                start, end = tokenized.bounds(*bounds)
                span = span._replace(start=start) if edge.startswith("before") else span._replace(end=end)
        return span

    def _prefixed(self, text: str, span: Span) -> Span:
        if prefix := prefix_at(text, span.start):
            inside = self.inside.get(f"prefix {text[slice(*prefix)].lower()}", self.inside.get(_ANY_PREFIX))
            return span if inside is None or prefix[1] >= span.end else span._replace(start=prefix[not inside])
        # At least three letters stay.
        for cut in range(min(span.end - 3, span.start + 8), span.start, -1):
            if self.inside.get(f"letters {text[span.start : cut]}") is False:
                return span._replace(start=cut)
        return span


def conventional_cuts(documents: Iterable[Document]) -> set[tuple[str, int]]:
    """The document and offset of each span that leaves a prefix out, where the team does so as a rule."""
    vocabulary = Vocabulary()
    annotated = [TokenizedDocument(document, vocabulary) for document in documents if document.spans]
    inside = Conventions.learn(annotated).inside
    return {
        (document.name, span.start)
        for document in (tokenized.document for tokenized in annotated)
        for span in document.spans
        if any(inside.get(edge) is False for edge, _ in _prefixes(document.text, span))
    }


def _count_choices(tokenized: TokenizedDocument) -> _Choices:
    choices = _Choices(Counter(), Counter(), Counter())
    text, rejected = tokenized.document.text, tokenized.document.rejected
    old_starts, old_ends = {start for start, _ in rejected}, {end for _, end in rejected}
    for bounds, annotations in tokenized.segment_annotations("target").items():
        for first, stop, span, _ in annotations:
            articles = [choice[:2] for choice in _articles(TokenRange(tokenized, *bounds), first, stop)]
            for choice in (*_prefixes(text, span), *articles):
                # Old bounds that share the other end show that this end was moved.
                corrected = span.start in old_starts if choice[0].startswith("after") else span.end in old_ends
                choices.weights[choice] += _CORRECTION_WEIGHT if corrected else 1
                # Prepositions stand before names all the time, which says nothing of `von Humboldt`.
                choices.spans[choice] += corrected or choice[1] or not choice[0].startswith("before")
            if word_start(text, span.start) == span.start and tokenized.word(first).islower():
                choices.plain_starts[tokenized.word(first)] += 1
    return choices


def _prefixes(text: str, span: Span) -> list[tuple[str, bool]]:
    """The edges that the span's prefix is, each with whether the span takes it in."""
    if prefix := prefix_at(text, span.start):
        return [(edge, span.start == prefix[0]) for edge in (_ANY_PREFIX, f"prefix {text[slice(*prefix)].lower()}")]
    letters = text[word_start(text, span.start) : span.start]
    return [(f"letters {letters}", False)] if letters.islower() else []


def _articles(target: TokenRange, first: int, stop: int) -> Iterator[tuple[str, bool, tuple[int, int]]]:
    """Each short word at an edge of a range: whether it is inside, and the range with the other choice."""
    tokenized = target.tokenized
    edges = [("before", False, first - 1, first - 1, stop), ("after", False, stop, first, stop + 1)]
    if stop - first > 1:
        edges += [("before", True, first, first + 1, stop), ("after", True, stop - 1, first, stop - 1)]
    for side, inside, token, other_first, other_stop in edges:
        word = tokenized.folded[token] if target.first <= token < target.stop else ""
        is_short = len(word) <= _LONGEST_ARTICLE and word.isalpha() and word.islower()
        if is_short and not (tokenized.is_inner_hyphen(token - 1) or tokenized.is_inner_hyphen(token + 1)):
            yield f"{side} {word}", inside, (other_first, other_stop)
