"""Names that the unlabelled text gives away: a word that often stands where only names do is a name everywhere."""

from collections import Counter
from collections.abc import Iterator, Mapping

import numpy as np

from ner.crf.corpus import Corpus, EncodedDocument
from ner.crf.density import NameDensity
from ner.messages import Message
from ner.name_memory import UNMARKED, NameCounts, WordIndex
from ner.spans import Span, Suggestion

#: A word is a name if recurring rules find at least this share of its occurrences.
_LEAST_SHARE = 0.3
_CONFIDENCE = 0.49
_REASON = Message("Across the collection, this word stands where names do.")


class RecurringNames:
    """For each word that `Language.may_recur`, how often the rules that recur gave it each type, and how often none."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus, self._may_recur = corpus, corpus.vocabulary.language.may_recur
        self._counts, self._index = NameCounts[str](), WordIndex()
        #: The type of each key that is a name.
        self._names: dict[str, str] = {}
        #: Where it is low, no word is suggested.
        self.density = NameDensity()

    def observe(self, changes: Mapping[str, EncodedDocument | None]) -> set[str]:
        """Take in new, changed or removed texts. Returns the documents whose first suggestions may now differ."""
        counts: dict[str, Counter[tuple[str, str]]] = {document: Counter() for document in changes}
        words, was_low = self._corpus.vocabulary.words, self.density.is_low
        for document in changes:
            self.density.remove(document)
        for group, batch in self._corpus.batches(filter(None, changes.values())):
            self.density.add([entry.document.name for entry in group], batch)
            tokens = np.flatnonzero(batch.word_mask(self._may_recur))
            rules = [rule for rule in batch.rule_matches if rule.recurs] if len(tokens) else []
            found = {first: rule.type for rule in rules for first in rule.first.tolist()}
            for token, text, word in zip(tokens.tolist(), batch.texts_of(tokens), batch.ids[tokens], strict=True):
                counts[group[text].document.name][words[word].key, found.get(token, UNMARKED)] += 1
        changed: set[str] = set()
        for document, new in counts.items():
            self._index.replace(
                document, *({key for key, _ in each} for each in (self._counts.in_document(document), new))
            )
            changed |= self._counts.replace(document, new)
        affected = self._index.documents_with([key] for key in changed if self._update(key))
        return affected if self.density.is_low == was_low else set(self._corpus.entries)

    def suggestions(self, entry: EncodedDocument) -> Iterator[Suggestion]:
        if self.density.is_low:
            return
        tokens, vocabulary = entry.tokens, self._corpus.vocabulary
        for token in np.flatnonzero(vocabulary.values_of(self._may_recur, np.bool_)[tokens.ids]).tolist():
            if kind := self._names.get(vocabulary.words[tokens.ids[token]].key):
                yield Suggestion(Span(int(tokens.starts[token]), int(tokens.ends[token]), kind), _CONFIDENCE, _REASON)

    def _update(self, key: str) -> bool:
        """Decide anew whether the word is a name, and return whether that is a change."""
        outcomes, old = self._counts[key], self._names.pop(key, None)
        if outcomes.marked and outcomes.marked >= _LEAST_SHARE * outcomes.total():
            self._names[key] = outcomes.commonest_type
        return self._names.get(key) != old
