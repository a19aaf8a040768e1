"""A collection's likely mistakes: searching for them, listing those that still stand, and settling one."""

from typing import NamedTuple

from ner.documents import Document
from ner.errors import UserError
from ner.evaluation.mistakes import find_mistakes
from ner.messages import Message
from ner.spans import Bounds, Span, overlap
from ner.suggester import Progress, no_progress
from server.annotation import actions
from server.annotation.stepping import take_step
from server.documents.locking import LockedDocument
from server.documents.recorded import recorded_documents
from server.documents.records import Action
from server.project import Collection
from server.quality.quotes import Quote, quote
from server.storage.figures.mistakes import MistakeRow
from server.storage.texts import digest
from server.suggestions.session import setup_of
from server.training.held_out import learnable_documents, pinned


class Place(NamedTuple):
    document: Document
    row: MistakeRow

    @property
    def bounds(self) -> Bounds:
        return _bounds(self.row)

    @property
    def quote(self) -> Quote:
        return quote(self.document.text, *self.bounds)


def search(collection: Collection, progress: Progress = no_progress) -> None:
    """Train the models, which are not kept, and store where they disagree. It takes as long as five trainings.

    The test set has no part in it: no model learns from that, and correcting it by a model would flatter the scores.
    """
    documents = learnable_documents(collection)
    found = find_mistakes(collection.task, setup_of(collection), documents, progress)
    digests = {each.name: digest(each.text) for each in documents if each.done}
    rows = (MistakeRow(each.document.name, digests[each.document.name], *each[1:]) for each in found)
    collection.ledger.mistakes.replace(collection.name, len(digests), rows)


def places(collection: Collection, *, kept: bool = False) -> list[Place]:
    """Those that are still marked as the last search found them, the surest first."""
    if not (rows := collection.ledger.mistakes.listed(collection.name, kept=kept)):
        return []
    test_set, types = {row.name for row in pinned(collection)}, set(collection.types())
    documents = {each.name: each for each in recorded_documents(collection) if each.name not in test_set}
    rows = [row for row in rows if types.issuperset(span.type for span in row.predicted)]
    return [
        Place(document, row) for row in rows if (document := documents.get(row.document)) and _stands(row, document)
    ]


def keep(collection: Collection, identifier: int, kept: bool = True) -> None:
    """Say that the annotators were right, so that no later search lists the place; or take that back."""
    collection.ledger.mistakes.set_kept(_find(collection, identifier).id, kept)


def correct(collection: Collection, identifier: int, author: str) -> tuple[str, Action]:
    """Put the model's reading in place of people's, as a step. The document stays done. Returns its name too."""
    row = _find(collection, identifier)

    def change(locked: LockedDocument) -> None:
        state = locked.state
        if locked.record.digest != row.digest or not _stands(row, state.document):
            raise _changed_since()
        lines = state.annotations.human.items()
        marked = [key for key, line in lines if overlap(state.task.trim(state.text, line.span), _bounds(row))]
        # An entity that is corrected keeps its notes and relations.
        corrected = marked[:1] if row.predicted else []
        actions.reject(locked, marked[len(corrected) :], step.action)
        for key in corrected:
            actions.correct(locked, key, row.predicted[0], step.action)
        for span in row.predicted[len(corrected) :]:
            actions.add(locked, span, step.action)

    with take_step(collection, author, Message("correcting a likely mistake"), document=row.document) as step:
        step.change(row.document, change)
    return row.document, step.action


def _find(collection: Collection, identifier: int) -> MistakeRow:
    if row := collection.ledger.mistakes.find(collection.name, identifier):
        return row
    raise _changed_since()


def _changed_since() -> UserError:
    return UserError("That place was settled or changed since this page was opened, and is left as it is.")


def _stands(row: MistakeRow, document: Document) -> bool:
    bounds = _bounds(row)
    return (
        document.done
        and [span for span in document.spans if overlap(span, bounds)] == row.marked
        and bool(document.on("target", [Span(*bounds, "")]))  # Somebody may be unsure of its segment by now.
    )


def _bounds(row: MistakeRow) -> Bounds:
    spans = row.marked + row.predicted
    return min(span.start for span in spans), max(span.end for span in spans)
