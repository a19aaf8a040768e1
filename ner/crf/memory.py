"""The CRF's name memory: a decision reaches every other document at once, until a model has learnt it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ner.crf.corpus import Entry
from ner.crf.hashing import hashes
from ner.crf.language import Word
from ner.crf.phrases import LONGEST_NAME
from ner.crf.vocabulary import KEY, STEM, Vocabulary
from ner.spans import Bounds, Span, Suggestion
from ner.suggester import is_refused

#: The confidence in a name is (marked + this) / (met + 1): 0.78 when marked once, which is what plain matching scores.
_PRIOR = 0.56
#: A model has learnt a name, and the memory leaves it to the model, unless this share of its marks are news to it.
_NEWS = 0.5


class _Name(NamedTuple):
    """The keys of its words, or the stem for the last. `Rose` is not `rose`."""

    small: bool
    words: tuple[str, ...]


#: A name and its type, or None where it was rejected.
_Decision = tuple[_Name, str | None]


class Recall(NamedTuple):
    """What the memory says of one document. The suggestions may overlap."""

    #: From decisions that the model has not learnt.
    fresh: list[Suggestion]
    #: From those that it has, for as long as it is too young to be relied on.
    learnt: list[Suggestion]
    refused: set[Bounds]


@lru_cache(maxsize=4096)
def marked_before(kind: str, times: int) -> str:
    return f"This name has been marked as {kind} {'once' if times == 1 else f'{times} times'}."


class NameMemory:
    """Human spans and rejections in all documents, done or not, by the name they concern."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._entries: dict[str, Entry] = {}
        self._decisions: dict[str, Counter[_Decision]] = {}
        #: For each name, how often each type or a rejection was decided, in all documents and in those not learnt.
        self._totals: defaultdict[_Name, Counter[str | None]] = defaultdict(Counter)
        self._fresh: defaultdict[_Name, Counter[str | None]] = defaultdict(Counter)
        #: The inverted index: the documents that hold each key or stem.
        self._holders: defaultdict[str, set[str]] = defaultdict(set)
        #: The names that change suggestions, by their first word.
        self._active: dict[str, set[_Name]] = {}
        self._unmarked: dict[_Name, int] = {}
        self._digests: Mapping[str, str] = {}
        self._young = True

    def observe(self, changes: Mapping[str, Entry | None]) -> set[str]:
        """Take in new, changed or removed documents. Returns the other pending ones whose recall may now differ."""
        touched: set[_Name] = set()
        recounted: set[_Name] = set()
        for document, new in changes.items():
            old = self._entries.pop(document, None)
            before = self._decisions.pop(document, Counter())
            after = Counter(self._decided(new)) if new else Counter()
            if new:
                self._entries[document], self._decisions[document] = new, after
            self._reindex(document, old, new)
            for entry, decisions, sign in ((old, before, -1), (new, after, 1)):
                if entry:
                    self._tally(entry, decisions, sign)
                    if entry.document.done and self._active:
                        recounted.update(name for _, _, names in self._sightings(entry) for name in names)
            same_age = old and new and self._is_learnt(old) == self._is_learnt(new)
            touched.update(name for name, _ in ((before - after) + (after - before) if same_age else before + after))
        felt = {name for name in touched if self._review(name)} | recounted
        for name in touched | recounted:
            self._unmarked.pop(name, None)
        affected = set().union(*map(self._documents_with, felt))
        return {name for name in affected - changes.keys() if not self._entries[name].document.done}

    def learnt(self, digests: Mapping[str, str], *, young: bool) -> None:
        """Note which documents the model in use has learnt, and whether it still needs help with their names."""
        aged = [(entry, self._is_learnt(entry)) for entry in self._entries.values()]
        self._digests, was_young, self._young = digests, self._young, young
        touched = set(self._totals) if young != was_young else set()
        for entry, was_learnt in aged:
            if self._is_learnt(entry) != was_learnt:
                for (name, kind), times in self._decisions[entry.document.name].items():
                    _add(self._fresh, name, kind, times if was_learnt else -times)
                    touched.add(name)
        for name in touched:
            self._review(name)

    def recall(self, entry: Entry) -> Recall:
        recall = Recall([], [], set())
        for first, stop, names in self._sightings(entry):
            bounds = _bounds(entry, first, stop)
            name = max(names, key=lambda name: (self._totals[name].total(), name))
            totals = self._totals[name]
            if _is_refused(totals):
                recall.refused.add(bounds)
                continue
            news = self._is_news(name)
            _, kind = max((times, kind) for kind, times in (self._fresh[name] if news else totals).items() if kind)
            confidence = (_marks(totals) + _PRIOR) / (totals.total() + self._times_unmarked(name) + 1)
            suggestion = Suggestion(Span(*bounds, kind), round(confidence, 3), marked_before(kind, totals[kind]))
            (recall.fresh if news else recall.learnt).append(suggestion)
        return recall

    def _decided(self, entry: Entry) -> Iterator[_Decision]:
        """The decisions on whole words, or words less their endings. A slip of the mouse inside a word is neither."""
        document, tokens = entry.document, entry.tokens
        decided = [*document.spans, *((*bounds, None) for bounds in document.rejected)]
        firsts = np.searchsorted(tokens.starts, [start for start, _, _ in decided]).tolist()
        stops = np.searchsorted(tokens.starts, [end for _, end, _ in decided]).tolist()
        for (start, end, kind), first, stop in zip(decided, firsts, stops, strict=True):
            if not 0 < stop - first <= LONGEST_NAME or tokens.starts[first] != start:
                continue
            named = self._words(entry, first, stop)
            if (
                end < tokens.ends[stop - 1]
                and self._key(document.text[tokens.starts[stop - 1] : end]) != named[-1].stem
            ):
                continue
            if kind is None or sum(letter.isalnum() for word in named for letter in word.key) > 1:
                yield from ((name, kind) for name in _names(named))

    def _key(self, text: str) -> str:
        language = self._vocabulary.language
        return "".join(language.word(form).key for _, _, form in language.split(language.prepare(text)))

    def _words(self, entry: Entry, first: int = 0, stop: int | None = None) -> list[Word]:
        return list(map(self._vocabulary.words.__getitem__, entry.tokens.ids[first:stop].tolist()))

    def _reindex(self, document: str, old: Entry | None, new: Entry | None) -> None:
        if old and new and np.array_equal(old.tokens.ids, new.tokens.ids):
            return
        for entry, update in ((old, set.discard), (new, set.add)):
            words = self._words(entry) if entry else []
            for term in {word.key for word in words} | {word.stem for word in words}:
                update(self._holders[term], document)

    def _is_learnt(self, entry: Entry) -> bool:
        return entry.teaches and self._digests.get(entry.document.name) == entry.digest

    def _tally(self, entry: Entry, decisions: Counter[_Decision], sign: int) -> None:
        for table in (self._totals,) if self._is_learnt(entry) else (self._totals, self._fresh):
            for (name, kind), times in decisions.items():
                _add(table, name, kind, sign * times)

    def _is_news(self, name: _Name) -> bool:
        return name in self._fresh and 0 < _marks(self._fresh[name]) >= _NEWS * _marks(self._totals[name])

    def _review(self, name: _Name) -> bool:
        """Make the name active or not, as its decisions now say. Returns whether it is or was."""
        totals = self._totals.get(name)
        peers = self._active.pop(name.words[0], set())
        was_active = name in peers
        if totals and (_is_refused(totals) or self._is_news(name) or (self._young and _marks(totals))):
            peers.add(name)
        else:
            peers.discard(name)
            self._unmarked.pop(name, None)
        if peers:
            self._active[name.words[0]] = peers
        return was_active or name in peers

    def _sightings(self, entry: Entry) -> Iterator[tuple[int, int, list[_Name]]]:
        """Each stretch of tokens that spells active names."""
        active = self._active
        words = self._words(entry) if active else []
        for first in [place for place, word in enumerate(words) if word.key in active or word.stem in active]:
            peers = active.get(words[first].key, set()) | active.get(words[first].stem, set())
            for stop in sorted({first + len(name.words) for name in peers}):
                names = [name for name in _names(words[first:stop]) if name in peers]
                whole = names and stop <= len(words) and not (words[first].suffix or words[stop - 1].suffix)
                if whole and not entry.tokens.first[first + 1 : stop].any():
                    yield first, stop, names

    def _documents_with(self, name: _Name) -> set[str]:
        return set.intersection(*sorted((self._holders[word] for word in name.words), key=len))

    def _times_unmarked(self, name: _Name) -> int:
        """How often the name stands in done documents, not rejected, with no human span over it."""
        if name not in self._unmarked:
            self._unmarked[name] = 0
            vocabulary, length = self._vocabulary, len(name.words)
            keys, stems, wanted = vocabulary.hashed(KEY), vocabulary.hashed(STEM), hashes(name.words[-1:])
            for entry in (self._entries[document] for document in self._documents_with(name)):
                if not entry.document.done:
                    continue
                ids = entry.tokens.ids
                for last in np.flatnonzero((keys[ids] == wanted) | (stems[ids] == wanted)).tolist():
                    first = max(0, last + 1 - length)
                    if entry.unmarked[last] and name in _names(self._words(entry, first, last + 1)):
                        self._unmarked[name] += _bounds(entry, first, last + 1) not in entry.document.rejected
        return self._unmarked[name]


def _bounds(entry: Entry, first: int, stop: int) -> Bounds:
    return int(entry.tokens.starts[first]), int(entry.tokens.ends[stop - 1])


def _names(words: list[Word]) -> set[_Name]:
    small, head = words[0].form[:1].islower(), tuple(word.key for word in words[:-1])
    return {_Name(small, (*head, last)) for last in (words[-1].key, words[-1].stem)}


def _marks(decided: Counter[str | None]) -> int:
    return decided.total() - decided[None]


def _is_refused(decided: Counter[str | None]) -> bool:
    return is_refused(_marks(decided), decided[None])


def _add(table: defaultdict[_Name, Counter[str | None]], name: _Name, kind: str | None, times: int) -> None:
    decided = table[name]
    decided[kind] += times
    if not decided[kind]:
        del decided[kind]
        if not decided:
            del table[name]
