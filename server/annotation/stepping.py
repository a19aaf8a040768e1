"""Taking a step: one person's change to one or many documents, which is applied whole and undone as one.

with take_step(collection, author, Message("retyping “%(words)s”", words=words)) as step:
    for name in names:
        step.change(name, lambda locked: actions.correct(locked, key, span, step.action))
"""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from typing import TypeVar

from ner.errors import UserError
from ner.messages import Message
from ner.spans import Bounds, Source
from server.annotation import actions, journal
from server.annotation.inverse import invert
from server.documents.locking import PATIENCE, LockedDocument, change_document
from server.documents.records import Action
from server.documents.stable_files import DocumentMissing
from server.project import Collection
from server.storage.ledger import LedgerError
from server.storage.snapshots import Cause
from server.storage.steps import StepRow

log = logging.getLogger(__name__)
T = TypeVar("T")


class OpenStep:
    """A step that is being taken. It locks one document at a time, so the caller must hold no document lock."""

    def __init__(self, collection: Collection, action: Action, description: Message, patience: float) -> None:
        self.collection, self.action = collection, action
        #: What Undo takes back, as a phrase. It may be set again once the outcome is known.
        self.description = description
        #: Whether its author's undo key is to reach it.
        self.stacked = True
        #: The documents that it has read, as it left them. They are no longer locked.
        self.documents: dict[str, LockedDocument] = {}
        self._patience = patience
        self._sources: set[Source] = set()
        self._hints: list[tuple[int, Bounds, str]] = []

    def change(self, name: str, change: Callable[[LockedDocument], T]) -> T:
        """Change one document, in one write under `self.action`. If that raises, the document is untouched.

        Source spans are accepted along with their translations.
        """

        def with_sources(locked: LockedDocument) -> T:
            before, result = actions.accepted_sources(locked.state), change(locked)
            sources.update(actions.accepted_sources(locked.state) - before)
            actions.accept_sources(locked, sources, self.action)
            return result

        def whole(locked: LockedDocument) -> T:
            result = locked.change_whole(with_sources)
            self.documents[name] = locked
            return result

        sources: set[Source] = set()
        result = change_document(self.collection, name, whole, patience=self._patience)
        self._sources |= {source for source in sources if source.document != name}
        return result

    def resume(self, locked: LockedDocument) -> None:
        """Go on from a document that the step had changed before a crash: only its sources may be left."""
        self._sources |= actions.accepted_sources(locked.state)

    def dismiss_hint(self, locked: LockedDocument, bounds: Bounds) -> None:
        source_name = self.collection.task.source_document(locked.name) or locked.name
        source = locked.ledger.documents.find(self.collection.name, source_name)
        self._hints.append((locked.record.id, bounds, source.digest if source else ""))

    def finish(self, row: StepRow) -> None:
        for name in sorted({source.document for source in self._sources}):
            with suppress(DocumentMissing):
                self.change(name, partial(actions.accept_sources, sources=self._sources, action=self.action))
        ledger = self.collection.ledger
        with ledger.transaction():
            dismissed = [ledger.dismissed_hints.add(*hint, row.id) for hint in self._hints]
            has_effect = any(dismissed) or bool(ledger.snapshots.standing_places(row.id))
            if has_effect:
                ledger.steps.clear_redoable(row.collection, row.author)
            ledger.steps.put(
                row._replace(description=self.description, complete=True, stacked=self.stacked and has_effect)
            )


def roll_back(collection: Collection, step: str, author: str) -> None:
    """Put back all that a step has changed so far."""
    undo = Action("undo", author)

    def take_back(locked: LockedDocument) -> None:
        for change in locked.ledger.snapshots.standing(locked.record.id, step):
            invert(locked, change, undo)

    for _, name in collection.ledger.snapshots.standing_places(step):
        try:
            change_document(collection, name, take_back)
        except UserError as error:  # What stands of the step stays on its author's undo stack.
            log.warning("%s", error)


@contextmanager
def take_step(
    collection: Collection,
    author: str,
    description: Message,
    *,
    cause: Cause = "review",
    bulk: bool = False,
    document: str = "",
    id: str = "",
    seen: str = "",
    patience: float = PATIENCE,
) -> Iterator[OpenStep]:
    """Put a step on its author's undo stack. If the block raises, all that the step has changed is put back.

    After a kill, `recovery.recover` puts it back.
    `document` is where it was taken, which its undo opens. A page supplies the `id`, and as `seen` what it showed.
    """
    action = Action(cause, author, bulk)
    step = OpenStep(collection, replace(action, id=id or action.id), description, patience)
    row = StepRow(step.action.id, collection.name, author, cause, bulk, description, document, seen, False, True)
    with journal.under_way(collection.project, journal.Operation("take", collection.name, row.id, author)):
        collection.ledger.steps.put(row)
        try:
            yield step
            step.finish(row)
        except LedgerError:  # Nothing can be put back without the ledger, and its fault must cost no work.
            raise
        except Exception:
            roll_back(collection, row.id, author)
            raise
