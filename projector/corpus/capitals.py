"""What capitals say of the words on one side of a collection."""

from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np

from ner.spans import Side
from projector.corpus.tokenized import TokenBounds, TokenizedDocument
from projector.corpus.vocabulary import END, FORM, START, Vocabulary


def inner_words(tokenized_documents: Iterable[TokenizedDocument], side: Side, vocabulary: Vocabulary) -> Counter[str]:
    """How often each folded word stands inside a sentence."""
    forms = [np.zeros(0, np.intp)]
    for tokenized in tokenized_documents:
        tokens = tokenized.tokens
        attributes = vocabulary.attributes.take(tokens[:, FORM])
        # An apostrophe between two words, as in French `d’Abraham`, opens no quotation.
        attached = tokens[1:, START] == tokens[:-1, END]
        stops = attributes["stop"].copy()
        stops[1:-1] &= ~(attributes["joiner"][1:-1] & attributes["word"][:-2] & attached[:-1] & attached[1:])
        inner = np.zeros(len(tokens), np.bool_)
        for first, stop in tokenized.segment_annotations(side):
            # In a heading with a capital on most words, capitals tell nothing.
            if stop - first > 12 or 2 * attributes["capital"][first:stop].sum() <= stop - first + 1:
                inner[first + 1 : stop] = True
        forms.append(tokens[1:, FORM][inner[1:] & ~stops[:-1]])
    used, counts = np.unique(np.concatenate(forms), return_counts=True)
    words: Counter[str] = Counter()
    for word, count in zip(vocabulary.folded(used[:, None]), counts.tolist(), strict=True):
        words[word] += count
    return words


def proper_words(inner: Counter[str], times: int = 1) -> set[str]:
    """The words that have a capital inside a sentence more than so many `times` as often as they have none."""
    return {
        word
        for word, count in inner.items()
        if len(word) > 1 and word[0].isupper() and count > times * inner[word.lower()]
    }


def proper_runs(tokenized: TokenizedDocument, starts: Iterable[int], limit: int) -> Iterator[TokenBounds]:
    """Each run of these tokens, which come in order. A run takes in the rest of a hyphenated word, up to `limit`."""
    first = stop = -1
    for at in starts:
        if at > stop:
            if first >= 0:
                yield first, stop
            first = at
        stop = max(stop, at + 1)
        while stop + 1 < limit and tokenized.is_inner_hyphen(stop):
            stop += 2
    if first >= 0:
        yield first, stop
