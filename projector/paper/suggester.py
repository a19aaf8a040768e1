"""The paper's network as a collection's suggester.

The network gives a word the same type wherever it stands, so a model is just its verdict on each target word, and only
learning needs torch. Each verse is an input neuron, so a change to the annotated source means training afresh.
"""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ner.documents import Document
from ner.extras import require
from ner.model import Model
from ner.spans import Segment, Span, Suggestion, by_segment, overlap
from ner.suggester import Progress, Proposal, Setup, is_refused, no_progress
from ner.task import Task
from projector.corpus.pairing import family, verses
from projector.paper.measure import OTHER, Word, words

#: How many decisions the network's verdict on a word is worth.
_VERDICT_WEIGHT = 2
#: The same for its silence, so that a word that was marked once is offered elsewhere.
_SILENCE_WEIGHT = 0.5
_UNDECIDED: Counter[str] = Counter()


class _Reading(NamedTuple):
    document: Document
    target_words: frozenset[str]
    #: How often people gave each target word each label.
    decisions: Counter[tuple[str, str]]
    source_spans: list[Span]
    #: Of all that the network learns from.
    digest: bytes


class NetworkSuggester:
    """Follows `ner.suggester.Suggester`. It suggests on the target side only."""

    def __init__(self, task: Task, setup: Setup) -> None:
        require('method = "network"', "torch")
        self._threshold, self._setup = task.threshold, setup
        self._readings: dict[str, _Reading] = {}
        self._holders: defaultdict[str, set[str]] = defaultdict(set)
        self._decided: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._lexicon: dict[str, tuple[str, float]] = {}
        self._learnt = ""
        if setup.parent:
            self.use(setup.parent)

    def observe(self, documents: Sequence[Document], removed: Sequence[str] = ()) -> set[str]:
        changes: Counter[tuple[str, str]] = Counter()
        names = [*removed, *(document.name for document in documents)]
        for name in names:
            if old := self._readings.pop(name, None):
                changes.subtract(old.decisions)
                for form in old.target_words:
                    self._holders[form].discard(name)
        for document in documents:
            new = self._readings[document.name] = _read(document)
            changes.update(new.decisions)
            for form in new.target_words:
                self._holders[form].add(document.name)
        for (form, kind), times in changes.items():
            self._decided[form][kind] += times
        # A word that neither the network nor anybody else takes for a name is offered nowhere, however it is counted.
        felt = {
            form
            for (form, kind), times in changes.items()
            if times and (kind != OTHER or form in self._lexicon or (+self._decided[form]).keys() - {OTHER})
        }
        return {name for form in felt for name in self._holders[form]}.difference(names)

    def suggest(self, names: Sequence[str]) -> list[Proposal]:
        return [Proposal(list(self._suggestions(self._readings[name].document))) for name in names]

    def tag(self, lines: Sequence[str]) -> list[list[Suggestion]]:
        return [self._names(line, list(words(line)), with_decisions=False) for line in lines]

    def needs_learning(self) -> bool:
        return bool(self._annotated()) and self._digest() != self._learnt

    def needs_full_learning(self) -> bool:
        return False

    def learn(self, *, full: bool = False, progress: Progress = no_progress) -> Model:
        from projector.paper.lexicon import learn_lexicon

        digest, lexicon = self._digest(), self._lexicon
        if full or digest != self._learnt:
            documents = (reading.document for reading in self._annotated())
            lexicon = learn_lexicon(verses(documents), self._setup.names, progress)
        return Model({"network": {"digest": digest, "lexicon": lexicon}})

    def use(self, model: Model) -> None:
        learnt = model.data.get("network", {"digest": "", "lexicon": {}})  # It may be the ranker's.
        self._learnt, self._lexicon = learnt["digest"], learnt["lexicon"]

    def _annotated(self) -> list[_Reading]:
        """The documents whose source has been marked, with their translations. Elsewhere no mark means unknown."""
        marked = {family(name) for name, reading in self._readings.items() if reading.source_spans}
        return [self._readings[name] for name in sorted(self._readings) if family(name) in marked]

    def _digest(self) -> str:
        names = repr(sorted(self._setup.names.items())).encode()
        return hashlib.sha256(names + b"".join(reading.digest for reading in self._annotated())).hexdigest()

    def _suggestions(self, document: Document) -> Iterator[Suggestion]:
        for segment, spans in zip(document.segments, by_segment(document.segments, document.spans), strict=True):
            if segment.side == "target" and not document.done:
                free = [word for word in _words_of(document, segment) if not _touching(word, spans)]
                found = self._names(document.text, free, with_decisions=True)
                yield from (each for each in found if each.span.bounds not in document.rejected)

    def _names(self, text: str, candidates: list[Word], *, with_decisions: bool) -> list[Suggestion]:
        """Words of one type with only white space between them make one name, as sure as its weakest word."""
        found: list[tuple[Span, float]] = []
        for word in candidates:
            guess, confidence = self._guess(word.form, with_decisions)
            if guess == OTHER or confidence < self._threshold or not (kind := self._setup.types.resolve(guess)):
                continue
            start = word.start
            if found and found[-1][0].type == kind and text[found[-1][0].end : start].isspace():
                previous, other = found.pop()
                start, confidence = previous.start, min(confidence, other)
            found.append((Span(start, word.end, kind), confidence))
        return [Suggestion(span, round(confidence, 3), self._reason(text, span)) for span, confidence in found]

    def _guess(self, form: str, with_decisions: bool) -> tuple[str, float]:
        """The likeliest type of a word, and its share of the network's and the annotators' votes."""
        decided = self._decided.get(form, _UNDECIDED) if with_decisions else _UNDECIDED
        if is_refused(decided.total() - decided[OTHER], decided[OTHER]):
            return OTHER, 0
        votes: dict[str, float] = {kind: times for kind, times in decided.items() if times and kind != OTHER}
        weight = _SILENCE_WEIGHT
        if verdict := self._lexicon.get(form):
            kind, chance = verdict
            weight = _VERDICT_WEIGHT if chance >= 0.5 else _SILENCE_WEIGHT
            votes[kind] = votes.get(kind, 0) + weight * chance
        if not votes:
            return OTHER, 0
        best, kind = max((times, kind) for kind, times in votes.items())
        return kind, best / (decided.total() + weight)

    def _reason(self, text: str, span: Span) -> str:
        if all(self._decided.get(word.form, _UNDECIDED)[span.type] for word in words(text[span.start : span.end])):
            return f"This name has been marked as {span.type} before."
        return f"It occurs in much the same verses as source names of type {span.type}."


