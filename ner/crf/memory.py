"""The CRF's name memory: a decision reaches every other document at once, until a model has learnt it."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from ner.crf.corpus import EncodedDocument
from ner.crf.features.phrases import LONGEST_NAME
from ner.crf.hashing import hashes
from ner.crf.language import Word
from ner.crf.postings import Postings
from ner.crf.vocabulary import KEY, STEM, Vocabulary
from ner.messages import Message, plural
from ner.name_memory import REJECTED, NameCounts
from ner.spans import Bounds, Span, Suggestion

#: The confidence in a name is (marked + this) / (occurrences + 1): 0.78 when marked once, as plain matching scores.
_PRIOR = 0.56
#: The memory leaves a name to the model, unless the model has not learnt this share of its annotations.
_UNLEARNT_SHARE = 0.5
#: It also leaves to the model an ambiguous word that it is less sure of than this, such as one that was marked once.
_LEAST_IF_AMBIGUOUS = 0.8


class _Name(NamedTuple):
    """The keys of its words, or the stem for the last. `Rose` is not `rose`."""

    lower_case: bool
    words: tuple[str, ...]


class Recall(NamedTuple):
    """What the memory says of one document. The suggestions may overlap."""

    #: From decisions that the model has not learnt.
    fresh: list[Suggestion]
    #: From those that it has, for as long as it has had too little training data to be relied on.
    learnt: list[Suggestion]
    refused: set[Bounds]


@lru_cache(maxsize=4096)
def marked_before(entity_type: str, count: int) -> Message:
    return plural(
        "This name has been marked as %(type)s once.",
        "This name has been marked as %(type)s %(count)s times.",
        count,
        type=entity_type,
    )


class NameMemory:
    """Human spans and rejections in all documents, done or not, by the name they concern."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._entries: dict[str, EncodedDocument] = {}
        #: The decisions in all documents, and in those that the model has not learnt.
        self._counts, self._unlearnt = NameCounts[_Name](), NameCounts[_Name]()
        self._index = Postings(vocabulary)
        #: The names that change suggestions, by their first word.
        self._active: dict[str, set[_Name]] = {}
        #: The cache of `_times_unmarked`.
        self._unmarked: dict[_Name, int] = {}
        self._digests: Mapping[str, str] = {}
        self._young = True

    def observe(self, changes: Mapping[str, EncodedDocument | None]) -> set[str]:
        """Take in new, changed or removed documents. Returns the other pending ones whose recall may now differ."""
        changed: set[_Name] = set()
        recounted: set[_Name] = set()
        names_of = cache(_names)  # Documents then share their names, which saves time and memory.
        for document, new in changes.items():
            old = self._entries.pop(document, None)
            if new:
                self._entries[document] = new
            if not (old and new and np.array_equal(old.tokens.ids, new.tokens.ids)):
                self._index.replace(document, new)
            changed |= self._counts.replace(document, Counter(self._decisions(new, names_of)) if new else {})
            changed |= self._count_unlearnt(document)
            for entry in (old, new):
                if entry and entry.document.done:
                    recounted.update(name for _, _, names in self._occurrences(entry) for name in names)
        relevant = {name for name in changed if self._update_active(name)} | recounted
        for name in changed | recounted:
            self._unmarked.pop(name, None)
        if self._entries.keys() <= changes.keys():
            return set()
        affected = self._index.documents_with(name.words for name in relevant)
        return {name for name in affected - changes.keys() if not self._entries[name].document.done}

    def learnt(self, digests: Mapping[str, str], *, young: bool) -> None:
        """Note which documents the model in use has learnt, and whether it still needs help with their names."""
        was_learnt = {document: self._is_learnt(entry) for document, entry in self._entries.items()}
        changed = set(self._counts.totals) if young != self._young else set()
        self._digests, self._young = digests, young
        for document, entry in self._entries.items():
            if self._is_learnt(entry) != was_learnt[document]:
                changed |= self._count_unlearnt(document)
        for name in changed:
            self._update_active(name)

    def recall(self, entry: EncodedDocument) -> Recall:
        recall = Recall([], [], set())
        for first, stop, names in self._occurrences(entry):
            bounds = _bounds(entry, first, stop)
            name = max(names, key=lambda name: (self._counts[name].total(), name))
            outcomes = self._counts[name]
            if outcomes.is_refused:
                recall.refused.add(bounds)
                continue
            unlearnt = self._is_unlearnt(name)
            entity_type = (self._unlearnt[name] if unlearnt else outcomes).commonest_type
            confidence = (outcomes.marked + _PRIOR) / (outcomes.total() + self._times_unmarked(name) + 1)
            if not unlearnt and confidence < _LEAST_IF_AMBIGUOUS and self._is_ambiguous(entry, first, stop):
                continue
            suggestion = Suggestion(
                Span(*bounds, entity_type), round(confidence, 3), marked_before(entity_type, outcomes[entity_type])
            )
            (recall.fresh if unlearnt else recall.learnt).append(suggestion)
        return recall

    def _decisions(
        self, entry: EncodedDocument, names_of: Callable[[tuple[Word, ...]], set[_Name]]
    ) -> Iterator[tuple[_Name, str]]:
        """The decisions on whole words, or words less their endings. A slip of the mouse inside a word is neither."""
        document, tokens = entry.document, entry.tokens
        decided = [*document.spans, *((*bounds, REJECTED) for bounds in document.rejected)]
        firsts = np.searchsorted(tokens.starts, [start for start, _, _ in decided]).tolist()
        stops = np.searchsorted(tokens.starts, [end for _, end, _ in decided]).tolist()
        for (start, end, entity_type), first, stop in zip(decided, firsts, stops, strict=True):
            if not 0 < stop - first <= LONGEST_NAME or tokens.starts[first] != start:
                continue
            named = self._words(entry, first, stop)
            if (
                end < tokens.ends[stop - 1]
                and self._key(document.text[tokens.starts[stop - 1] : end]) != named[-1].stem
            ):
                continue
            if entity_type == REJECTED or sum(map(str.isalnum, "".join(map(KEY, named)))) > 1:
                for name in names_of(tuple(named)):
                    yield name, entity_type

    def _key(self, text: str) -> str:
        language = self._vocabulary.language
        return "".join(language.word(form).key for _, _, form in language.split(language.prepare(text)))

    def _words(self, entry: EncodedDocument, first: int = 0, stop: int | None = None) -> list[Word]:
        return list(map(self._vocabulary.words.__getitem__, entry.tokens.ids[first:stop].tolist()))

    def _is_ambiguous(self, entry: EncodedDocument, first: int, stop: int) -> bool:
        return stop - first == 1 and self._vocabulary.language.is_ambiguous(*self._words(entry, first, stop))

    def _is_learnt(self, entry: EncodedDocument) -> bool:
        return entry.is_example and self._digests.get(entry.document.name) == entry.digest

    def _count_unlearnt(self, document: str) -> set[_Name]:
        learnt = document in self._entries and self._is_learnt(self._entries[document])
        return self._unlearnt.replace(document, {} if learnt else self._counts.in_document(document))

    def _is_unlearnt(self, name: _Name) -> bool:
        return 0 < self._unlearnt[name].marked >= _UNLEARNT_SHARE * self._counts[name].marked

    def _update_active(self, name: _Name) -> bool:
        """Make the name active or not, as its decisions now say. Returns whether it is or was."""
        outcomes = self._counts[name]
        same_start = self._active.pop(name.words[0], set())
        was_active = name in same_start
        if outcomes.is_refused or self._is_unlearnt(name) or (self._young and outcomes.marked):
            same_start.add(name)
        else:
            same_start.discard(name)
            self._unmarked.pop(name, None)
        if same_start:
            self._active[name.words[0]] = same_start
        return was_active or name in same_start

    def _occurrences(self, entry: EncodedDocument) -> Iterator[tuple[int, int, list[_Name]]]:
        """Each range of tokens that spells active names."""
        active = self._active
        words = self._words(entry) if active else []
        for first in [place for place, word in enumerate(words) if word.key in active or word.stem in active]:
            same_start = active.get(words[first].key, set()) | active.get(words[first].stem, set())
            for stop in sorted({first + len(name.words) for name in same_start}):
                names = [name for name in _names(words[first:stop]) if name in same_start]
                whole = names and stop <= len(words) and not (words[first].suffix or words[stop - 1].suffix)
                if whole and not entry.tokens.first[first + 1 : stop].any():
                    yield first, stop, names

    def _times_unmarked(self, name: _Name) -> int:
        """How often the name stands in done documents, not rejected, with no human span over it."""
        if name not in self._unmarked:
            self._unmarked[name] = 0
            vocabulary, length = self._vocabulary, len(name.words)
            keys, stems, last_word = vocabulary.hashed(KEY), vocabulary.hashed(STEM), hashes(name.words[-1:])
            for entry in (self._entries[document] for document in self._index.documents_with([name.words])):
                if not entry.document.done:
                    continue
                ids = entry.tokens.ids
                for last in np.flatnonzero((keys[ids] == last_word) | (stems[ids] == last_word)).tolist():
                    first = max(0, last + 1 - length)
                    if entry.unmarked[last] and name in _names(self._words(entry, first, last + 1)):
                        self._unmarked[name] += _bounds(entry, first, last + 1) not in entry.document.rejected
        return self._unmarked[name]


def _bounds(entry: EncodedDocument, first: int, stop: int) -> Bounds:
    return int(entry.tokens.starts[first]), int(entry.tokens.ends[stop - 1])


def _names(words: Sequence[Word]) -> set[_Name]:
    lower_case, head = words[0].form[:1].islower(), tuple(word.key for word in words[:-1])
    return {_Name(lower_case, (*head, last)) for last in (words[-1].key, words[-1].stem)}
