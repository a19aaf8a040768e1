"""The ledger, as the rest of the server sees it."""

import sqlite3
from pathlib import Path

from server.locks import Locks
from server.storage.database import Database, explain_ledger_error
from server.storage.decisions import Decisions
from server.storage.documents import Documents
from server.storage.figures.mistakes import Mistakes
from server.storage.figures.work import Work
from server.storage.held_out import HeldOut
from server.storage.imports import Imports
from server.storage.models import Models, Trials
from server.storage.names import TypedNames
from server.storage.removals import Removals
from server.storage.renames import Renames
from server.storage.sets import Assignments, Sets
from server.storage.snapshots import Snapshots
from server.storage.steps import DismissedHints, Steps, Viewers
from server.storage.texts import Texts

__all__ = ["Ledger", "LedgerError", "explain_ledger_error"]

#: What any use of the ledger may raise.
LedgerError = sqlite3.Error


class Ledger:
    """An object for each table. Threads may share one; close it when finished."""

    def __init__(self, path: Path, locks: Locks) -> None:
        database = Database(path, locks)
        self.transaction, self.back_up, self.close = database.transaction, database.back_up, database.close
        self.documents = Documents(database)
        self.texts = Texts(database)
        self.snapshots = Snapshots(database)
        self.decisions = Decisions(database)
        self.imports = Imports(database)
        self.removals = Removals(database)
        self.models = Models(database)
        self.trials = Trials(database)
        self.held_out = HeldOut(database)
        self.renames = Renames(database)
        self.sets = Sets(database)
        self.assignments = Assignments(database)
        self.typed_names = TypedNames(database)
        self.dismissed_hints = DismissedHints(database)
        self.steps = Steps(database)
        self.viewers = Viewers(database)
        self.work = Work(database)
        self.mistakes = Mistakes(database)
