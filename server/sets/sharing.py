"""Who annotates which document: each person's next one, and what the lead assigns. Hold no document lock."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from ner.errors import UserError
from ner.messages import first_few
from server.documents.locking import lock_document
from server.project import Collection
from server.sets.adjudication import merge_all_ready
from server.sets.copies import own_set, sets_lock, share
from server.sets.names import is_copy, original_name
from server.storage.documents import DocumentRow
from server.storage.sets import SetRow
from server.team.accounts import Accounts, Role


class Workload:
    """A collection's unfinished documents with who has them, as the ledger stood when this was made."""

    def __init__(self, collection: Collection) -> None:
        ledger, self._collection = collection.ledger, collection
        self.queue = ledger.documents.queue(collection.name)
        self.shared = ledger.sets.all_shared(collection.name)
        self.assigned = ledger.assignments.of_collection(collection.name)
        #: By document, and then by annotator.
        self.sets: dict[int, dict[str, SetRow]] = {}
        for row in ledger.sets.of_collection(collection.name):
            self.sets.setdefault(row.document, {})[row.annotator] = row

    def is_merged(self, row: DocumentRow) -> bool:
        return row.id in self.shared and self.shared[row.id].differences is not None

    def holders(self, row: DocumentRow) -> set[str]:
        """Whoever has a document, or a place among its annotators, also if they have finished their part."""
        assigned = set(self.assigned.get(row.id, ()))
        if row.id in self.shared:
            return assigned | {name for name, each in self.sets.get(row.id, {}).items() if each.holds_place}
        return assigned or ({row.opened_by} - {""} if row.spans or row.is_open else set())

    def unfinished(self) -> Iterator[tuple[DocumentRow, str]]:
        """Each document with each person who still has to finish it."""
        for row in self.queue:
            finished = {name for name, each in self.sets.get(row.id, {}).items() if each.done}
            yield from ((row, name) for name in sorted(self.holders(row) - finished) if not self.is_merged(row))

    def last_opened(self, person: str) -> str | None:
        """The document that a person had last, among those that are still theirs to finish."""
        # A copy that was reopened after the merge is in nobody's queue, and counts nowhere until it is done again.
        own_sets = (sets[person] for sets in self.sets.values() if person in sets)
        times = {own.name: own.opened_at for own in own_sets if own.merged and not own.done}
        for row in self.queue:
            own = self.sets.get(row.id, {}).get(person)
            if (own or (row.opened_by == person and row.id not in self.shared)) and self._rank(row, person) is not None:
                times[row.name] = own.opened_at if own else row.opened_at
        return max(times, key=times.__getitem__, default=None)

    def candidates(self, person: str) -> list[DocumentRow]:
        """What a person could take next, the best first."""
        ranks = {row.id: rank for row in self.queue if (rank := self._rank(row, person)) is not None}
        return sorted((row for row in self.queue if row.id in ranks), key=lambda row: ranks[row.id])

    def _rank(self, row: DocumentRow, person: str) -> int | None:
        """First what is assigned to them, then what waits for a further annotator, and last what others began."""
        assigned = self.assigned.get(row.id, ())
        if row.id not in self.shared:
            if assigned:
                return 0 if person in assigned else None
            if row.opened_by in ("", person):
                return None if row.is_open and not row.opened_by else 2
            return None if row.is_open else 3 if row.spans else 2
        own, holders = self.sets.get(row.id, {}).get(person), self.holders(row)
        if self.is_merged(row) or (own and own.done):
            return None
        if person in holders or len(holders) < self.shared[row.id].wanted:
            return 0 if person in assigned else None if own and own.handed_on else 1
        return None


def claim_next(collection: Collection, after: str, author: str) -> str | None:
    """Open a person's next document, and return its name. A lead who has just adjudicated goes on with that."""
    merge_all_ready(collection)
    with sets_lock(collection):
        work = Workload(collection)
        rows = work.candidates(author)
        if _role(collection, author) == "lead":
            waiting = [
                row for row in work.queue if work.is_merged(row) and (not row.is_open or row.opened_by == author)
            ]
            record = collection.ledger.documents.find(collection.name, after)
            rows = [*waiting, *rows] if record and record.id in work.shared else [*rows, *waiting]
        for row in rows:
            with suppress(UserError):
                if row.name != original_name(after) and _claim(collection, work, row, author):
                    return row.name
    return None


