"""Active learning: ranks documents by uncertainty for their length, and keeps near-duplicates away from the top."""

import heapq
import math
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

#: So many are chosen one by one, each discounted for the words of those before it. Nobody reads further at once.
_GREEDY_CHOICES = 100
#: Opening a document and marking it done costs about as much as reading this many tokens.
_DOCUMENT_COST = 40
#: A word is worth more the more documents are uncertain about it, by this power of their number.
_FREQUENCY_EXPONENT = 0.4


class PendingDocument(NamedTuple):
    """A document that is not done: its `Proposal.uncertainty`, and its length in tokens."""

    uncertainty: Mapping[str, float]
    tokens: int


def rank(documents: Mapping[str, PendingDocument]) -> list[str]:
    """Every document's name, the most informative first. Those with no uncertainty come last, by name.

    A word counts once, for the first document chosen that is uncertain about it. A gain can only fall as others are
    chosen, so only the head of the queue need be worked out again (Minoux's lazy greedy method).
    """
    document_counts = Counter(word for pending in documents.values() for word in pending.uncertainty)
    word_weights = {word: count**_FREQUENCY_EXPONENT for word, count in document_counts.items()}

    def priority(name: str) -> tuple[float, str]:
        uncertainty, tokens = documents[name]
        return -math.fsum(value * word_weights[word] for word, value in uncertainty.items()) / (
            tokens + _DOCUMENT_COST
        ), name

    queue = list(map(priority, documents))
    heapq.heapify(queue)
    chosen: list[str] = []
    while queue and len(chosen) < _GREEDY_CHOICES:
        head = priority(heapq.heappop(queue)[1])
        if queue and head > queue[0]:
            heapq.heappush(queue, head)
        else:
            chosen.append(head[1])
            word_weights.update(dict.fromkeys(documents[head[1]].uncertainty, 0))
    return chosen + [name for _, name in sorted(queue)]
