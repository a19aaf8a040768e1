"""Following spans through an edit of their text, and finding the words that it added."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property, partial
from itertools import product
from unicodedata import normalize

import regex
from rapidfuzz import process
from rapidfuzz.distance import Indel, Levenshtein

from ner.spans import Bounds, overlap

_WORD = re.compile(r"[^\s\ufeff]+")
_TOKEN = regex.compile(r"[^\s\p{P}\p{S}\ufeff]+|[^\s\ufeff]")
#: Letters of scripts that put no space between words.
UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]")
#: The stop after an initial ends none.
_SENTENCE = re.compile(r"[^\s\ufeff][^\r\n]*?(?:(?<=\S{3})[.!?\u1803](?=\s)|\u3002|(?=\s*?[\r\n]|\Z))")
#: How alike a changed name, and a changed sentence, must be to count as the same.
_SAME_NAME, _SAME_SENTENCE = 0.5, 0.8
#: How many tokens on each side of its expected place a changed name is looked for.
_REACH = 6
#: A word that differs from a vanished one by no more letters is its correction, and leaves a done document gold.
_TYPO_LETTERS = 2


def added_words(old: str, new: str) -> list[Bounds]:
    """The words of the new text that were put in or changed. Spacing, line ends and composition change none."""
    found = list(_WORD.finditer(new))
    before, after = _WORD.findall(normalize("NFC", old)), [normalize("NFC", word[0]) for word in found]
    edits = Levenshtein.editops(before, after, score_hint=64)
    return [found[edit.dest_pos].span() for edit in edits if edit.tag != "delete"]


def has_new_words(old: str, new: str) -> bool:
    """Whether an edit did more than mend typos and take words out."""
    vanished = {old[start:end] for start, end in added_words(new, old)}
    return not all(
        any(Levenshtein.distance(new[start:end], word) <= _TYPO_LETTERS for word in vanished)
        for start, end in added_words(old, new)
    )


class TextEdit:
    """The difference between two versions of a text, found by sentence, then by token, then by letter."""

    def __init__(self, old: str, new: str) -> None:
        self._old, self._new = old, new
        self._before, self._after = ([match.span() for match in _SENTENCE.finditer(text)] for text in (old, new))
        self._old_keys, self._new_keys = _keys(old, self._before), _keys(new, self._after)
        self._twins, gaps = _matches(self._old_keys, self._new_keys)
        arrivals = defaultdict(list)
        for index in (index for _, added in gaps for index in added):
            arrivals[self._new_keys[index]].append(index)
        for index in (index for removed, _ in gaps for index in removed):
            if moved_to := arrivals[self._old_keys[index]]:
                self._twins[index] = moved_to.pop(0)
        #: The sentences that have no twin, and for each old one the changed passage that it lies in.
        self._added = {index: key for key, indices in arrivals.items() for index in indices}
        self._gaps: dict[int, tuple[tuple[int, ...], tuple[int, ...]]] = {}
        for removed, added in gaps:
            gap = tuple(i for i in removed if i not in self._twins), tuple(i for i in added if i in self._added)
            self._gaps |= dict.fromkeys(gap[0], gap)
        self._removed = {index: self._old_keys[index] for index in self._gaps}
        self._changed: dict[int, tuple[int, ...]] = {}
        self._passages: dict[tuple[tuple[int, ...], tuple[int, ...]], _Passage] = {}

    def map_bounds(self, bounds: Bounds) -> Bounds | None:
        """Where the same words now stand, also if some of their letters were changed. None if they are gone."""
        words = self._old[bounds[0] : bounds[1]]
        lead, name = len(words) - len(words.lstrip()), words.strip()
        if not name or not (place := self.find(inner := (bounds[0] + lead, bounds[0] + lead + len(name)))):
            return None
        # A name in a sentence that was deleted must not pass for the same name in one that was changed.
        if self._sentence_at(inner[0]) in self._gaps and not overlap(self._reversed.find(place) or inner, inner):
            return None
        start = place[0] - lead
        return (start, start + len(words)) if words != name and self._new.startswith(words, max(start, 0)) else place

    @cached_property
    def _reversed(self) -> "TextEdit":
        return TextEdit(self._new, self._old)

    def find(self, bounds: Bounds) -> Bounds | None:
        """The stretch of the new text that is most like a name, in its own sentence or else in the changed passage."""
        [name], scorer = _keys(self._old, [bounds]), Levenshtein.normalized_similarity
        for in_gap in (False, True):
            starts, ends = self._candidates(bounds[0], False, in_gap), self._candidates(bounds[1] - 1, True, in_gap)
            places = [(start, end) for start, end in product(starts, ends) if 0 < end - start <= 4 * len(name)]
            if best := process.extractOne(name, _keys(self._new, places), scorer=scorer, score_cutoff=_SAME_NAME):
                return places[best[2]]
        return None

    def _sentence_at(self, offset: int) -> int:
        return max(bisect_right(self._before, offset, key=lambda bounds: bounds[0]) - 1, 0)

    def _candidates(self, offset: int, is_end: bool, in_gap: bool) -> list[int]:
        """Where a span may now start or end whose first or last letter was at this offset, the likeliest first."""
        if not self._before:
            return []
        index = self._sentence_at(offset)
        sentences = self._gaps[index] if in_gap and index in self._gaps else ((index,), self._counterpart(index))
        if sentences not in self._passages:
            before, after = [self._before[i] for i in sentences[0]], [self._after[i] for i in sentences[1]]
            self._passages[sentences] = _Passage(self._old, before, self._new, after)
        return self._passages[sentences].candidates(offset, is_end)

    def _counterpart(self, index: int) -> tuple[int, ...]:
        """The new sentence that is the same as an old one, or else most like it and not more like another."""
        if index in self._twins:
            return (self._twins[index],)
        if index not in self._changed:
            nearest = partial(process.extractOne, scorer=Indel.normalized_similarity, score_cutoff=_SAME_SENTENCE)
            best = nearest(self._old_keys[index], self._added)
            rival = best and nearest(best[0], self._removed)
            self._changed[index] = (best[2],) if best and rival and rival[2] == index else ()
        return self._changed[index]


class _Passage:
    """Some sentences of the old text, matched token by token with those that took their place."""

    def __init__(self, old: str, before: Sequence[Bounds], new: str, after: Sequence[Bounds]) -> None:
        self._old, self._new = old, new
        self._before, self._after = (
            [match.span() for start, end in sentences for match in _TOKEN.finditer(text, start, end)]
            for text, sentences in ((old, before), (new, after))
        )
        self._twins, self._gaps = _matches(_keys(old, self._before), _keys(new, self._after))

    def candidates(self, offset: int, is_end: bool) -> list[int]:
        index = bisect_right(self._before, offset, key=lambda bounds: bounds[0]) - 1
        if index < 0:
            return []
        if index in self._twins:
            near = [self._twins[index]]
        else:
            removed, added = self._gaps[bisect_left(self._gaps, index + 1, key=lambda gap: gap[0].stop)]
            expected = (index - removed.start) * len(added) // len(removed)
            near = list(added[max(expected - _REACH, 0) : expected + _REACH + 1])
            near.sort(key=lambda other: abs(other - added.start - expected))
        start, end = self._before[index]
        found = []
        for new_start, new_end in (self._after[other] for other in near):
            at_edge = offset == (end - 1 if is_end else start)
            if at_edge:
                found.append(new_end if is_end else new_start)
            # In scripts without spaces, a token holds more than the name.
            if not at_edge or UNSPACED.match(self._old, offset):
                letters, _ = _matches(self._old[start:end], self._new[new_start:new_end])
                kept = [i for i in letters if (i <= offset - start if is_end else i >= offset - start)]
                if kept:
                    letter = max(kept) if is_end else min(kept)
                    found += [new_start + letters[letter] + offset - start - letter + is_end]
                    found += [new_start + letters[letter] + is_end]
        return [each for each in found if 0 <= each <= len(self._new)]


def _keys(text: str, places: Sequence[Bounds]) -> list[str]:
    return [normalize("NFC", text[start:end]) for start, end in places]


def _matches(old: Sequence[str], new: Sequence[str]) -> tuple[dict[int, int], list[tuple[range, range]]]:
    """The new index of each item that stayed, and the runs of old and new items between those."""
    twins: dict[int, int] = {}
    gaps, old_end, new_end = [], 0, 0
    # Only `Levenshtein` takes a hint, with which the cost grows with the edit and not with the square of the text.
    edits = Indel.editops(old, new) if len(old) * len(new) < 10**8 else Levenshtein.editops(old, new, score_hint=64)
    for block in edits.as_matching_blocks():
        gaps.append((range(old_end, block.a), range(new_end, block.b)))
        old_end, new_end = block.a + block.size, block.b + block.size
        twins.update(zip(range(block.a, old_end), range(block.b, new_end), strict=True))
    return twins, gaps
