"""How many decisions of each kind were made, in each collection and by each annotator."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import get_args

from server.project import Collection
from server.storage.decisions import DecisionKind


@dataclass
class Shares:
    kinds: Counter[str] = field(default_factory=lambda: Counter(dict.fromkeys(get_args(DecisionKind), 0)))
    #: How many were made several at once, and so with less of a look at each.
    bulk: int = 0

    @property
    def total(self) -> int:
        return self.kinds.total()


def decision_shares(collections: Iterable[Collection]) -> tuple[dict[str, Shares], dict[str, Shares]]:
    """By collection and by annotator, the busiest first. Decisions that were undone do not count."""
    by_collection: dict[str, Shares] = defaultdict(Shares)
    by_author: dict[str, Shares] = defaultdict(Shares)
    for collection in collections:
        for author, kind, count, bulk in collection.ledger.decisions.counts(collection.name):
            for shares in (by_collection[collection.name], by_author[author]):
                shares.kinds[kind] += count
                shares.bulk += bulk
    return _busiest_first(by_collection), _busiest_first(by_author)


def _busiest_first(found: dict[str, Shares]) -> dict[str, Shares]:
    return dict(sorted(found.items(), key=lambda item: -item[1].total))
