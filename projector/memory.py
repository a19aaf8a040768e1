"""What people have decided of each name on one side of parallel text.

Names are keyed by folded words, so that a verdict holds across spellings. Unlike the CRF's memory, it never hands over
to a model: its verdicts give the source its mentions, and discount the ranker's picks, for good.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from typing import NamedTuple

from ner.spans import Side
from ner.suggester import is_refused
from ner.types import Types
from projector.readings import Finder, Reading

#: What people did with a name, besides giving it a type. No type has a space in its name.
_REJECTED, _UNMARKED = " rejected", " unmarked"

_Outcomes = Counter[tuple[str, str]]


class Verdict(NamedTuple):
    """What decisions say of a name. The figures are coarse, so that few decisions change other documents."""

    #: The type that it most often has, or "" if it has none or is refused.
    type: str
    #: The chance that another occurrence is a name, on this evidence alone.
    confidence: float
    #: The factor by which any other evidence for it is discounted.
    trust: float


class SideMemory:
    """`verdicts` depends on the documents as they now are, and on the names to which the lead has `given` a type."""

    def __init__(self, side: Side, types: Types, given: Mapping[str, str]) -> None:
        self._side, self._types, self._given = side, types, given
        self._decided: dict[str, _Outcomes] = {}
        self._unmarked: dict[str, _Outcomes] = {}
        self._totals: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.verdicts = {name: self._verdict(name) for name in given}
        self.finder = Finder(self.verdicts)

    def update(self, readings: Mapping[str, Reading], changed: Collection[str]) -> set[str]:
        """Take in the changed or removed documents, and return the names whose verdict is now different."""
        touched: set[str] = set()
        for document in changed:
            reading = readings.get(document)
            touched |= self._replace(self._decided, document, self._decisions(reading) if reading else Counter())
        known = {name for name in touched if name in self._given or self._totals[name].keys() - {_UNMARKED}}
        new, gone = known - self.verdicts.keys(), (touched - known) & self.verdicts.keys()
        for name in gone:
            del self.verdicts[name]
        if new or gone:
            self.finder = Finder(self.verdicts.keys() | new)
        others = {name: reading for name, reading in readings.items() if name not in changed} if new else {}
        for document in {*changed, *holding(others, new)}:
            reading = readings.get(document)
            touched |= self._replace(self._unmarked, document, self._omissions(reading) if reading else Counter())
        verdicts = {name: self._verdict(name) for name in touched if name in self.verdicts or name in new}
        differing = {name for name, verdict in verdicts.items() if verdict != self.verdicts.get(name)}
        self.verdicts |= verdicts
        return differing | gone

    def _replace(self, store: dict[str, _Outcomes], document: str, outcomes: _Outcomes) -> set[str]:
        change = outcomes.copy()
        change.subtract(store.pop(document, ()))
        if outcomes:
            store[document] = outcomes
        for (name, outcome), count in change.items():
            self._totals[name][outcome] += count
            if not self._totals[name][outcome]:
                del self._totals[name][outcome]
        return {name for (name, _), count in change.items() if count}

    def _decisions(self, reading: Reading) -> _Outcomes:
        outcomes = Counter((name, _REJECTED) for name in reading.rejected_names(self._side))
        outcomes.update(
            (reading.name(mark.first, mark.after), kind)
            for marks in reading.passages(self._side).values()
            for mark in marks
            if mark.whole and mark.span.end - mark.span.start > 1 and (kind := self._types.resolve(mark.span.type))
        )
        return outcomes

    def _omissions(self, reading: Reading) -> _Outcomes:
        """The known names that were left unmarked where someone has worked, in halves of a rejection."""
        outcomes: _Outcomes = Counter()
        passages, done = reading.passages(self._side), self._side == "target" and reading.document.done
        for passage, marks in passages.items() if done or any(passages.values()) else ():
            marked = {mark.first for mark in marks}
            for first, after, name in self.finder.find(reading.shapes, *passage):
                if first not in marked and reading.may_offer(reading.bounds(first, after)):
                    outcomes[name, _UNMARKED] += self._weight(name, done=done, beside_a_span=bool(marks))
        return outcomes

    def _weight(self, name: str, *, done: bool, beside_a_span: bool) -> int:
        """Unfinished work says little, except of a name without a capital, which may well be a plain word too."""
        if name.islower():
            return 4 if done or self._side == "source" else 1
        return 2 if done else int(beside_a_span and self._side == "source")

    def _verdict(self, name: str) -> Verdict:
        kinds = dict(self._totals[name])
        rejected, unmarked = kinds.pop(_REJECTED, 0), kinds.pop(_UNMARKED, 0)
        marked = sum(kinds.values())
        if is_refused(marked, rejected):
            return Verdict("", 0, 0)
        if name in self._given:
            return Verdict(self._given[name], _coarse((marked + 3) / (marked + 3 + rejected)), 1)
        against = rejected + unmarked / 2
        kind = max(sorted(kinds), key=kinds.__getitem__, default="")
        confidence = kinds.get(kind, 0) / (marked + against + 0.5)
        return Verdict(kind, _coarse(confidence), round(min((2 * marked + 1) / (marked + against + 1), 1), 1))


def _coarse(confidence: float) -> float:
    return min(round(confidence, 1), 0.9)


def holding(readings: Mapping[str, Reading], names: Collection[str]) -> set[str]:
    """The documents that have every word of one of these names."""
    rests = defaultdict(list)
    for name in names:
        first, *rest = name.split(" ")
        rests[first].append(rest)
    firsts = frozenset(rests)
    return {
        document
        for document, reading in readings.items()
        if firsts and any(reading.words.issuperset(rest) for first in firsts & reading.words for rest in rests[first])
    }
