"""How many decisions of each kind were made, in each collection and by each annotator."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import get_args

from server.project import Collection
from server.storage.decisions import DecisionKind


@dataclass
class DecisionCounts:
    kinds: Counter[str] = field(default_factory=lambda: Counter(dict.fromkeys(get_args(DecisionKind), 0)))
    #: How many were made in bulk, and so were checked less closely.
    bulk: int = 0

    @property
    def total(self) -> int:
        return self.kinds.total()


def count_decisions(collections: Iterable[Collection]) -> tuple[dict[str, DecisionCounts], dict[str, DecisionCounts]]:
    """By collection and by annotator, the busiest first. Decisions that were undone do not count."""
    by_collection: dict[str, DecisionCounts] = defaultdict(DecisionCounts)
    by_author: dict[str, DecisionCounts] = defaultdict(DecisionCounts)
    for collection in collections:
        for author, kind, count, bulk in collection.ledger.decisions.counts(collection.name):
            for counts in (by_collection[collection.name], by_author[author]):
                counts.kinds[kind] += count
                counts.bulk += bulk
    return _busiest_first(by_collection), _busiest_first(by_author)


def _busiest_first(found: dict[str, DecisionCounts]) -> dict[str, DecisionCounts]:
    return dict(sorted(found.items(), key=lambda item: -item[1].total))
