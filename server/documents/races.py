"""Distinguishing an edit that raced a write of ours from an old copy of the file. Both have an older stamp."""

from collections.abc import Iterable

from brat_plugin import standoff
from brat_plugin.standoff import Line
from brat_plugin.standoff.annotations import Annotations
from server.storage.documents import DocumentRecord
from server.storage.ledger import Ledger


def raced_state(ledger: Ledger, record: DocumentRecord, known: Annotations, found: Annotations) -> Annotations | None:
    """The state that somebody edited into `found` while a model was writing `known`; None if that is not certain.

    An old copy differs from `known` in what models wrote since its stamp, or in the changes that the ledger holds from
    then on. If the file goes back on none of those changes, whatever else it lacks was deleted by a person.
    """
    if found.stamp is None or found.revision >= known.revision or found.done != known.done:
        return None
    before = known.without(known.suggested_from(found.stamp.next_id)).stamped(found.revision, done=found.done)
    old, new = _contents(before.unstamped().lines), _contents(found.unstamped().lines)
    if old <= new and found.human.keys() <= before.human.keys():
        return None  # Nobody edited it.
    missing, extra = old - new, new - old
    for change in ledger.snapshots.since_revision(record.id, found.revision):
        added, removed = (_contents(standoff.parse(lines)) for lines in (change.added, change.removed))
        if change.cause == "found" or missing & added or extra & removed:
            return None
    return before


def _contents(lines: Iterable[Line]) -> set[str]:
    return {line.content for line in lines}
