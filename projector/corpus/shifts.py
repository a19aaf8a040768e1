"""Verses that are out of step, as far as only their neighbours or the other file of a pair can show."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, groupby, pairwise
from math import log
from statistics import fmean

from ner.documents import Document
from ner.parallel import Passage, Verse
from ner.task import Flaw
from projector.corpus.layouts import HEADING, LINE, stem_and_language
from projector.corpus.pairing import verses

#: So many verses in a row must fit their neighbours' translations better than their own,
_RUN = 6
#: by this factor, in the mean distance of their log length ratios from the usual one,
_BETTER = 3
#: and be this far from it as they stand.
_POOR_FIT = 0.4


def missteps(documents: Iterable[Document]) -> Iterator[tuple[str, Flaw]]:
    """Each with the name of its document. `layouts.flaws` has the gaps inside an interleaved one."""
    for name, group in groupby(verses(documents), key=lambda verse: _passage(verse).document.name):
        listed = list(group)
        yield from ((name, flaw) for flaw in (*_numbering(listed), *_gaps(listed), *_drift(listed)))


def _passage(verse: Verse) -> Passage:
    passage = verse.target or verse.source
    assert passage
    return passage


def _numbering(listed: Sequence[Verse]) -> Iterator[Flaw]:
    numbered = [verse for verse in listed if verse.reference.isdecimal() and verse.reference != HEADING]
    for before, verse in pairwise(each for each in numbered if each.target):
        if 1 < int(verse.reference) <= int(before.reference):
            message = f"Verse {verse.reference} follows verse {before.reference}. Check their numbers."
            yield Flaw(_passage(verse).segment.start, message)


def _gaps(listed: Sequence[Verse]) -> Iterator[Flaw]:
    document = _passage(listed[0]).document
    if not stem_and_language(document.name)[1] or len({segment.side for segment in document.segments}) > 1:
        return
    lacking = [verse for verse in listed if not (verse.source and verse.target)]
    if len(lacking) == len(document.segments) > 1:
        side = "source" if lacking[0].target else "translation"
        yield Flaw(0, f"No verse of this file has a {side}. Put that beside it, with the same name and its language.")
        return
    for verse in lacking:
        what = verse.reference.capitalize() if verse.reference.startswith(LINE) else f"Verse {verse.reference}"
        side = "source text" if verse.target else "translation"
        yield Flaw(_passage(verse).segment.start, f"{what} has no {side} in the other file of the pair. Add it there.")


def _drift(listed: Sequence[Verse]) -> Iterator[Flaw]:
    """Lengths give a shift away, as in Gale and Church (1993): long verses have long translations."""
    whole = [
        (verse, log(len(verse.source.text)), log(len(verse.target.text)))
        for verse in listed
        if verse.source and verse.target
    ]
    if len(whole) <= _RUN:
        return
    _, sources, targets = zip(*whole, strict=True)
    usual = fmean(targets) - fmean(sources)

    def fits(ones: Sequence[float], others: Sequence[float]) -> list[float]:
        sums = [0.0, *accumulate(abs(other - one - usual) for one, other in zip(ones, others, strict=False))]
        return [(after - before) / _RUN for before, after in zip(sums, sums[_RUN:], strict=False)]

    shifts = zip(fits(sources, targets), fits(sources[1:], targets), fits(sources, targets[1:]), strict=False)
    for (verse, _, _), (own, early, late) in zip(whole, shifts, strict=False):
        if own > _POOR_FIT and own > _BETTER * min(early, late):
            way = "early" if early < late else "late"
            yield Flaw(
                _passage(verse).segment.start,
                f"From about here, the lengths suggest that each translation stands one verse too {way}. "
                "Look for a verse that was skipped, split or joined.",
            )
            return
