"""After a kill: a step that was cut off is taken back, and an undo or a redo that was cut off is completed."""

import logging
from contextlib import suppress

from ner.errors import UserError
from server.annotation import journal
from server.project import Collection, Project

log = logging.getLogger(__name__)


def recover(project: Project) -> None:
    """Safe while other processes take steps, and cheap if there is nothing to do. Hold no document lock."""
    for operation in journal.interrupted(project):
        if collection := project.collections.get(operation.collection):
            try:
                _recover(collection, operation)
            except UserError as error:
                log.warning("%s", error)


def _recover(collection: Collection, operation: journal.Operation) -> None:
    from server.annotation import history, stepping
    from server.documents.locking import lock_document

    ledger = collection.ledger
    for name in ledger.documents.being_written(collection.name):
        with suppress(UserError), lock_document(collection, name):  # Records the write that was cut off.
            pass
    row = ledger.steps.find(operation.step)
    if operation.kind == "undo":
        history.carry_out_undo(collection, operation)
    elif operation.kind == "redo":
        history.carry_out_redo(collection, operation)
    elif row and not row.complete and ledger.snapshots.standing_places(row.id):
        stepping.roll_back(collection, row.id, row.author)
        log.warning("%s: a step was cut off, and is taken back: %s.", collection.name, row.description)
