"""What to annotate next: the documents that would teach most for their length, without near-duplicates at the top."""

import heapq
from collections.abc import Mapping
from typing import NamedTuple

#: So many are chosen one by one, each discounted for what those before it teach. Nobody reads further before a refresh.
_CHOSEN = 100
#: Opening a document and marking it done costs about as much as reading this many tokens.
_OVERHEAD = 40


class Pending(NamedTuple):
    """A document that is not done: its `Proposal.doubts`, and its length in tokens."""

    doubts: Mapping[str, float]
    tokens: int


def rank(documents: Mapping[str, Pending]) -> list[str]:
    """Every name, the most instructive first. Documents that teach nothing come last, by name.

    A word's doubt counts once: it is settled by the first document that holds it. A gain can only fall as others are
    chosen, so only the head of the queue need be worked out again (Minoux's lazy greedy method).
    """
    settled: set[str] = set()

    def place(name: str) -> tuple[float, str]:
        doubts, tokens = documents[name]
        gain = sum(doubts.values()) - sum(doubts[word] for word in sorted(settled.intersection(doubts)))
        return -round(gain / (tokens + _OVERHEAD), 9), name

    queue = [
        (-round(sum(doubts.values()) / (tokens + _OVERHEAD), 9), name) for name, (doubts, tokens) in documents.items()
    ]
    heapq.heapify(queue)
    chosen: list[str] = []
    while queue and len(chosen) < _CHOSEN:
        head = place(heapq.heappop(queue)[1])
        if queue and head > queue[0]:
            heapq.heappush(queue, head)
        else:
            chosen.append(head[1])
            settled.update(documents[head[1]].doubts)
    return chosen + [name for _, name in sorted(queue)]
