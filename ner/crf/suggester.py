"""The CRF, a language's lists and the name memory, as one `Suggester`."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from ner.crf.batch import Batch
from ner.crf.corpus import Corpus, EncodedDocument, groups
from ner.crf.density import FIRM
from ner.crf.features.attributes import Features
from ner.crf.inference.decoding import Decoding
from ner.crf.inference.overlaps import resolve_overlaps, without_overlap
from ner.crf.language import Language
from ner.crf.memory import NameMemory
from ner.crf.recurring import RecurringNames
from ner.crf.training.trainer import Trainer
from ner.crf.vocabulary import Vocabulary
from ner.crf.weights import TrainedCrf
from ner.documents import Document
from ner.model import Model
from ner.runtime.gc_pause import gc_paused
from ner.sentences import LINE_BREAK
from ner.spans import Span, Suggestion
from ner.suggester import Progress, Proposal, Setup, no_progress
from ner.task import Task

#: The weight of rules and remembered names falls to 0 as a model learns this many names. They remain its features.
_RELIABLE_NAMES = 600
#: At the full weight of the rules, a model loses this share of its confidence in a name that none of them touches.
_DOUBT = 0.3


class CrfSuggester:
    """Implements `ner.suggester.Suggester` for text in one language."""

    def __init__(self, task: Task, language: Language, setup: Setup) -> None:
        self._task, self._types, self._only_learns = task, setup.types, setup.only_learns
        self._features = Features(language)
        self._corpus = Corpus(language)
        self._tag_vocabulary = Vocabulary(language)
        self._memory = NameMemory(self._corpus.vocabulary)
        self._recurring = RecurringNames(self._corpus)
        #: The new, changed and removed texts that `_recurring` has not been told of.
        self._uncounted: dict[str, EncodedDocument | None] = {}
        self._parent = TrainedCrf.from_model(setup.parent).with_declared_types(setup.types) if setup.parent else None
        self._trained: TrainedCrf | None = None

    @gc_paused()
    def observe(self, documents: Sequence[Document], removed: Sequence[str] = ()) -> set[str]:
        corpus = self._corpus
        for name in (*removed, *(document.name for document in documents)):
            corpus.unread.pop(name, None)
        if self._only_learns:
            for each in documents:
                if not (each.done or each.spans or each.rejected or each.name in corpus.entries):
                    corpus.unread[each.name] = each
        return self._read([each for each in documents if each.name not in corpus.unread], removed)

    def _read(self, documents: Sequence[Document], removed: Sequence[str] = ()) -> set[str]:
        entries = self._corpus.entries
        changes: dict[str, EncodedDocument | None] = {name: None for name in removed if entries.pop(name, None)}
        changed = [new for new in documents if new.name not in entries or entries[new.name].document != new]
        self._uncounted |= changes
        for entry in self._corpus.read(changed):
            name = entry.document.name
            if name not in entries or entries[name].document.text != entry.document.text:
                self._uncounted[name] = entry
            changes[name] = entries[name] = entry
        return (self._memory.observe(changes) | self._count_recurring()) - {document.name for document in documents}

    def _count_recurring(self) -> set[str]:
        """Follow the changed texts, unless the model has no use for recurring names. Returns as `observe` does."""
        if not (self._rule_weight and self._uncounted):
            return set()
        texts, self._uncounted = self._uncounted, {}
        return {name for name in self._recurring.observe(texts) if not self._corpus.entries[name].document.done}

    def suggest(self, names: Sequence[str]) -> list[Proposal]:
        unread = self._corpus.unread
        # Recurring names come from every text.
        self._read([unread.pop(name) for name in ([*unread] if self._rule_weight else names) if name in unread])
        entries = [self._corpus.entries[name] for name in names]
        proposals = {}
        for group, batch in self._corpus.batches(entry for entry in entries if not entry.document.done):
            uncertainty: list[dict[str, float]] = [{} for _ in group]
            found = self._candidates(batch, uncertainty, names_are_rare=self._recurring.density.is_low)
            for entry, candidates, words in zip(group, found, uncertainty, strict=True):
                proposals[entry.document.name] = Proposal(self._choose_suggestions(entry, candidates), words)
        return [proposals.get(name, Proposal()) for name in names]

    @gc_paused()
    def tag(self, lines: Sequence[str]) -> list[list[Suggestion]]:
        tagged: list[list[Suggestion]] = []
        for group in groups(lines, len):
            self._tag_vocabulary = self._tag_vocabulary.bounded()
            texts = [(line, [segment[:2] for segment in self._task.segments("", line)]) for line in group]
            batch = Batch(self._tag_vocabulary, self._corpus.lists, *self._tag_vocabulary.encode(texts))
            tagged += map(resolve_overlaps, self._candidates(batch))
        return tagged

    def needs_learning(self) -> bool:
        digests = {entry.document.name: entry.digest for entry in self._corpus.examples()}
        trained = self._trained
        return (trained.documents, trained.fingerprint) != (digests, self._fingerprint) if trained else bool(digests)

    def needs_full_learning(self) -> bool:
        return False

    def learn(self, *, full: bool = False, progress: Progress = no_progress) -> Model:
        if self._trained and not self._corpus.examples():
            return Model.blank()
        training = Trainer(
            self._corpus, self._features, self._parent, self._fingerprint, None if full else self._trained
        )
        model = training.run(progress, full=full).to_model()
        return Model(model.data | {"keys": self._task.key_version}, model.arrays)

    def use(self, model: Model) -> None:
        self._trained = None  # So that two tables of weights are never held at once.
        self._trained = trained = None if model.is_blank else TrainedCrf.from_model(model)
        self._memory.learnt(trained.documents if trained else {}, young=self._rule_weight > 0)

    @cached_property
    def _fingerprint(self) -> str:
        """A fingerprint of all that training depends on, apart from documents."""
        digest = hashlib.sha256(self._features.fingerprint.encode())
        if self._parent:
            digest.update(self._parent.weights.transitions.tobytes() + ascii(self._parent.weights.types).encode())
        return digest.hexdigest()[:16]

    @property
    def _rule_weight(self) -> float:
        """The weight of rules and of remembered names that were learnt: 1 with no model, 0 with a reliable one."""
        trained = self._trained or self._parent
        return max(0, 1 - trained.names / _RELIABLE_NAMES) if trained else 1

    def _candidates(
        self, batch: Batch, uncertainty: Sequence[dict[str, float]] = (), *, names_are_rare: bool = False
    ) -> list[list[Suggestion]]:
        """For each text of the batch, the candidates of the model and the rules. Any `uncertainty` is filled in too."""
        trained, rule_weight = self._trained or self._parent, self._rule_weight
        candidates: list[list[Suggestion]] = [[] for _ in range(len(batch.limits) - 1)]
        for part in batch.parts():
            if trained:
                decoding = Decoding(self._features, trained, part)
                for text, suggestion in decoding.suggestions(self._task.threshold, self._types, _DOUBT * rule_weight):
                    candidates[text].append(suggestion)
                for text, word, value in decoding.uncertainty() if uncertainty else ():
                    uncertainty[text][word] = max(value, uncertainty[text].get(word, 0))
            for first, stop, kind, confidence, reason, _ in part.rule_matches if rule_weight else ():
                withheld = names_are_rare and confidence < FIRM
                kept = ~part.word_mask(self._features.language.leans_on_rules)[first] if withheld else slice(None)
                for text, start, end in part.character_spans(first[kept], stop[kept]):
                    candidates[text] += self._weighted(
                        [Suggestion(Span(start, end, kind), confidence, reason)], rule_weight
                    )
        return candidates

    def _weighted(self, suggestions: Iterable[Suggestion], weight: float) -> Iterator[Suggestion]:
        """The candidates that have a declared type, and reach the threshold once their confidence is weighted."""
        for (start, end, kind), confidence, reason, _ in suggestions:
            if weight * confidence >= self._task.threshold and (declared := self._types.resolve(kind)):
                yield Suggestion(Span(start, end, declared), round(float(weight * confidence), 3), reason)

    def _choose_suggestions(self, entry: EncodedDocument, candidates: list[Suggestion]) -> list[Suggestion]:
        document, recall = entry.document, self._memory.recall(entry)
        refused = recall.refused | document.rejected

        def allowed(suggestions: Iterable[Suggestion]) -> list[Suggestion]:
            return [
                each
                for each in (without_overlap(document.spans, suggestions) if document.spans else suggestions)
                if each.span[:2] not in refused and not LINE_BREAK.search(document.text, *each.span[:2])
            ]

        if weight := self._rule_weight:
            candidates += self._weighted([*recall.learnt, *self._recurring.suggestions(entry)], weight)
        return resolve_overlaps(allowed(candidates), allowed(self._weighted(recall.fresh, 1)))
