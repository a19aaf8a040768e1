"""Cross-validation by document, for any task."""

import hashlib
from collections.abc import Callable, Iterator, Sequence

from ner.documents import Document
from ner.errors import UserError
from ner.evaluation.scores import Score, scores_by_type
from ner.messages import Message
from ner.spans import Suggestion
from ner.suggester import Progress, Suggester, no_progress

FOLDS = 5


def folds(documents: Sequence[Document], count: int) -> list[list[Document]]:
    """The done documents in nearly equal parts. Copies of one text share a part, so none leaks into training."""
    digests = {document.name: hashlib.sha256(document.text.encode(errors="replace")).digest() for document in documents}
    done = [document for document in documents if document.done]
    places = {digest: place for place, digest in enumerate(sorted({digests[document.name] for document in done}))}
    if len(places) < count:
        raise UserError(
            "Cross-validation in %(folds)s folds needs %(folds)s different done documents, and there are %(done)s.",
            folds=count,
            done=len(places),
            terminal="Mark more with `brat-assist done`.",
        )
    return [[each for each in done if places[digests[each.name]] % count == fold] for fold in range(count)]


def predictions(
    documents: Sequence[Document], build: Callable[[], Suggester], count: int = FOLDS, progress: Progress = no_progress
) -> Iterator[tuple[Document, list[Suggestion]]]:
    """Each done document, with what a new suggester predicts on its target side after learning the other folds.

    Documents that are not done contribute their text, as they do in use, but none of their target-side spans.
    """
    for number, fold in enumerate(folds(documents, count)):
        progress(Message("fold %(number)s of %(folds)s", number=number + 1, folds=count), number / count)
        held_out = {document.name for document in fold}
        suggester = build()
        suggester.observe(
            [each if each.done and each.name not in held_out else each.without_target_decisions() for each in documents]
        )
        if suggester.needs_learning():
            suggester.use(suggester.learn())
        for document, proposal in zip(fold, suggester.suggest([each.name for each in fold]), strict=True):
            yield document, [each for each in proposal.suggestions if document.on("target", [each.span])]


def cross_validate(
    documents: Sequence[Document], build: Callable[[], Suggester], count: int = FOLDS, progress: Progress = no_progress
) -> dict[str, Score]:
    """CoNLL scores by type, pooled over the folds."""
    return scores_by_type(
        (document.on("target", document.spans), [each.span for each in predicted])
        for document, predicted in predictions(documents, build, count, progress)
    )
