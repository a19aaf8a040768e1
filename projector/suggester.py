"""The default projector, as the sidecar sees it."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from ner.documents import Document
from ner.errors import UserError
from ner.extras import require
from ner.model import Model
from ner.spans import Bounds, Span, Suggestion
from ner.suggester import Progress, Proposal, Setup, no_progress
from ner.task import Task
from projector import learning, recogniser, tagger
from projector.knowledge import Knowledge
from projector.library import Entry, Library, Stretch
from projector.offers import known_names, offers, settle
from projector.projection import project
from projector.readings import Reading
from projector.words import Vocabulary

#: Decisions outside done documents are learnt once there are this many new ones, or a tenth more.
_NEW_DECISIONS = 25
#: The recogniser takes longer than all the rest, so unasked it is learnt only if this share of verses has no source.
_WITHOUT_SOURCE = 0.02


class ProjectionSuggester:
    """Whatever takes the whole collection is in the model, so a changed document costs only its own verses."""

    def __init__(self, task: Task, setup: Setup, source_tagger: str | None = None) -> None:
        if source_tagger:
            require("source_tagger", "torch", "transformers")
        self._tagger = source_tagger
        self._library = Library(setup, task.threshold)
        self._knowledge = Knowledge.from_model(setup.parent)
        self._prior = self._knowledge.weights
        self._recogniser: recogniser.Recogniser | None = None

    def observe(self, documents: Sequence[Document], removed: Sequence[str] = ()) -> set[str]:
        return self._library.observe(documents, removed)

    def use(self, model: Model) -> None:
        self._knowledge, self._recogniser = Knowledge.from_model(model), None
        self._library.use_tags(model.data.get("tags", {}).get(self._tagger, {}))

    def suggest(self, names: Sequence[str]) -> list[Proposal]:
        library, knowledge = self._library, self._knowledge
        entries = library.entries(name for name in names if not library.readings[name].document.done)
        suggestions: defaultdict[str, set[Suggestion]] = defaultdict(set)
        unmatched: defaultdict[str, set[Span]] = defaultdict(set)
        uncertainty: defaultdict[str, dict[str, float]] = defaultdict(dict)
        alone = {index: entry.target for index, entry in enumerate(entries) if entry.target and not entry.pair}
        recognised = dict(zip(alone, self._recognise(list(alone.values())), strict=True))
        for index, picks in enumerate(project(entries, library.vocabulary, knowledge)):
            source, target, mentions, _ = entries[index]
            if source:
                suggestions[source.reading.document.name].update(one.pending for one in mentions if one.pending)
            if not target or entries[index].done:
                continue
            offered = offers(entries[index], picks, recognised.get(index, ()), library, knowledge)
            suggestions[target.reading.document.name].update(offered.suggestions)
            _note_doubts(uncertainty[target.reading.document.name], target.reading, offered.doubtful)
            if source:
                unmatched[source.reading.document.name].update(offered.unmatched)
        return [Proposal(sorted(suggestions[name]), uncertainty[name], sorted(unmatched[name])) for name in names]

    def tag(self, lines: Sequence[str]) -> list[list[Suggestion]]:
        library, knowledge, vocabulary = self._library, self._knowledge, Vocabulary()
        if not knowledge.recogniser and not knowledge.glossary:
            raise UserError("No name has been learnt yet. Mark some in the source, then run `brat-assist train NAME`.")
        readings = [Reading(Document("", line, ()), vocabulary) for line in lines]
        stretches = [Stretch(reading, 0, len(reading.tokens)) for reading in readings]
        tagged = []
        for line, recognised in zip(stretches, self._recognise(stretches), strict=True):
            known = known_names(Entry(None, line, [], None), library.types, knowledge)
            tagged.append(sorted(settle(line, [], [*known, *recognised], library.threshold)))
        return tagged

    def _recognise(self, stretches: list[Stretch]) -> list[list[Suggestion]]:
        if not (stretches and self._knowledge.recogniser):
            return [[] for _ in stretches]
        if not self._recogniser:
            library = self._library
            self._recogniser = recogniser.Recogniser(self._knowledge.recogniser, library.types, library.threshold)
        return self._recogniser.recognise(stretches)

    def needs_learning(self) -> bool:
        now, learnt = learning.stamp(self._library), self._knowledge.stamp
        enough = min(_NEW_DECISIONS, 1 + learnt.decisions // 10)
        differs = now[:3] != learnt[:3] or abs(now.decisions - learnt.decisions) >= enough
        differs = differs or bool(self._unread())
        return differs and any(reading.passages("target") for reading in self._library.readings.values())

    def needs_full_learning(self) -> bool:
        return self._knowledge.partial or self.needs_learning()

    def learn(self, *, full: bool = False, progress: Progress = no_progress) -> Model:
        library = self._library
        if self._tagger and (unread := self._unread()):
            library.use_tags(library.tags | tagger.read(self._tagger, unread, progress))
        entries = library.entries(library.readings)
        if not any(entry.target for entry in entries):
            raise UserError("The collection has no translated verse to learn from. Add parallel text to it first.")
        earlier = self._knowledge if not full and learning.stamp(library).texts == self._knowledge.stamp.texts else None
        knowledge = learning.learn(entries, library, self._prior, earlier, progress)
        knowledge = replace(knowledge, recogniser=None if full else self._knowledge.recogniser)
        if full or sum(not entry.pair for entry in entries if entry.target) > _WITHOUT_SOURCE * len(entries):
            crf = recogniser.learn(entries, library, knowledge, progress)
            knowledge = replace(knowledge, recogniser=crf, partial=False)
        model = knowledge.to_model()
        return Model(model.data | {"tags": {self._tagger: library.tags}}, model.arrays) if self._tagger else model

    def _unread(self) -> dict[str, tuple[str, list[Bounds]]]:
        return tagger.unread(self._library.readings.values(), self._library.tags) if self._tagger else {}


def _note_doubts(uncertainty: dict[str, float], reading: Reading, suggestions: list[Suggestion]) -> None:
    """A word's doubt is the greatest of the spans over it: 1 at even odds, and 0 at certainty."""
    for span, confidence, *_ in suggestions:
        for word in reading.name(*reading.range(span)).lower().split():
            uncertainty[word] = max(uncertainty.get(word, 0), round(2 * min(confidence, 1 - confidence), 2))
