"""The names in the source that nobody has labelled, for a lead to give each a type once."""

from collections import Counter
from collections.abc import Iterable

from ner.documents import Document
from ner.parallel import UntypedName
from ner.spans import segment_at
from ner.suggester import Setup
from projector.corpus.capitals import inner_words, proper_runs, proper_words
from projector.corpus.tokenized import NameMatcher, TokenizedDocument
from projector.corpus.vocabulary import Vocabulary
from projector.names.bible_names import proper_words_of_bible
from projector.names.lists import NameLists

#: A name counts half if the same word without a capital is this share of the text.
_COMMON_WORD_SHARE = 1 / 5000


def untyped_names(documents: Iterable[Document], setup: Setup) -> list[UntypedName]:
    """The commonest first, but later the more a word is also in use without its capital, as a pronoun for God is.

    Names that a person has marked or rejected anywhere, or has given a type, are left out. Those that a list knows
    come last.
    """
    vocabulary = Vocabulary()
    tokenized_documents = [
        TokenizedDocument(document, vocabulary) for document in sorted(documents, key=lambda document: document.name)
    ]
    inner = inner_words(tokenized_documents, "source", vocabulary)
    proper = proper_words(inner)
    known = set(vocabulary.names(setup.names))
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
            starts = (at for at in range(*bounds) if tokenized.folded[at] in proper and at not in labelled)
            for first, stop in proper_runs(tokenized, starts, bounds[1]):
                counts[tokenized.name(first, stop)] += 1
                places.setdefault(tokenized.name(first, stop), (tokenized, first, stop))
    common_count = 2 + _COMMON_WORD_SHARE * inner.total()
    order = sorted(counts, key=lambda name: -counts[name] / (1 + (inner[name.lower()] / common_count) ** 2))
    lists = NameLists(setup.lists, setup.types)
    listed = {*lists.own, *(lists.bible if proper_words_of_bible(inner, lists.bible) else ())}
    order.sort(key=listed.__contains__)
    return [_untyped_name(counts[name], *places[name], is_listed=name in listed) for name in order]


def _untyped_name(count: int, tokenized: TokenizedDocument, first: int, stop: int, *, is_listed: bool) -> UntypedName:
    document = tokenized.document
    start, end = tokenized.bounds(first, stop)
    reference = document.segments[segment_at(document.segments, start) or 0].reference
    return UntypedName(tokenized.text_at((start, end)), count, document.name, reference, start, end, is_listed)
