"""The projector's name memory, for one side of parallel text.

Names are keyed by folded words, so that a verdict holds across spellings. Unlike the CRF's memory, it never hands over
to a model: its verdicts always give the source its mentions, and discount the ranker's projections.
"""

from collections import Counter
from collections.abc import Collection, Mapping
from typing import NamedTuple

from ner.name_memory import REJECTED, UNMARKED, NameCounts, WordIndex
from ner.spans import Side
from ner.types import Types
from projector.corpus.tokenized import NameMatcher, TokenizedDocument


class Verdict(NamedTuple):
    """What decisions say of a name. The figures are rounded, so that few decisions change other documents."""

    #: The type that it most often has, or "" if it has none or is refused.
    type: str
    #: The probability that another occurrence is a name, on this evidence alone.
    confidence: float
    #: The factor by which any other evidence for it is discounted.
    trust: float


class SideMemory:
    """`verdicts` depends on the documents as they now are, and on the names to which the lead has `given` a type."""

    def __init__(self, side: Side, types: Types, given: Mapping[str, str]) -> None:
        self._side, self._types, self._given = side, types, given
        self._counts, self._omissions = NameCounts[str](), NameCounts[str]()
        self.verdicts = {name: self._verdict(name) for name in given}
        self.matcher = NameMatcher(self.verdicts)

    def update(
        self, documents: Mapping[str, TokenizedDocument], changed: Collection[str], index: WordIndex
    ) -> set[str]:
        """Take in the changed or removed documents, and return the names whose verdict is now different."""
        recounted: set[str] = set()
        for document in changed:
            tokenized = documents.get(document)
            recounted |= self._counts.replace(document, self._count_decisions(tokenized) if tokenized else {})
        known = {name for name in recounted if name in self._given or self._counts[name]}
        new, gone = known - self.verdicts.keys(), (recounted - known) & self.verdicts.keys()
        for name in gone:
            del self.verdicts[name]
        if new or gone:
            self.matcher = NameMatcher(self.verdicts.keys() | new)
        for document in {*changed, *index.documents_with(name.split(" ") for name in new)}:
            tokenized = documents.get(document)
            recounted |= self._omissions.replace(document, self._count_omissions(tokenized) if tokenized else {})
        verdicts = {name: self._verdict(name) for name in recounted if name in self.verdicts or name in new}
        differing = {name for name, verdict in verdicts.items() if verdict != self.verdicts.get(name)}
        self.verdicts |= verdicts
        return differing | gone

    def _count_decisions(self, tokenized: TokenizedDocument) -> Counter[tuple[str, str]]:
        outcomes = Counter((name, REJECTED) for name in tokenized.rejected_names(self._side))
        outcomes.update(
            (tokenized.name(annotation.first, annotation.stop), entity_type)
            for annotations in tokenized.segment_annotations(self._side).values()
            for annotation in annotations
            if annotation.whole
            and annotation.span.end - annotation.span.start > 1
            and (entity_type := self._types.resolve(annotation.span.type))
        )
        return outcomes

    def _count_omissions(self, tokenized: TokenizedDocument) -> Counter[tuple[str, str]]:
        """The known names that were left unmarked where someone has worked, in halves of a rejection."""
        outcomes: Counter[tuple[str, str]] = Counter()
        segments = tokenized.segment_annotations(self._side)
        done = self._side == "target" and tokenized.document.done
        for bounds, annotations in segments.items() if done or any(segments.values()) else ():
            marked = {annotation.first for annotation in annotations}
            for first, stop, name in self.matcher.find(tokenized.folded, *bounds):
                if first not in marked and tokenized.may_suggest(place := tokenized.bounds(first, stop)):
                    outcomes[name, UNMARKED] += self._omission_weight(
                        name, tokenized.text_at(place), done=done, beside_a_span=bool(annotations)
                    )
        return outcomes

    def _omission_weight(self, name: str, written: str, *, done: bool, beside_a_span: bool) -> int:
        """Unfinished work says little, except of a name without a capital, which may well be a plain word too.

        A source in a script without capitals, such as Chinese, is spared that, since only this memory finds its names.
        """
        is_caseless_source = self._side == "source" and written.lower() == written.upper()
        if name.islower() and not is_caseless_source:
            return 4 if done or self._side == "source" else 1
        return 2 if done else int(beside_a_span and self._side == "source")

    def _verdict(self, name: str) -> Verdict:
        outcomes = self._counts[name]
        marked, rejected, unmarked = outcomes.marked, outcomes[REJECTED], self._omissions[name][UNMARKED]
        if outcomes.is_refused:
            return Verdict("", 0, 0)
        if name in self._given:
            return Verdict(self._given[name], _rounded((marked + 3) / (marked + 3 + rejected)), 1)
        against = rejected + unmarked / 2
        entity_type = outcomes.commonest_type
        confidence = outcomes[entity_type] / (marked + against + 0.5)
        return Verdict(entity_type, _rounded(confidence), round(min((2 * marked + 1) / (marked + against + 1), 1), 1))


def _rounded(confidence: float) -> float:
    return min(round(confidence, 1), 0.9)
