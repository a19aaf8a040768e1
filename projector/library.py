"""The observed documents of a collection, as verses of tokens with the names in their source."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ner.documents import Document
from ner.parallel import Passage
from ner.spans import Span, Suggestion
from ner.suggester import Setup
from projector import tagger
from projector.batches import Pair
from projector.corpus.layouts import LONGEST_VERSE
from projector.corpus.pairing import family, verses
from projector.memory import SideMemory, holding
from projector.readings import Reading
from projector.words import Tokens, Vocabulary


class Stretch(NamedTuple):
    """One side of a verse, as a range of its document's tokens."""

    reading: Reading
    first: int
    after: int

    @property
    def tokens(self) -> Tokens:
        return self.reading.tokens[self.first : self.after]


class Mention(NamedTuple):
    """A name in the source, over a range of its document's tokens. One that no person marked is `pending`."""

    first: int
    after: int
    span: Span
    pending: Suggestion | None = None


class Entry(NamedTuple):
    """A verse. `pair` is what the ranker sees of it, if it has both sides and they are not too long."""

    source: Stretch | None
    target: Stretch | None
    mentions: list[Mention]
    pair: Pair | None

    @property
    def done(self) -> bool:
        """Whether it has a translation that a person has finished."""
        return bool(self.target and self.target.reading.document.done)


class Library:
    def __init__(self, setup: Setup, threshold: float) -> None:
        self.types, self.threshold = setup.types, threshold
        self.vocabulary = Vocabulary()
        self.readings: dict[str, Reading] = {}
        self._families: defaultdict[str, set[str]] = defaultdict(set)
        self._entries: dict[str, list[Entry]] = {}
        self.given = {
            name: kind
            for text, wanted in sorted(setup.names.items())
            if (kind := setup.types.resolve(wanted)) and (name := self.vocabulary.name(text))
        }
        self._no_names = {self.vocabulary.name(text) for text, wanted in setup.names.items() if not wanted}
        self.tags: tagger.Tags = {}
        self.source_memory = SideMemory("source", setup.types, self.given)
        self.target_memory = SideMemory("target", setup.types, {})

    def observe(self, documents: Sequence[Document], removed: Sequence[str]) -> set[str]:
        """Returns the other documents that share a family, or a name whose verdict changed, with these."""
        changed = {name for name in removed if self.readings.pop(name, None)}
        for name in changed:
            self._families[family(name)].discard(name)
        for document in documents:
            if document.name not in self.readings or self.readings[document.name].document != document:
                self.readings[document.name] = Reading(document, self.vocabulary)
                self._families[family(document.name)].add(document.name)
                changed.add(document.name)
        names = self.source_memory.update(self.readings, changed) | self.target_memory.update(self.readings, changed)
        others = {name: reading for name, reading in self.readings.items() if name not in changed}
        families = {family(name) for name in changed | holding(others, names)}
        for stale in families:
            self._entries.pop(stale, None)
        affected = {name for stale in families for name in self._families[stale]} - {one.name for one in documents}
        return {name for name in affected if not self.readings[name].document.done}

    def use_tags(self, tags: tagger.Tags) -> None:
        if tags != self.tags:
            self.tags = tags
            self._entries.clear()

    def entries(self, names: Iterable[str]) -> list[Entry]:
        """The verses that have a side in one of these documents."""
        wanted = {self.readings[name] for name in names}
        return [
            entry
            for stem in sorted({family(reading.document.name) for reading in wanted})
            for entry in self._family_entries(stem)
            if (entry.target and entry.target.reading in wanted) or (entry.source and entry.source.reading in wanted)
        ]

    def _family_entries(self, stem: str) -> list[Entry]:
        if stem not in self._entries:
            found = verses(self.readings[name].document for name in self._families[stem])
            self._entries[stem] = [self._entry(self._stretch(one.source), self._stretch(one.target)) for one in found]
        return self._entries[stem]

    def _stretch(self, passage: Passage | None) -> Stretch | None:
        if not passage:
            return None
        reading = self.readings[passage.document.name]
        return Stretch(reading, *reading.range(passage.segment))

    def _entry(self, source: Stretch | None, target: Stretch | None) -> Entry:
        mentions = self._mentions(source) if source else []
        if not (source and target and all(0 < side.after - side.first <= LONGEST_VERSE for side in (source, target))):
            return Entry(source, target, mentions, None)
        ranges = [(mention.first - source.first, mention.after - source.first) for mention in mentions]
        return Entry(source, target, mentions, Pair(source.tokens, target.tokens, ranges))

    def _mentions(self, source: Stretch) -> list[Mention]:
        """The human spans, and the known names that nobody has marked or refused here."""
        reading, first, after = source
        mentions = [Mention(*mark[:3]) for mark in reading.marks(first, after) if self.types.resolve(mark.span.type)]
        if reading.document.done:
            return mentions
        free, marked = first, {mention.first for mention in mentions}
        for start, end, name in self.source_memory.finder.find(reading.shapes, first, after):
            if start < free or start in marked:
                continue
            kind, confidence, _ = self.source_memory.verdicts[name]
            if kind and confidence >= self.threshold and reading.may_offer(reading.bounds(start, end)):
                span = Span(*reading.bounds(start, end), kind)
                reason = "on the lead's list of names" if name in self.given else "marked elsewhere in the source"
                mentions.append(Mention(start, end, span, Suggestion(span, confidence, reason)))
                free = end
        return mentions + self._tagged(source, mentions) if self.tags else mentions

    def _tagged(self, source: Stretch, known: list[Mention]) -> list[Mention]:
        """The pretrained tagger's names. What people have said of a name, here or elsewhere, comes before it."""
        reading, found = source.reading, []
        taken = {token for mention in known for token in range(mention.first, mention.after)}
        for first, after, label, chance in self.tags.get(tagger.digest(*source), ()):
            start, end, kind = source.first + first, source.first + after, self.types.resolve(label)
            name = reading.name(start, end)
            decided = name in self.source_memory.verdicts or name in self._no_names
            free = reading.may_offer(reading.bounds(start, end)) and taken.isdisjoint(range(start, end))
            if kind and free and not decided and chance >= self.threshold:
                span = Span(*reading.bounds(start, end), kind)
                found.append(Mention(start, end, span, Suggestion(span, chance, "found by the pretrained tagger")))
        return found
