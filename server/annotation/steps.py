"""The steps that come from an annotator's page.

A step may arrive late, from a page that was cut off for hours, or twice, when its answer was lost. So it quotes the
words that it is about, and the page chooses its ID.
"""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from brat_plugin import standoff
from ner.errors import UserError
from ner.messages import Message, joined
from ner.spans import overlap
from server.annotation import history, inverse, keys
from server.annotation.keys import Step
from server.annotation.seen import Disagreement, Seen
from server.annotation.stepping import OpenStep, take_step
from server.documents.locking import LockedDocument, lock_document
from server.project import Collection
from server.sets import differences
from server.sets.adjudication import merge_if_ready
from server.sets.names import is_copy, original_name
from server.sets.sharing import check_may_reopen, claim_next
from server.storage.steps import StepRow

__all__ = ["PATIENCE", "Seen", "Step", "StepBatch", "apply_step", "apply_steps", "claim_next"]

#: How long a page is kept waiting for a file that something else keeps writing, in seconds.
PATIENCE = 5
#: Sends an edit from Brat's dialog to Brat, or raises its refusal.
BratEditor = Callable[[Mapping[str, str], bool], None]


class Move(NamedTuple):
    """What an undo or a redo did, and where the annotator can see it."""

    message: Message
    document: str
    entity: str | None


