"""Documents from which people have removed most of the names, one by one."""

from collections.abc import Sequence
from typing import NamedTuple

from brat_plugin.standoff.annotations import Annotations
from ner.messages import Message
from server.documents.locking import lock_document
from server.project import Collection
from server.storage.snapshots import Snapshot

#: A removal is reported if it took this many names, and at least half of them.
_MANY_NAMES = 5


class Removal(NamedTuple):
    document: str
    #: The last state that had the most names, how many those were, and how many are left.
    snapshot: int
    before: int
    after: int
    authors: list[str]
    #: The document's latest snapshot.
    latest: int

    @property
    def message(self) -> Message:
        return Message(
            "%(document)s had %(before)s names, and %(removed)s of them were removed one by one.",
            document=self.document,
            before=self.before,
            removed=self.before - self.after,
            terminal=f"Snapshot {self.snapshot} in its `history` restores them.",
        )


def removals(collection: Collection) -> list[Removal]:
    """From the ledger alone, without those that the lead has accepted."""
    ledger, found = collection.ledger, []
    for document, name, since in ledger.removals.suspects(collection.name, _MANY_NAMES):
        snapshots = [each for each in ledger.snapshots.restorable(document) if each.id >= since]
        fullest, gone = _fullest(snapshots)
        after = len(Annotations.parse(ledger.snapshots.content(document, snapshots[0].id) or b"").human)
        if gone >= max(_MANY_NAMES, after):
            authors = sorted({each.author for each in snapshots if each.id > fullest and each.author and each.removed})
            found.append(Removal(name, fullest, after + gone, after, authors, snapshots[0].id))
    return found


def accept_removal(collection: Collection, name: str, snapshot: int | None = None) -> None:
    """Stop reporting what was removed up to this snapshot, or up to now."""
    with lock_document(collection, name) as locked:
        if latest := locked.ledger.snapshots.latest(locked.record.id):
            locked.ledger.removals.accept(locked.record.id, min(snapshot or latest.id, latest.id))


def _fullest(snapshots: Sequence[Snapshot]) -> tuple[int, int]:
    """The newest of the states with the most human spans, and how many more it has than the first of these."""
    surplus, fullest = 0, (0, snapshots[0].id)
    for snapshot in snapshots:
        fullest = max(fullest, (surplus, snapshot.id))
        old, new = Annotations.parse(snapshot.removed), Annotations.parse(snapshot.added)
        surplus += len(old.entities) - len(old.suggested) - len(new.entities) + len(new.suggested)
    return fullest[1], fullest[0]
