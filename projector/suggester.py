"""The default projector as a `Suggester`."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from ner.documents import Document
from ner.errors import UserError
from ner.model import Model
from ner.runtime.extras import require
from ner.runtime.gc_pause import gc_paused
from ner.spans import Bounds, Span, Suggestion
from ner.suggester import Progress, Proposal, Setup, no_progress
from ner.task import Task
from projector import recogniser, training
from projector.conventions import Conventions
from projector.corpus import source_tagger
from projector.corpus.parallel import ParallelCorpus, TokenizedVerse, TokenRange
from projector.corpus.tokenized import TokenizedDocument
from projector.corpus.vocabulary import Vocabulary
from projector.model import ProjectionModel
from projector.names.bible_names import BibleNames
from projector.projection import project
from projector.suggestions import gazetteer_suggestions, select_suggestions, suggest_for_verse

#: Decisions outside done documents are learnt once there are this many new ones, or a tenth more.
_NEW_DECISIONS = 25
#: The recogniser takes longer than all the rest, so a quick training includes it only if this share has no source.
_WITHOUT_SOURCE = 0.02


class ProjectionSuggester:
    """Whatever depends on the whole collection is in the model, so a changed document costs only its own verses."""

    def __init__(self, task: Task, setup: Setup, source_tagger: str | None = None) -> None:
        if source_tagger:
            require("source_tagger", "torch", "transformers")
        self._tagger = source_tagger
        self._corpus = ParallelCorpus(setup, task.threshold)
        self._model = ProjectionModel.from_model(setup.parent)
        self._prior = self._model.weights
        self._recogniser: recogniser.Recogniser | None = None

    def observe(self, documents: Sequence[Document], removed: Sequence[str] = ()) -> set[str]:
        return self._corpus.observe(documents, removed)

    def use(self, model: Model) -> None:
        self._model, self._recogniser = ProjectionModel.from_model(model), None
        self._corpus.use_tags(model.data.get("tags", {}).get(self._tagger, {}))
        self._corpus.use_bible_names(self._model.bible_names)

    @gc_paused()
    def suggest(self, names: Sequence[str]) -> list[Proposal]:
        corpus, model = self._corpus, self._model
        verses = corpus.verses(name for name in names if not corpus.documents[name].document.done)
        suggestions: defaultdict[str, dict[Span, Suggestion]] = defaultdict(dict)
        unmatched: defaultdict[str, set[Span]] = defaultdict(set)
        uncertainty: defaultdict[str, dict[str, float]] = defaultdict(dict)
        without_source = {index: verse.target for index, verse in enumerate(verses) if verse.target and not verse.pair}
        recognised = dict(zip(without_source, self._recognise(list(without_source.values())), strict=True))
        for index, projections in enumerate(project(verses, corpus.vocabulary, model)):
            source, target, mentions, _ = verses[index]
            if source:
                suggestions[source.document.name].update((one.span, one.pending) for one in mentions if one.pending)
            if not target or verses[index].done:
                continue
            suggested = suggest_for_verse(verses[index], projections, recognised.get(index, ()), corpus, model)
            suggestions[target.document.name].update((one.span, one) for one in suggested.suggestions)
            _record_uncertainty(uncertainty[target.document.name], target.tokenized, suggested.unsure)
            if source:
                unmatched[source.document.name].update(suggested.unmatched)
        return [
            Proposal(sorted(suggestions[name].values()), uncertainty[name], sorted(unmatched[name])) for name in names
        ]

    def tag(self, lines: Sequence[str]) -> list[list[Suggestion]]:
        corpus, model, vocabulary = self._corpus, self._model, Vocabulary()
        if not model.recogniser and not model.gazetteer:
            raise UserError(
                "No name has been learnt yet. Mark some in the source.", terminal="Then run `brat-assist train NAME`."
            )
        tokenized_documents = [TokenizedDocument(Document("", line, ()), vocabulary) for line in lines]
        token_ranges = [TokenRange(tokenized, 0, len(tokenized.tokens)) for tokenized in tokenized_documents]
        tagged = []
        for line, recognised in zip(token_ranges, self._recognise(token_ranges), strict=True):
            known = gazetteer_suggestions(TokenizedVerse(None, line, [], None), corpus.types, model)
            found = model.conventions.apply([*known, *recognised], line, model.gazetteer)
            tagged.append(sorted(select_suggestions(line, [], found, corpus.threshold)))
        return tagged

    def _recognise(self, token_ranges: list[TokenRange]) -> list[list[Suggestion]]:
        if not (token_ranges and self._model.recogniser):
            return [[] for _ in token_ranges]
        if not self._recogniser:
            corpus = self._corpus
            self._recogniser = recogniser.Recogniser(self._model.recogniser, corpus.types, corpus.threshold)
        return self._recogniser.recognise(token_ranges)

    def needs_learning(self) -> bool:
        now, learnt = training.training_digest(self._corpus), self._model.digest
        enough = min(_NEW_DECISIONS, 1 + learnt.decisions // 10)
        differs = now[:3] != learnt[:3] or abs(now.decisions - learnt.decisions) >= enough
        differs = differs or bool(self._untagged_verses())
        differs = differs or Conventions.learn(self._corpus.documents.values()) != self._model.conventions
        return differs and any(tokenized.segment_annotations("target") for tokenized in self._corpus.documents.values())

    def needs_full_learning(self) -> bool:
        return self._model.partial or self.needs_learning()

    @gc_paused()
    def learn(self, *, full: bool = False, progress: Progress = no_progress) -> Model:
        corpus = self._corpus
        if self._tagger and (untagged_verses := self._untagged_verses()):
            corpus.use_tags(corpus.tags | source_tagger.tag_verses(self._tagger, untagged_verses, progress))
        same_texts = training.training_digest(corpus).texts == self._model.digest.texts
        corpus.use_bible_names(BibleNames.learn(corpus.documents.values(), corpus.vocabulary, corpus.finder.lists))
        verses = corpus.verses(corpus.documents)
        if not any(verse.target for verse in verses):
            raise UserError("The collection has no translated verse to learn from. Add parallel text to it first.")
        earlier = self._model if same_texts and not full else None
        model = training.learn(verses, corpus, self._prior, earlier, progress)
        model = replace(model, recogniser=None if full else self._model.recogniser)
        if full or sum(not verse.pair for verse in verses if verse.target) > _WITHOUT_SOURCE * len(verses):
            crf = recogniser.learn(verses, corpus, model, progress)
            model = replace(model, recogniser=crf, partial=False)
        stored = model.to_model()
        return Model(stored.data | {"tags": {self._tagger: corpus.tags}}, stored.arrays) if self._tagger else stored

    def _untagged_verses(self) -> dict[str, tuple[str, list[Bounds]]]:
        return source_tagger.untagged_verses(self._corpus.documents.values(), self._corpus.tags) if self._tagger else {}


def _record_uncertainty(
    uncertainty: dict[str, float], tokenized: TokenizedDocument, suggestions: list[Suggestion]
) -> None:
    """A word's uncertainty is the greatest of the spans over it: 1 at even odds, and 0 at certainty."""
    for span, confidence, *_ in suggestions:
        for word in tokenized.name(*tokenized.token_bounds(span)).lower().split():
            uncertainty[word] = max(uncertainty.get(word, 0), round(2 * min(confidence, 1 - confidence), 2))
