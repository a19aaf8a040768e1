"""The names in the source that nobody has labelled, for a lead to give each a type once."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise

from ner.documents import Document
from ner.parallel import UntypedName
from ner.spans import Side, segment_at
from projector.corpus.tokenized import NameMatcher, TokenizedDocument
from projector.corpus.vocabulary import SENTENCE_BOUNDARIES, Vocabulary

#: A name counts half if the same word without a capital is this share of the text.
_COMMON_WORD_SHARE = 1 / 5000


def untyped_names(documents: Iterable[Document], given: Iterable[str] = ()) -> list[UntypedName]:
    """The commonest first, but later the more a word is also in use without its capital, as a pronoun for God is.

    Names that a person has marked or rejected anywhere, or has `given` a type, are left out.
    """
    vocabulary = Vocabulary()
    tokenized_documents = [
        TokenizedDocument(document, vocabulary) for document in sorted(documents, key=lambda document: document.name)
    ]
    inner = _inner_words(tokenized_documents, "source")
    proper = _proper(inner)
    known = {vocabulary.name(text) for text in given}
    for tokenized in tokenized_documents:
        known.update(tokenized.rejected_names("source"))
        annotations = (
            annotation for inside in tokenized.segment_annotations("source").values() for annotation in inside
        )
        known.update(
            tokenized.name(annotation.first, annotation.stop) for annotation in annotations if annotation.whole
        )
    matcher = NameMatcher(known)
    counts: Counter[str] = Counter()
    places: dict[str, tuple[TokenizedDocument, int, int]] = {}
    for tokenized in tokenized_documents:
        for bounds in tokenized.segment_annotations("source"):
            labelled = {at for first, stop, _ in matcher.find(tokenized.folded, *bounds) for at in range(first, stop)}
            for first, stop in _runs(tokenized, [at for at in range(*bounds) if at not in labelled], proper):
                counts[tokenized.name(first, stop)] += 1
                places.setdefault(tokenized.name(first, stop), (tokenized, first, stop))
    common_count = 2 + _COMMON_WORD_SHARE * inner.total()
    order = sorted(counts, key=lambda name: -counts[name] / (1 + (inner[name.lower()] / common_count) ** 2))
    return [_untyped_name(counts[name], *places[name]) for name in order]


def proper_words(tokenized_documents: Iterable[TokenizedDocument], side: Side) -> set[str]:
    """The words of one side that have a capital inside a sentence more often than they have none."""
    return _proper(_inner_words(tokenized_documents, side))


def _inner_words(tokenized_documents: Iterable[TokenizedDocument], side: Side) -> Counter[str]:
    """How often each word stands inside a sentence."""
    inner: Counter[str] = Counter()
    for tokenized in tokenized_documents:
        for first, stop in tokenized.segment_annotations(side):
            folded = tokenized.folded[first:stop]
            # In a heading with a capital on most words, capitals tell nothing.
            if len(folded) > 12 or 2 * sum(word[0].isupper() for word in folded) <= len(folded) + 1:
                inner.update(word for before, word in pairwise(folded) if before not in SENTENCE_BOUNDARIES)
    return inner


def _proper(inner: Counter[str]) -> set[str]:
    return {
        word for word, count in inner.items() if len(word) > 1 and word[0].isupper() and count > inner[word.lower()]
    }


def _runs(tokenized: TokenizedDocument, tokens: list[int], proper: set[str]) -> Iterator[tuple[int, int]]:
    """Each run of proper words among these tokens. A run takes in the rest of a hyphenated word."""
    first = stop = -1
    for at in tokens:
        joined = at == stop and tokenized.bounds(at, at + 1)[0] == tokenized.bounds(first, stop)[1]
        hyphen = joined and tokenized.folded[at] == "-" and "".join(tokenized.folded[at + 1 : at + 2]).isalpha()
        if at == stop and (hyphen or (joined and tokenized.folded[at - 1] == "-") or tokenized.folded[at] in proper):
            stop += 1
        elif tokenized.folded[at] in proper:
            if first >= 0:
                yield first, stop
            first, stop = at, at + 1
    if first >= 0:
        yield first, stop


def _untyped_name(count: int, tokenized: TokenizedDocument, first: int, stop: int) -> UntypedName:
    document = tokenized.document
    start, end = tokenized.bounds(first, stop)
    reference = document.segments[segment_at(document.segments, start) or 0].reference
    return UntypedName(tokenized.text_at((start, end)), count, document.name, reference, start, end)
