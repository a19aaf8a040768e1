"""The observed documents of a collection, as verses of tokens with the names in their source."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ner.documents import Document
from ner.name_memory import WordIndex
from ner.parallel import Passage, Verse
from ner.spans import Span, Suggestion
from ner.suggester import Setup
from projector.corpus import pairing, source_tagger
from projector.corpus.layouts import LONGEST_VERSE
from projector.corpus.memory import SideMemory
from projector.corpus.tokenized import AnnotatedSpan, TokenizedDocument
from projector.corpus.vocabulary import TokenPair, Tokens, Vocabulary
from projector.names.bible_names import BibleNames
from projector.names.finder import NameFinder
from projector.versification.numbering import original_references

#: A source counts as labelled once people have marked this many of its names.
_MIN_LABELLED = 5


class TokenRange(NamedTuple):
    """One side of a verse, as a range of its document's tokens."""

    tokenized: TokenizedDocument
    first: int
    stop: int

    @property
    def document(self) -> Document:
        return self.tokenized.document

    @property
    def annotations(self) -> list[AnnotatedSpan]:
        return self.tokenized.annotations(self.first, self.stop)

    @property
    def tokens(self) -> Tokens:
        return self.tokenized.tokens[self.first : self.stop]


class Mention(NamedTuple):
    """A name in the source, over a range of its document's tokens. It is `pending` if no person marked it."""

    first: int
    stop: int
    span: Span
    pending: Suggestion | None = None
    #: Whether only the Bible's lists or its capitals speak for it.
    presumed: bool = False


class TokenizedVerse(NamedTuple):
    """A verse. `pair` is what the ranker sees of it, if it has both sides and they are not too long."""

    source: TokenRange | None
    target: TokenRange | None
    mentions: list[Mention]
    pair: TokenPair | None

    @property
    def done(self) -> bool:
        """Whether it has a translation that a person has finished."""
        return bool(self.target and self.target.document.done)


