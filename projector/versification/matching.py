"""Matching two editions: by each chapter's numbering first, and by the text where that does not settle it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from projector.formats import books
from projector.formats.references import VerseText
from projector.versification.links import Link, link_by_number
from projector.versification.numbering import number_chapters, shape_of
from projector.versification.realignment import realign
from projector.versification.schemes import ChapterId, english_scheme
from projector.versification.similarity import Similarity

#: The text is looked at where consecutive lengths fit their neighbours' better by the first log-likelihood ratio,
#: or speak against their own pairs by the second.
_SHIFT_GAIN, _POOR_FIT = 4.0, 8.0
#: How many links on either side of doubtful ones are aligned with them, and how many at most in one go.
_CONTEXT, _LONGEST_PASSAGE = 4, 400
#: A chapter with this many unclear pairs, and a third of all, is another text: those that fit do so by chance.
_MANY_UNCLEAR = 5


class Edition(NamedTuple):
    """One side. Its verses all have text."""

    verses: Sequence[VerseText]
    #: The text and the label of its own versification file.
    vrs: tuple[str, str] | None = None
    #: Whether its chapters may have been cut to the other side's length, which hides their scheme.
    may_be_cut: bool = False


def link_verses(source: Edition, target: Edition) -> list[Link]:
    """Every verse in one link. Text that names no book of the Bible is linked by its numbers alone."""
    one, other = (shape_of(verse.reference for verse in side.verses) for side in (source, target))
    numberings = number_chapters(one, other, source.vrs), number_chapters(other, one, target.vrs)
    links = link_by_number((source.verses, target.verses), numberings)
    pairs = [link.texts for link in links if link.is_pair]
    if not pairs:
        return links
    similarity = Similarity(pairs)
    uncertain = {chapter for side in numberings for chapter, numbering in side.items() if not numbering.is_certain}
    if source.may_be_cut:
        uncertain.update(english_scheme().renumbered, english_scheme().joined_to_next)
    checked: list[Link] = []
    for book, group in groupby(links, key=lambda link: link.chapter[0]):
        listed = list(group)
        if books.is_known(book):
            doubtful = {*_in_doubtful_chapters(listed, uncertain), *_fitting_poorly(listed, similarity)}
            listed = _spread_doubt(list(_realign_around(listed, doubtful, similarity))) if doubtful else listed
        checked += listed
    return checked


def _in_doubtful_chapters(links: Sequence[Link], uncertain: set[ChapterId]) -> Iterator[int]:
    """The links of the chapters that both sides have, if their scheme is uncertain or one side ends early."""
    last_links = {link.chapter: link for link in links}
    paired = {link.chapter for link in links if link.is_pair}
    chapters = {chapter for chapter in paired if chapter in uncertain or not last_links[chapter].is_pair}
    return (index for index, link in enumerate(links) if link.chapter in chapters)


def _fitting_poorly(links: Sequence[Link], similarity: Similarity) -> Iterator[int]:
    """The links in runs whose lengths do not fit, or fit their neighbours' better."""
    places = [index for index, link in enumerate(links) if link.is_pair]
    source, target = np.array([[*map(len, links[index].texts)] for index in places]).reshape(-1, 2).T
    own = similarity.by_length(source, target)
    shifted = ((similarity.by_length(np.roll(source, shift), target) - own, _SHIFT_GAIN) for shift in (-1, 1))
    for gains, limit in ((-own, _POOR_FIT), *shifted):
        totals = gains.cumsum()
        # For each pair, the greatest sum of consecutive gains that ends there, and where that run starts.
        sums = totals - np.minimum.accumulate(np.minimum(totals, 0))
        starts = np.maximum.accumulate(np.where(sums == 0, np.arange(len(sums)), 0))
        ends = np.flatnonzero((sums > limit) & (gains > 0))
        for start, end in dict(zip(starts[ends].tolist(), ends.tolist(), strict=True)).items():
            yield from range(places[start], places[end] + 1)


def _realign_around(links: Sequence[Link], doubtful: set[int], similarity: Similarity) -> Iterator[Link]:
    near = {index + offset for index in doubtful for offset in range(-_CONTEXT, _CONTEXT + 1)}
    for is_doubtful, run in groupby(enumerate(links), key=lambda each: each[0] in near):
        passage = [link for _, link in run]
        if not is_doubtful:
            yield from passage
            continue
        for start in range(0, len(passage), _LONGEST_PASSAGE):
            yield from realign(passage[start : start + _LONGEST_PASSAGE], similarity)


def _spread_doubt(links: list[Link]) -> list[Link]:
    pairs = Counter(link.targets[0].reference.chapter for link in links if link.is_pair)
    unclear = Counter(link.targets[0].reference.chapter for link in links if link.is_unclear)
    spoilt = {chapter for chapter, count in unclear.items() if count >= max(_MANY_UNCLEAR, pairs[chapter] / 3)}
    return [
        link._replace(is_unclear=True) if link.is_pair and link.targets[0].reference.chapter in spoilt else link
        for link in links
    ]
