"""What to annotate next: the documents that would teach most for their length, without near-duplicates at the top."""

import heapq
import math
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

#: So many are chosen one by one, each discounted for what those before it teach. Nobody reads further before a refresh.
_CHOSEN = 100
#: Opening a document and marking it done costs about as much as reading this many tokens.
_OVERHEAD = 40
#: A word is worth more the more documents are in doubt about it, by this power of their number.
_SPREAD = 0.4


class Pending(NamedTuple):
    """A document that is not done: its `Proposal.doubts`, and its length in tokens."""

    uncertainty: Mapping[str, float]
    tokens: int


def rank(documents: Mapping[str, Pending]) -> list[str]:
    """Every name, the most instructive first. Documents that teach nothing come last, by name.

    A word counts once, for the first document chosen that is in doubt about it. A gain can only fall as others are
    chosen, so only the head of the queue need be worked out again (Minoux's lazy greedy method).
    """
    holders = Counter(word for pending in documents.values() for word in pending.uncertainty)
    worth = {word: count**_SPREAD for word, count in holders.items()}

    def place(name: str) -> tuple[float, str]:
        uncertainty, tokens = documents[name]
        return -math.fsum(doubt * worth[word] for word, doubt in uncertainty.items()) / (tokens + _OVERHEAD), name

    queue = list(map(place, documents))
    heapq.heapify(queue)
    chosen: list[str] = []
    while queue and len(chosen) < _CHOSEN:
        head = place(heapq.heappop(queue)[1])
        if queue and head > queue[0]:
            heapq.heappush(queue, head)
        else:
            chosen.append(head[1])
            worth.update(dict.fromkeys(documents[head[1]].uncertainty, 0))
    return chosen + [name for _, name in sorted(queue)]