class ParallelCorpus:
    """`tags` are the source tagger's names."""

    def __init__(self, setup: Setup, threshold: float) -> None:
        self.types, self.threshold = setup.types, threshold
        self.vocabulary = Vocabulary()
        self.documents: dict[str, TokenizedDocument] = {}
        self._index = WordIndex()
        self._groups: defaultdict[str, set[str]] = defaultdict(set)
        self._verses: dict[str, list[TokenizedVerse]] = {}
        self.finder = NameFinder(setup, self.vocabulary)
        self.tags: source_tagger.Tags = {}
        self.target_memory = SideMemory("target", setup.types, {})

    def observe(self, documents: Sequence[Document], removed: Sequence[str]) -> set[str]:
        """Returns the other pending documents that share a group, or a name whose verdict changed, with these."""
        changed = {name for name in removed if name in self.documents}
        for name in changed:
            self._index.replace(name, set(self.documents.pop(name).folded), set())
            self._groups[pairing.document_group(name)].discard(name)
        differing = [one for one in documents if not (old := self.documents.get(one.name)) or old.document != one]
        # All are tokenised before any is folded, so that the vocabulary grows once.
        for new in [TokenizedDocument(document, self.vocabulary) for document in differing]:
            document, old = new.document, self.documents.get(new.document.name)
            self.documents[document.name] = new
            if not old or old.document.text != document.text:
                self._index.replace(document.name, set(old.folded if old else ()), set(new.folded))
            self._groups[pairing.document_group(document.name)].add(document.name)
            changed.add(document.name)
        names = self.finder.memory.update(self.documents, changed, self._index)
        names |= self.target_memory.update(self.documents, changed, self._index)
        groups = set(
            map(pairing.document_group, changed | self._index.documents_with(name.split(" ") for name in names))
        )
        for stale in groups:
            self._verses.pop(stale, None)
        affected = {name for stale in groups for name in self._groups[stale]} - {one.name for one in documents}
        return {name for name in affected if not self.documents[name].document.done}

    def use_tags(self, tags: source_tagger.Tags) -> None:
        if tags != self.tags:
            self.tags = tags
            self._verses.clear()

    def use_bible_names(self, bible: BibleNames) -> None:
        if bible != self.finder.bible:
            self.finder.use(bible)
            self._verses.clear()

    def verses(self, names: Iterable[str]) -> list[TokenizedVerse]:
        """The verses that have a side in one of these documents."""
        wanted = {self.documents[name] for name in names}
        return [
            verse
            for group in sorted({pairing.document_group(tokenized.document.name) for tokenized in wanted})
            for verse in self._group_verses(group)
            if (verse.target and verse.target.tokenized in wanted)
            or (verse.source and verse.source.tokenized in wanted)
        ]

    def _group_verses(self, group: str) -> list[TokenizedVerse]:
        if group not in self._verses:
            found = pairing.verses(self.documents[name].document for name in self._groups[group])
            sides = [(self._token_range(one.source), self._token_range(one.target)) for one in found]
            references = self._original_references(found)
            mentions = [
                self._mentions(source, references.get(one.source.segment.reference, ()))
                if source and one.source
                else []
                for one, (source, _) in zip(found, sides, strict=True)
            ]
            translated = sum(len(target.annotations) for _, target in sides if target)
            self._verses[group] = [
                _tokenized_verse(*pair, kept)
                for pair, kept in zip(sides, _without_passed_over(mentions, translated), strict=True)
            ]
        return self._verses[group]

    def _original_references(self, verses: list[Verse]) -> dict[str, list[str]]:
        source = next((verse.source for verse in verses if verse.source), None)
        return original_references(source.document) if source and self.finder.lists.knows_verses else {}

    def _token_range(self, passage: Passage | None) -> TokenRange | None:
        if not passage:
            return None
        tokenized = self.documents[passage.document.name]
        return TokenRange(tokenized, *tokenized.token_bounds(passage.segment))

    def _mentions(self, source: TokenRange, references: Sequence[str]) -> list[Mention]:
        """The human spans, and the known names that nobody has marked or rejected here."""
        tokenized, first, _ = source
        mentions = [
            Mention(*annotation[:3]) for annotation in source.annotations if self.types.resolve(annotation.span.type)
        ]
        if tokenized.document.done:
            return mentions
        free, marked = first, {mention.first for mention in mentions}
        for start, end, entity_type, confidence, reason, presumed in self.finder.find(*source, references, marked):
            if start >= free and confidence >= self.threshold and tokenized.may_suggest(tokenized.bounds(start, end)):
                span = Span(*tokenized.bounds(start, end), entity_type)
                mentions.append(Mention(start, end, span, Suggestion(span, confidence, reason), presumed))
                free = end
        return mentions + self._tagger_mentions(source, mentions) if self.tags else mentions

    def _tagger_mentions(self, source: TokenRange, known: list[Mention]) -> list[Mention]:
        """The pretrained tagger's names. A human decision on a name, here or elsewhere, overrides it."""
        tokenized, found = source.tokenized, []
        taken = {token for mention in known for token in range(mention.first, mention.stop)}
        for first, stop, label, probability in self.tags.get(source_tagger.digest(*source), ()):
            start, end, entity_type = source.first + first, source.first + stop, self.types.resolve(label)
            name = tokenized.name(start, end)
            decided = name in self.finder.memory.verdicts or name in self.finder.non_names
            free = tokenized.may_suggest(tokenized.bounds(start, end)) and taken.isdisjoint(range(start, end))
            if entity_type and free and not decided and probability >= self.threshold:
                span = Span(*tokenized.bounds(start, end), entity_type)
                found.append(Mention(start, end, span, Suggestion(span, probability, source_tagger.REASON)))
        return found


def _without_passed_over(mentions: list[list[Mention]], translated: int) -> list[list[Mention]]:
    """Each verse's mentions, less the presumed names that whoever labelled the source beforehand chose to leave.

    `translated` counts the human spans in the translation. Where those keep pace, people are reviewing our suggestions,
    and one that they skip must stay.
    """
    marked = [sum(not mention.pending for mention in verse) for verse in mentions]
    presumed = sum(mention.presumed for verse in mentions for mention in verse)
    if not presumed or sum(marked) < max(_MIN_LABELLED, 2 * presumed, 4 * translated / 3):
        return mentions
    reached = max(index for index, count in enumerate(marked, 1) if count)
    return [[one for one in verse if not one.presumed] for verse in mentions[:reached]] + mentions[reached:]


def _tokenized_verse(source: TokenRange | None, target: TokenRange | None, mentions: list[Mention]) -> TokenizedVerse:
    if not (source and target and all(0 < side.stop - side.first <= LONGEST_VERSE for side in (source, target))):
        return TokenizedVerse(source, target, mentions, None)
    ranges = [(mention.first - source.first, mention.stop - source.first) for mention in mentions]
    return TokenizedVerse(source, target, mentions, TokenPair(source.tokens, target.tokens, ranges))