def _claim(collection: Collection, work: Workload, row: DocumentRow, person: str) -> bool:
    name = row.name
    if not work.is_merged(row) and (row.id in work.shared or collection.is_due_for_overlap(row.id)):
        name = own_set(collection, name, person).copy_name
    with lock_document(collection, name, patience=0) as locked:
        is_taken = locked.record.is_open and locked.record.opened_by != person and row.id not in work.assigned
        if locked.state.annotations.done or is_taken:
            return False
        locked.mark_open(person)
        return True


def check_may_reopen(collection: Collection, row: DocumentRow, person: str) -> None:
    if not may_reopen(collection, row, person):
        raise UserError("Only the person who finished %(document)s, or a lead, can reopen it.", document=row.name)


def may_reopen(collection: Collection, row: DocumentRow, person: str) -> bool:
    """An annotator reopens only what they finished, and so nothing that was imported or finished by a command."""
    finisher = collection.ledger.snapshots.finisher(row.id)
    return finisher == person or is_copy(row.name) or _role(collection, person) != "annotator"


def _role(collection: Collection, person: str) -> Role | None:
    account = Accounts(collection.project).all().get(person)
    return account and account.role


def select(collection: Collection, typed: Iterable[str]) -> list[DocumentRow]:
    """The documents that these names stand for. A book is the first word of its names: `MAT` of `MAT-01`."""
    rows, chosen = collection.documents(), dict[int, DocumentRow]()
    for name in filter(None, (each.strip().strip("/") for each in typed)):
        pattern = re.compile(rf"{re.escape(name)}(?![^\W{'_' if name[-1].isdigit() else '_0-9'}])")
        found = [row for row in rows if row.name == name] or [row for row in rows if pattern.match(row.name)]
        if not found:
            raise UserError("No book, folder or document is called “%(name)s”. Nothing was assigned.", name=name)
        chosen |= {row.id: row for row in found}
    return list(chosen.values())


def assign(collection: Collection, rows: Sequence[DocumentRow], people: Sequence[str]) -> int:
    """Give those of the documents that are unfinished to these people, or to nobody, and say how many.

    Each of several people annotates a copy of their own.
    """
    ledger = collection.ledger
    with sets_lock(collection):
        work = Workload(collection)
        rows = [row for row in rows if row.reviewable and not row.done and not work.is_merged(row)]
        if len(people) > 1:
            if begun := [
                row.name for row in rows if row.id not in work.shared and not ledger.sets.is_untouched(row.id)
            ]:
                raise UserError(
                    "Work has begun in %(documents)s, so several people cannot annotate that independently.",
                    documents=first_few(begun, 5),
                )
            for row in rows:
                share(collection, row.name, len(people))
        with ledger.transaction():
            for row in rows:
                _give(collection, work, row, people)
    return len(rows)


def hand_on(collection: Collection, person: str, successor: str | None) -> int:
    """Give all that a person has left unfinished to another, or to whoever comes next, and say how many documents.

    A copy is not passed on, since its successor must work independently. It is kept as it is.
    """
    ledger = collection.ledger
    with sets_lock(collection):
        work = Workload(collection)
        rows = [row for row, name in work.unfinished() if name == person != successor]
        for row in rows:
            if row.id not in work.shared and row.opened_by == person:
                with lock_document(collection, row.name) as locked:
                    locked.update(opened_at=0, opened_by="")
        with ledger.transaction():
            for row in rows:
                others = [name for name in work.assigned.get(row.id, ()) if name != person]
                _give(collection, work, row, [*others, *filter(None, [successor])])
                if own := work.sets.get(row.id, {}).get(person):
                    ledger.sets.set_handed_on(own.copy, True)
    return len(rows)


def as_seen_by(collection: Collection, rows: Sequence[DocumentRow], person: str) -> list[DocumentRow]:
    """The rows of documents, with the state of an annotator's own copy in place of a shared document's."""
    work = Workload(collection)

    def seen(row: DocumentRow) -> DocumentRow:
        own = work.sets.get(row.id, {}).get(person)
        if copy := own and collection.ledger.documents.find(collection.name, own.copy_name):
            return replace(row, done=copy.done, spans=copy.spans, pending=copy.pending, unsure=copy.unsure)
        return replace(row, done=row.done or work.is_merged(row), spans=0, pending=0, unsure=0)

    return [seen(row) if row.id in work.shared else row for row in rows]


def _give(collection: Collection, work: Workload, row: DocumentRow, people: Sequence[str]) -> None:
    collection.ledger.assignments.put(row.id, people)
    for name, each in work.sets.get(row.id, {}).items():
        if name in people:
            collection.ledger.sets.set_handed_on(each.copy, False)
