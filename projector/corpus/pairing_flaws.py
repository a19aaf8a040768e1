"""The flaws in verse pairing that only neighbouring verses or the other file of a pair show."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, groupby, pairwise
from math import log
from statistics import fmean

from ner.documents import Document
from ner.messages import Message
from ner.parallel import Passage, Verse
from ner.task import Flaw
from projector.corpus.layouts import HEADING, LINE, stem_and_language
from projector.corpus.pairing import verses

#: So many verses in a row must fit their neighbours' translations better than their own,
_WINDOW = 6
#: by this factor, in the mean distance of their log length ratios from the usual one,
_IMPROVEMENT = 3
#: and be this far from it as they stand.
_POOR_FIT = 0.4


def pairing_flaws(documents: Iterable[Document]) -> Iterator[tuple[str, Flaw]]:
    """Each with the name of its document. `layouts.flaws` has the gaps inside an interleaved one."""
    for name, group in groupby(verses(documents), key=lambda verse: _passage(verse).document.name):
        listed = list(group)
        yield from (
            (name, flaw) for flaw in (*_numbering_flaws(listed), *_missing_sides(listed), *_shift_flaws(listed))
        )


def _passage(verse: Verse) -> Passage:
    passage = verse.target or verse.source
    assert passage
    return passage


def _numbering_flaws(listed: Sequence[Verse]) -> Iterator[Flaw]:
    numbered = [verse for verse in listed if verse.reference.isdecimal() and verse.reference != HEADING]
    for before, verse in pairwise(each for each in numbered if each.target):
        if 1 < int(verse.reference) <= int(before.reference):
            message = Message(
                "Verse %(number)s follows verse %(previous)s. Check their numbers.",
                number=verse.reference,
                previous=before.reference,
            )
            yield Flaw(_passage(verse).segment.start, message)


def _missing_sides(listed: Sequence[Verse]) -> Iterator[Flaw]:
    document = _passage(listed[0]).document
    if not stem_and_language(document.name)[1] or len({segment.side for segment in document.segments}) > 1:
        return
    lacking = [verse for verse in listed if not (verse.source and verse.target)]
    if len(lacking) == len(document.segments) > 1:
        yield Flaw(
            0,
            Message("No verse of this file has a source. Put that beside it, with the same name and its language.")
            if lacking[0].target
            else Message(
                "No verse of this file has a translation. Put that beside it, with the same name and its language."
            ),
        )
        return
    for verse in lacking:
        number = verse.reference.removeprefix(LINE)
        where = (
            Message("Verse %(number)s", number=number)
            if number == verse.reference
            else Message("Line %(number)s", number=number)
        )
        yield Flaw(
            _passage(verse).segment.start,
            Message("%(verse)s has no source text in the other file of the pair. Add it there.", verse=where)
            if verse.target
            else Message("%(verse)s has no translation in the other file of the pair. Add it there.", verse=where),
        )


def _shift_flaws(listed: Sequence[Verse]) -> Iterator[Flaw]:
    """Lengths reveal a shift, as in Gale and Church (1993): long verses have long translations."""
    whole = [
        (verse, log(len(verse.source.text)), log(len(verse.target.text)))
        for verse in listed
        if verse.source and verse.target
    ]
    if len(whole) <= _WINDOW:
        return
    _, sources, targets = zip(*whole, strict=True)
    usual = fmean(targets) - fmean(sources)

    def window_errors(ones: Sequence[float], others: Sequence[float]) -> list[float]:
        sums = [0.0, *accumulate(abs(other - one - usual) for one, other in zip(ones, others, strict=False))]
        return [(after - before) / _WINDOW for before, after in zip(sums, sums[_WINDOW:], strict=False)]

    shifts = zip(
        window_errors(sources, targets),
        window_errors(sources[1:], targets),
        window_errors(sources, targets[1:]),
        strict=False,
    )
    for (verse, _, _), (own, early, late) in zip(whole, shifts, strict=False):
        if own > _POOR_FIT and own > _IMPROVEMENT * min(early, late):
            direction = Message("too early") if early < late else Message("too late")
            yield Flaw(
                _passage(verse).segment.start,
                Message(
                    "From about here, the lengths suggest that each translation stands one verse %(direction)s. "
                    "Look for a verse that was skipped, split or joined.",
                    direction=direction,
                ),
            )
            return
