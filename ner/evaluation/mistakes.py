"""Likely mistakes: where a model that has not learnt a done document disagrees with its annotators."""

from collections.abc import Sequence
from typing import NamedTuple

from ner.documents import Document
from ner.errors import UserError
from ner.evaluation.agreement import differences
from ner.evaluation.cross_validation import FOLDS, predictions
from ner.spans import Span, Suggestion, overlap
from ner.suggester import Progress, Setup, no_progress
from ner.task import Task

#: The models report names down to this confidence. Where they report none, they hold that there is no name.
_FLOOR = 0.05
#: A model is sure of a reading that it finds likelier than all others together.
_SURE = 0.5


class Mistake(NamedTuple):
    """People's spans at one place, and what the model would put instead. Either may be empty."""

    document: Document
    marked: list[Span]
    predicted: list[Span]
    confidence: float


def find_mistakes(
    task: Task, setup: Setup, documents: Sequence[Document], progress: Progress = no_progress
) -> list[Mistake]:
    """By cross-validation over the done documents, the surest first."""
    if (done := len({each.text for each in documents if each.done})) < 2:
        raise UserError("Looking for mistakes needs two done documents or more.")
    lenient = task.model_copy(update={"threshold": _FLOOR})
    held_out = predictions(documents, lambda: lenient.suggester(setup), min(done, FOLDS), progress)
    found = [mistake for document, suggestions in held_out for mistake in _disagreements(document, suggestions)]
    return sorted(found, key=lambda mistake: -mistake.confidence)


def _disagreements(document: Document, suggestions: Sequence[Suggestion]) -> list[Mistake]:
    human, confidences = (
        set(document.on("target", document.spans)),
        {each.span: each.confidence for each in suggestions},
    )
    found = []
    for bounds, (marked, predicted) in differences([human, confidences.keys()]):
        # A model gives one name for any words, so it says nothing against a name inside or around that one.
        if any(overlap(bounds, span) for span in human & confidences.keys()):
            continue
        # It also misses every name that it has no clue to, so its silence is the weakest sign that is listed.
        confidence = min((confidences[span] for span in predicted), default=_SURE)
        if confidence >= _SURE:
            found.append(Mistake(document, marked, predicted, confidence))
    return found
