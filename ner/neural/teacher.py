"""Distillation: a fine-tuned encoder, the teacher, labels the pending text once, and the CRF learns that too."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from ner.crf.inference.overlaps import resolve_overlaps
from ner.documents import Document
from ner.errors import UserError
from ner.messages import joined
from ner.model import Model
from ner.runtime.extras import require
from ner.spans import Span, Suggestion, by_segment
from ner.suggester import Progress, Proposal, Suggester, no_progress
from ner.task import Task

if TYPE_CHECKING:
    from ner.neural.network import Line

#: The encoder's weight in a pseudo-label. The rest goes to a CRF that was trained on gold annotations alone.
_ENCODER_SHARE = 0.65
#: The least probability of a pseudo-label, and the least confidence at which the CRF's prediction counts towards one.
_LEAST_LABEL, _LEAST_CRF_CONFIDENCE = 0.42, 0.1
_NO_REASON = joined(())

#: For the digest of a text, its teacher's labels: start, end, type and probability.
PseudoLabels = dict[str, list[tuple[int, int, str, float]]]


class TaughtSuggester:
    """The encoder works only in a full training. Between those, all is as quick as the CRF alone.

    `crf` builds a CRF suggester with the given threshold.
    """

    def __init__(self, task: Task, crf: Callable[[float], Suggester], encoder: str, work_folder: Path | None) -> None:
        require("encoder", "torch", "transformers")
        self._task, self._crf, self._encoder, self._work_folder = task, crf, encoder, work_folder
        self._student = crf(task.threshold)
        self._documents: dict[str, Document] = {}
        #: None until the encoder has taught.
        self._labels: PseudoLabels | None = None
        self._model: Model | None = None
        #: The documents that the learner last observed.
        self._observed: dict[str, Document] = {}

    def observe(self, documents: Sequence[Document], removed: Sequence[str] = ()) -> set[str]:
        for name in removed:
            self._documents.pop(name, None)
        self._documents |= {document.name: document for document in documents}
        return self._student.observe(documents, removed)

    def suggest(self, names: Sequence[str]) -> list[Proposal]:
        proposals = self._student.suggest(names)
        return [self._cap_confidences(self._documents[name], each) for name, each in zip(names, proposals, strict=True)]

    def tag(self, lines: Sequence[str]) -> list[list[Suggestion]]:
        return self._student.tag(lines)

    def use(self, model: Model) -> None:
        self._student.use(model)
        self._model = model
        self._labels = model.data.get("taught", {}).get(self._encoder)

    def needs_learning(self) -> bool:
        renamed = self._model is not None and self._encoder not in self._model.data.get("taught", {})
        return renamed or self._learner_with(self._labels or {}).needs_learning()

    def needs_full_learning(self) -> bool:
        return self._labels is None

    def learn(self, *, full: bool = False, progress: Progress = no_progress) -> Model:
        labels = self._pseudo_label(progress) if full else self._labels
        model = self._learner_with(labels or {}).learn(full=full, progress=progress)
        return Model(model.data | {"taught": {self._encoder: labels}}, model.arrays)

    @cached_property
    def _learner(self) -> Suggester:
        """A second CRF, since the student must not take the teacher's labels for people's decisions."""
        return self._crf(self._task.threshold)

    def _learner_with(self, labels: PseudoLabels) -> Suggester:
        """The learner, which observes each pending document that has pseudo-labels as if it were done."""
        observed = dict(self._documents)
        for name, document in self._documents.items():
            if not document.done and (found := labels.get(_text_digest(document))) is not None:
                spans = tuple(Span(start, end, kind) for start, end, kind, _ in found)
                observed[name] = replace(document, spans=spans, rejected=frozenset(), done=True)
        changed = [document for name, document in observed.items() if self._observed.get(name) != document]
        self._learner.observe(changed, sorted(self._observed.keys() - observed.keys()))
        self._observed = observed
        if self._model:
            self._learner.use(self._model)
        return self._learner

    def _pseudo_label(self, progress: Progress) -> PseudoLabels:
        """Fine-tune the encoder on the done documents, and with it and a plain CRF label the others it can read."""
        from ner.neural.tuning import fine_tune

        documents = [self._documents[name] for name in sorted(self._documents)]
        examples = [
            (line, [span.shifted(-segment.start) for span in spans])
            for each in documents
            if each.done
            for segment, line, spans in zip(
                each.segments, self._lines(each), by_segment(each.segments, each.spans), strict=True
            )
        ]
        if not any(spans for _, spans in examples):
            raise UserError("The encoder has no names to learn from. Mark documents that have some as done first.")
        network = fine_tune(
            self._encoder, examples, self._work_folder and self._work_folder / "encoder.checkpoint", progress
        )
        lines = {each.name: self._lines(each) for each in documents if not each.done}
        pending = [
            self._documents[name] for name, own in lines.items() if all(network.knows_script(text) for text, _ in own)
        ]
        gold_only = self._crf(_LEAST_CRF_CONFIDENCE)
        gold_only.observe(documents)
        gold_only.use(gold_only.learn(progress=progress))
        predictions = iter(network.spans([line for each in pending for line in lines[each.name]], progress))

        labels: PseudoLabels = {}
        for document, proposal in zip(pending, gold_only.suggest([each.name for each in pending]), strict=True):
            probabilities = {each.span: (1 - _ENCODER_SHARE) * each.confidence for each in proposal.suggestions}
            for segment in document.segments:
                for span, probability in next(predictions).items():
                    span = self._task.trim(document.text, span.shifted(segment.start))
                    probabilities[span] = probabilities.get(span, 0) + _ENCODER_SHARE * probability
            likely = [
                Suggestion(span, probability, _NO_REASON)
                for span, probability in probabilities.items()
                if probability >= _LEAST_LABEL
            ]
            decided = [Suggestion(span, 2, _NO_REASON) for span in document.spans]
            chosen = resolve_overlaps(decided + [each for each in likely if each.span.bounds not in document.rejected])
            labels[_text_digest(document)] = [(*each.span, round(min(each.confidence, 1), 3)) for each in chosen]
        return labels

    def _lines(self, document: Document) -> "list[Line]":
        texts = (document.text[start:end] for start, end, *_ in document.segments)
        return [(text, self._task.tokens(text)) for text in texts]

    def _cap_confidences(self, document: Document, proposal: Proposal) -> Proposal:
        """The CRF is overconfident on the text that it was trained on, so its confidence is capped at the teacher's."""
        probabilities = {
            Span(start, end, kind): probability
            for start, end, kind, probability in (self._labels or {}).get(_text_digest(document), ())
        }
        suggestions = [
            each._replace(confidence=min(each.confidence, probabilities.get(each.span, 1)))
            for each in proposal.suggestions
        ]
        return replace(proposal, suggestions=suggestions)


def _text_digest(document: Document) -> str:
    return hashlib.blake2b(document.text.encode(), digest_size=8).hexdigest()