class StepBatch:
    """The steps of one request, each applied once however often it is sent."""

    def __init__(
        self, collection: Collection, name: str, author: str, *, mark_open: bool, editor: BratEditor | None = None
    ) -> None:
        self._collection, self._name, self._author = collection, name, author
        self._mark_open, self._editor = mark_open, editor
        #: Why each refused step was refused, by its ID. The author of a `Disagreement` can choose with `Step.keep`.
        self.refusals: dict[str, UserError] = {}
        #: By the ID of each undo and redo.
        self.moves: dict[str, Move] = {}
        #: The names of the documents that the steps were applied to.
        self.reached: set[str] = set()
        #: The documents whose state is known, as the steps left them. They are no longer locked.
        self.documents: dict[str, LockedDocument] = {}

    def apply(self, steps: Iterable[Step]) -> None:
        """The caller must hold no document lock."""
        for step in steps:
            if step.kind == "next" or ((row := self._collection.ledger.steps.find(step.id)) and row.complete):
                continue
            if step.kind == "done" and self.refusals:
                # It would vouch for a document that lacks one of the annotator's decisions.
                self.refusals[step.id] = UserError(next(iter(self.refusals.values())).message)
                continue
            self.documents.clear()
            try:
                self._apply(step)
            except UserError as error:
                self.refusals[step.id] = self._with_author(error) if isinstance(error, Disagreement) else error
            if step.kind in ("done", "undo", "redo"):
                self._merge_finished_sets()

    def _merge_finished_sets(self) -> None:
        for name in filter(is_copy, sorted(self.reached)):
            if (own := self._collection.ledger.sets.of_copy(self._collection.name, name)) and own.done:
                with suppress(UserError):  # The annotator's work is saved, and the merge is tried again later.
                    merge_if_ready(self._collection, own.document)
                    self.reached.add(own.name)

    def _apply(self, step: Step) -> None:
        if step.kind in ("undo", "redo"):
            self._move(step)
        elif step.kind == "edit":
            if self._editor is None:
                raise UserError("This server only watches. Open your own Brat to annotate.")
            if step.keep != "theirs":
                self._editor(step.params, step.keep == "mine")
        else:
            self._decide(step)

    def _decide(self, step: Step) -> None:
        by_document: dict[str, list[Seen]] = {} if step.kind == "spread" else {self._name: []}
        for seen in step.spans:
            name = seen.document if step.kind == "spread" else None
            by_document.setdefault(name if name and name != original_name(self._name) else self._name, []).append(seen)
        by_document = {name: spans for name, spans in by_document.items() if self._may_reach(name)}
        with take_step(
            self._collection,
            self._author,
            keys.describe(step, original_name(self._name)),
            cause=step.kind if step.kind in ("done", "reopen") else "review",
            bulk=len(step.spans) > 1,
            document=self._name,
            id=step.id,
            seen=step.model_dump_json(exclude_defaults=True),
            patience=PATIENCE,
        ) as taken:
            # A fault of the ledger may have stopped it between two documents.
            applied = {place.document for place in self._collection.ledger.snapshots.standing_places(step.id)}
            if step.kind == "reopen" and self._name not in applied:
                self._reopen(taken)
            if step.kind == "choose" and step.spans and self._name not in applied:
                differences.choose(taken, self._name, step.spans[0], step.version, everywhere=step.everywhere)
            for name, spans in by_document.items() if step.kind not in ("reopen", "choose") else ():
                with suppress(*[Disagreement] * (step.keep == "theirs")):
                    change = partial(keys.apply, step=step, spans=spans, taken=taken)
                    taken.change(name, taken.resume if name in applied else change)
        self.reached |= taken.documents.keys()
        self.documents = taken.documents
        if self._mark_open and (locked := self.documents.get(self._name)):
            locked.mark_open(self._author)

    def _may_reach(self, name: str) -> bool:
        """A step from one document stays out of those that several people annotate, and of their copies."""
        if name == self._name:
            return True
        record = self._collection.ledger.documents.find(self._collection.name, name)
        return not is_copy(name) and not (record and self._collection.is_for_several(record.id))

    def _reopen(self, taken: OpenStep) -> None:
        """Whoever reopens the document of their last step can go on to undo that, so the reopening is not stacked.

        If that step is a Done with bulk verdicts, they stand until it is undone.
        """
        ledger = self._collection.ledger
        last = next(iter(ledger.steps.undoable(self._collection.name, self._author, 1)), None)
        record = ledger.documents.find(self._collection.name, self._name)
        if record and record.done:
            check_may_reopen(self._collection, record, self._author)
        changes = ledger.snapshots.standing(record.id, last.id) if last and record and self._mark_open else []
        taken.stacked = not changes
        has_verdicts = any(change.cause == "done" and (change.removed or change.added) for change in changes)
        history.reopen(taken, self._name, keep_verdicts=has_verdicts)

    def _move(self, step: Step) -> None:
        collection, ledger = self._collection, self._collection.ledger
        row = ledger.steps.find(step.undoes)
        if row and row.author != self._author:
            raise UserError("That step is somebody else's. A lead can undo it in the document's history.")
        places = [place.document for place in ledger.snapshots.standing_places(step.undoes)]
        if step.kind == "redo":
            outcome = history.redo_action(collection, step.undoes, self._author)
        else:
            with lock_document(collection, self._name, patience=PATIENCE) as locked:
                if locked.state.annotations.done and self._name not in places:
                    raise inverse.still_done(locked)
            outcome = history.undo_action(collection, step.undoes, self._author, spare_done=True)
        self.reached |= {self._name, *outcome.documents}
        if row:
            self.moves[step.id] = self._describe_move(step, row, outcome)
        ledger.steps.put(
            StepRow(
                step.id, collection.name, self._author, "undo", False, Message("an earlier step"), "", "", True, False
            )
        )

    def _describe_move(self, step: Step, row: StepRow, outcome: history.Outcome) -> Move:
        ledger = self._collection.ledger
        said = (
            Message("Undone: %(step)s.", step=row.description)
            if step.kind == "undo"
            else Message("Redone: %(step)s.", step=row.description)
        )
        record = ledger.documents.find(self._collection.name, row.document or self._name)
        if record is None or record.presence != "present":
            record = ledger.documents.find(self._collection.name, self._name)
        change = record and record.name in outcome.documents and ledger.snapshots.latest(record.id)
        lines = standoff.parse(change.added + change.removed) if change else []
        entity = next((key for line in lines for key in line.targets or [line.id]), None)
        message = joined([said, outcome.leftovers]) if outcome.leftovers else said
        own = ledger.sets.of_copy(self._collection.name, name := record.name if record else self._name)
        return Move(message, own.name if own else name, entity)

    def _with_author(self, error: Disagreement) -> Disagreement:
        ledger = self._collection.ledger
        record = ledger.documents.find(self._collection.name, error.document)
        decided = reversed(ledger.decisions.of(record.id)) if record else iter(())
        author = next((each.author for each in decided if overlap((each.start, each.end), error.bounds)), "")
        if author in ("", self._author):
            return error
        message = joined([error.message, Message("That was %(author)s.", author=author)])
        return Disagreement(message, error.document, error.bounds)


def apply_steps(
    collection: Collection, name: str, steps: Iterable[Step], author: str, editor: BratEditor | None = None
) -> StepBatch:
    """Apply the steps of a page that has the document open. The caller must hold no document lock."""
    batch = StepBatch(collection, name, author, mark_open=True, editor=editor)
    batch.apply(steps)
    return batch


def apply_step(collection: Collection, name: str, step: Step, author: str) -> set[str]:
    """Apply one step or raise its refusal, and name the documents it reached. The caller must hold no document lock."""
    batch = StepBatch(collection, name, author, mark_open=False)
    batch.apply([step])
    if batch.refusals:
        raise batch.refusals[step.id]
    return batch.reached
