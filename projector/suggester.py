"""The default projector, as the sidecar sees it."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from ner.documents import Document
from ner.errors import UserError
from ner.model import Model
from ner.spans import Span, Suggestion
from ner.suggester import Progress, Proposal, Setup, silent
from ner.task import Task
from projector import learning
from projector.knowledge import Knowledge
from projector.library import Library
from projector.offers import offers
from projector.projection import project

#: Decisions outside done documents are learnt once there are this many new ones, or a tenth more.
_NEW_DECISIONS = 25


class ProjectionSuggester:
    """Whatever takes the whole collection is in the model, so a changed document costs only its own verses."""

    def __init__(self, task: Task, setup: Setup) -> None:
        self._library = Library(setup, task.threshold)
        self._knowledge = Knowledge.from_model(setup.parent)
        self._prior = self._knowledge.weights

    def observe(self, documents: Sequence[Document], removed: Sequence[str] = ()) -> set[str]:
        return self._library.observe(documents, removed)

    def use(self, model: Model) -> None:
        self._knowledge = Knowledge.from_model(model)

    def suggest(self, names: Sequence[str]) -> list[Proposal]:
        library, knowledge = self._library, self._knowledge
        entries = library.entries(name for name in names if not library.readings[name].document.done)
        suggestions: defaultdict[str, set[Suggestion]] = defaultdict(set)
        unmatched: defaultdict[str, set[Span]] = defaultdict(set)
        doubts: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for entry, picks in zip(entries, project(entries, library.vocabulary, knowledge), strict=True):
            source, target, mentions, _ = entry
            if source:
                suggestions[source.reading.document.name].update(one.pending for one in mentions if one.pending)
            if not target or target.reading.document.done:
                continue
            document = target.reading.document
            offered = offers(entry, picks, (), library, knowledge)
            suggestions[document.name].update(offered.suggestions)
            if source:
                unmatched[source.reading.document.name].update(offered.unmatched)
        return [Proposal(sorted(suggestions[name]), dict(doubts[name]), sorted(unmatched[name])) for name in names]

    def tag(self, lines: Sequence[str]) -> list[list[Suggestion]]:
        raise UserError("The collection has no recogniser yet. Run `brat-assist train NAME --full`.")

    def needs_learning(self) -> bool:
        now, learnt = learning.stamp(self._library), self._knowledge.stamp
        enough = min(_NEW_DECISIONS, 1 + learnt.decisions // 10)
        differs = now[:3] != learnt[:3] or abs(now.decisions - learnt.decisions) >= enough
        return differs and any(reading.ranges("target") for reading in self._library.readings.values())

    def learn(self, *, full: bool = False, progress: Progress = silent) -> Model:
        library = self._library
        entries = library.entries(library.readings)
        if not any(entry.target for entry in entries):
            raise UserError("The collection has no translated verse to learn from. Add parallel text to it first.")
        same_text = not full and learning.stamp(library).texts == self._knowledge.stamp.texts
        return learning.learn(
            entries, library, self._prior, self._knowledge if same_text else None, progress
        ).to_model()
