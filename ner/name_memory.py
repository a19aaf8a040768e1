"""What people have decided about each name, in each document and in total, and which documents a decision affects.

Every suggester keeps its name memory in these classes. It chooses what identifies a name, and how confident the counts
make it.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Set
from typing import Generic, TypeVar

#: The outcomes of an occurrence besides a type. They cannot clash with one, since no type has a space in its name.
REJECTED, UNMARKED = " rejected", " unmarked"

Name = TypeVar("Name", bound=Hashable)


class Outcomes(Counter[str]):
    """How often one name was given each type, was `REJECTED`, or was left `UNMARKED`."""

    @property
    def marked(self) -> int:
        return self.total() - self.get(REJECTED, 0) - self.get(UNMARKED, 0)

    @property
    def is_refused(self) -> bool:
        """Whether the name is suggested nowhere: that takes three rejections, and three more for each annotation."""
        return self.get(REJECTED, 0) >= 3 * (self.marked + 1)

    @property
    def by_type(self) -> dict[str, int]:
        return {outcome: count for outcome, count in self.items() if outcome not in (REJECTED, UNMARKED)}

    @property
    def commonest_type(self) -> str:
        """Empty if the name was never marked. A tie goes to the type that sorts last."""
        return max(((count, entity_type) for entity_type, count in self.by_type.items()), default=(0, ""))[1]


NO_OUTCOMES = Outcomes()


class NameCounts(Generic[Name]):
    """The outcomes of each name, summed over the documents as they now are."""

    def __init__(self) -> None:
        #: It holds no zero count, and no name without a count.
        self.totals: dict[Name, Outcomes] = {}
        self._documents: dict[str, Mapping[tuple[Name, str], int]] = {}

    def __getitem__(self, name: Name) -> Outcomes:
        return self.totals.get(name, NO_OUTCOMES)

    def in_document(self, document: str) -> Mapping[tuple[Name, str], int]:
        return self._documents.get(document, {})

    def replace(self, document: str, counts: Mapping[tuple[Name, str], int]) -> set[Name]:
        """Set a document's counts of (name, outcome), and return the names whose totals changed."""
        change = Counter(counts)
        change.subtract(self._documents.pop(document, {}))
        if counts:
            self._documents[document] = counts
        changed = set()
        for (name, outcome), difference in change.items():
            if not difference:
                continue
            changed.add(name)
            outcomes = self.totals[name] = self.totals.get(name) or Outcomes()
            outcomes[outcome] += difference
            if not outcomes[outcome]:
                del outcomes[outcome]
            if not outcomes:
                del self.totals[name]
        return changed


class WordIndex:
    """An inverted index from words to the names of the documents that contain them."""

    def __init__(self) -> None:
        self._documents: defaultdict[str, set[str]] = defaultdict(set)

    def replace(self, document: str, old_words: Set[str], new_words: Set[str]) -> None:
        for word in old_words - new_words:
            self._documents[word].discard(document)
        for word in new_words - old_words:
            self._documents[word].add(document)

    def documents_with(self, names: Iterable[Iterable[str]]) -> set[str]:
        """The documents that contain every word of at least one of the names, each of which is given as its words."""
        found: set[str] = set()
        for words in names:
            found |= set.intersection(*sorted((self._documents[word] for word in words), key=len))
        return found
