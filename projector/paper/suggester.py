"""The paper's network as a collection's suggester.

The network gives a word the same type wherever it stands, so a model is just its verdict on each target word, and only
learning needs torch. Each verse is an input neuron, so a change to the annotated source means training afresh.
"""

import hashlib
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from ner.documents import Document
from ner.messages import Message
from ner.model import Model
from ner.name_memory import NO_OUTCOMES, REJECTED, NameCounts, WordIndex
from ner.runtime.extras import require
from ner.spans import Segment, Span, Suggestion, by_segment, overlap
from ner.suggester import Progress, Proposal, Setup, no_progress
from ner.task import Task
from projector.corpus.pairing import document_group, verses
from projector.paper.measure import OTHER, Word, words

#: How many decisions the network's verdict on a word is worth.
_VERDICT_WEIGHT = 2
#: The same where it finds no name, so that a word that was marked once is suggested elsewhere.
_NO_NAME_WEIGHT = 0.5


class _ObservedDocument(NamedTuple):
    document: Document
    target_words: frozenset[str]
    #: How often people gave each target word each type, or rejected it.
    decisions: Counter[tuple[str, str]]
    source_spans: list[Span]
    #: Of all that the network learns from.
    digest: bytes


class NetworkSuggester:
    """Follows `ner.suggester.Suggester`. It suggests on the target side only."""

    def __init__(self, task: Task, setup: Setup) -> None:
        require('method = "network"', "torch")
        self._threshold, self._setup = task.threshold, setup
        self._documents: dict[str, _ObservedDocument] = {}
        self._index, self._counts = WordIndex(), NameCounts[str]()
        self._lexicon: dict[str, tuple[str, float]] = {}
        self._learnt = ""
        if setup.parent:
            self.use(setup.parent)

    def observe(self, documents: Sequence[Document], removed: Sequence[str] = ()) -> set[str]:
        changes: dict[str, Document | None] = dict.fromkeys(removed) | {each.name: each for each in documents}
        relevant: set[str] = set()
        for name, document in changes.items():
            old, new = self._documents.pop(name, None), _observe(document) if document else None
            if new:
                self._documents[name] = new
            self._index.replace(name, old.target_words if old else set(), new.target_words if new else set())
            was_marked = {form for form, outcome in self._counts.in_document(name) if outcome != REJECTED}
            changed = self._counts.replace(name, new.decisions if new else {})
            # A word that neither the network nor a person takes for a name is never suggested, whatever its counts.
            relevant |= {
                form for form in changed if form in was_marked or form in self._lexicon or self._counts[form].marked
            }
        return self._index.documents_with([form] for form in relevant) - changes.keys()

    def suggest(self, names: Sequence[str]) -> list[Proposal]:
        return [Proposal(list(self._suggestions(self._documents[name].document))) for name in names]

    def tag(self, lines: Sequence[str]) -> list[list[Suggestion]]:
        return [self._names(line, list(words(line)), with_decisions=False) for line in lines]

    def needs_learning(self) -> bool:
        return bool(self._annotated_documents()) and self._digest() != self._learnt

    def needs_full_learning(self) -> bool:
        return False

    def learn(self, *, full: bool = False, progress: Progress = no_progress) -> Model:
        from projector.paper.lexicon import learn_lexicon

        digest, lexicon = self._digest(), self._lexicon
        if full or digest != self._learnt:
            documents = (observed.document for observed in self._annotated_documents())
            lexicon = learn_lexicon(verses(documents), self._setup.names, progress)
        return Model({"network": {"digest": digest, "lexicon": lexicon}})

    def use(self, model: Model) -> None:
        learnt = model.data.get("network", {"digest": "", "lexicon": {}})  # It may be the ranker's.
        self._learnt, self._lexicon = learnt["digest"], learnt["lexicon"]

    def _annotated_documents(self) -> list[_ObservedDocument]:
        """The documents whose source has been marked, with their translations. Other sources are unlabelled."""
        marked = {document_group(name) for name, observed in self._documents.items() if observed.source_spans}
        return [self._documents[name] for name in sorted(self._documents) if document_group(name) in marked]

    def _digest(self) -> str:
        names = repr(sorted(self._setup.names.items())).encode()
        return hashlib.sha256(names + b"".join(observed.digest for observed in self._annotated_documents())).hexdigest()

    def _suggestions(self, document: Document) -> Iterator[Suggestion]:
        for segment, spans in zip(document.segments, by_segment(document.segments, document.spans), strict=True):
            if segment.side == "target" and not document.done:
                free = [word for word in _words_of(document, segment) if not _overlapping(word, spans)]
                found = self._names(document.text, free, with_decisions=True)
                yield from (each for each in found if each.span.bounds not in document.rejected)

    def _names(self, text: str, candidates: list[Word], *, with_decisions: bool) -> list[Suggestion]:
        """Words of one type with only white space between them make one name, as sure as its weakest word."""
        found: list[tuple[Span, float]] = []
        for word in candidates:
            predicted, confidence = self._predict(word.form, with_decisions)
            if (
                predicted == OTHER
                or confidence < self._threshold
                or not (entity_type := self._setup.types.resolve(predicted))
            ):
                continue
            start = word.start
            if found and found[-1][0].type == entity_type and text[found[-1][0].end : start].isspace():
                previous, other = found.pop()
                start, confidence = previous.start, min(confidence, other)
            found.append((Span(start, word.end, entity_type), confidence))
        return [Suggestion(span, round(confidence, 3), self._reason(text, span)) for span, confidence in found]

    def _predict(self, form: str, with_decisions: bool) -> tuple[str, float]:
        """The likeliest type of a word, and its share of the network's and the annotators' votes."""
        decided = self._counts[form] if with_decisions else NO_OUTCOMES
        if decided.is_refused:
            return OTHER, 0
        votes: dict[str, float] = dict(decided.by_type)
        weight = _NO_NAME_WEIGHT
        if verdict := self._lexicon.get(form):
            entity_type, probability = verdict
            weight = _VERDICT_WEIGHT if probability >= 0.5 else _NO_NAME_WEIGHT
            votes[entity_type] = votes.get(entity_type, 0) + weight * probability
        if not votes:
            return OTHER, 0
        best, entity_type = max((times, entity_type) for entity_type, times in votes.items())
        return entity_type, best / (decided.total() + weight)

    def _reason(self, text: str, span: Span) -> Message:
        marked = all(self._counts[word.form][span.type] for word in words(text[span.start : span.end]))
        return _describe_reason(span.type, marked)


@cache
def _describe_reason(entity_type: str, marked: bool) -> Message:
    if marked:
        return Message("This name has been marked as %(type)s before.", type=entity_type)
    return Message("It occurs in much the same verses as source names of type %(type)s.", type=entity_type)


def _observe(document: Document) -> _ObservedDocument:
    """A span of just one word is a vote for it. A rejection, or no span in a done document, is a vote against."""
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
            if touching := _overlapping(word, spans):
                # A lone letter is more likely a slip of the mouse than a name.
                exact = (span for span in touching if span.bounds == word[1:] and len(word.form) > 1)
                decisions.update((word.form, span.type) for span in exact)
            elif document.done or _overlapping(word, refused):
                decisions[word.form, REJECTED] += 1
    digest = hashlib.sha256(repr((document.name, document.text, document.segments, source_spans)).encode()).digest()
    return _ObservedDocument(document, frozenset(forms), decisions, source_spans, digest)


def _words_of(document: Document, segment: Segment) -> list[Word]:
    found = words(document.text[segment.start : segment.end])
    return [Word(form, segment.start + start, segment.start + end) for form, start, end in found]


def _overlapping(word: Word, spans: list[Span]) -> list[Span]:
    return [span for span in spans if overlap(span, (word.start, word.end))]