def _read(document: Document) -> _Reading:
    """A span of just one word is a vote for it. A rejection, or no mark in a done document, is a vote against."""
    forms, source_spans = set(), []
    decisions: Counter[tuple[str, str]] = Counter()
    refusals = by_segment(document.segments, (Span(*bounds, OTHER) for bounds in document.rejected))
    for segment, spans, refused in zip(
        document.segments, by_segment(document.segments, document.spans), refusals, strict=True
    ):
        if segment.side == "source":
            source_spans += spans
            continue
        for word in _words_of(document, segment):
            forms.add(word.form)
            if touching := _touching(word, spans):
                # A lone letter is more likely a slip of the mouse than a name.
                exact = (span for span in touching if span.bounds == word[1:] and len(word.form) > 1)
                decisions.update((word.form, span.type) for span in exact)
            elif document.done or _touching(word, refused):
                decisions[word.form, OTHER] += 1
    digest = hashlib.sha256(repr((document.name, document.text, document.segments, source_spans)).encode()).digest()
    return _Reading(document, frozenset(forms), decisions, source_spans, digest)


def _words_of(document: Document, segment: Segment) -> list[Word]:
    found = words(document.text[segment.start : segment.end])
    return [Word(form, segment.start + start, segment.start + end) for form, start, end in found]


def _touching(word: Word, spans: list[Span]) -> list[Span]:
    return [span for span in spans if overlap(span, (word.start, word.end))]
