"""Following spans through an edit of their text, and finding the words that it added."""

import re
from bisect import bisect_right
from unicodedata import normalize

from rapidfuzz.distance import Levenshtein

from ner.spans import Bounds

_WORD = re.compile(r"[^\s\ufeff]+")


def added_words(old: str, new: str) -> list[Bounds]:
    """The words of the new text that were put in or changed. Spacing, line ends and composition change none."""
    found = list(_WORD.finditer(new))
    before, after = _WORD.findall(normalize("NFC", old)), [normalize("NFC", word[0]) for word in found]
    edits = Levenshtein.editops(before, after, score_hint=64)
    return [found[edit.dest_pos].span() for edit in edits if edit.tag != "delete"]


class TextEdit:
    """The difference between two versions of a text, as the blocks that they share."""

    def __init__(self, old: str, new: str) -> None:
        self._old, self._new = old, new
        # With a hint, the time grows with the size of the edit and not with the square of the text's.
        blocks = Levenshtein.editops(old, new, score_hint=64).as_matching_blocks()
        self._blocks = [(block.a, block.b, block.size) for block in blocks if block.size]

    def map_bounds(self, bounds: Bounds) -> Bounds | None:
        """Where the same words now stand, unless they were changed themselves."""
        start, end = bounds
        words = self._old[start:end]
        # An insertion next to the span may be matched a little into it, so either end can be the anchor.
        for anchor in (start, end - 1):
            index = bisect_right(self._blocks, anchor, key=lambda block: block[0]) - 1
            if index >= 0:
                old_start, new_start, size = self._blocks[index]
                begins = start + new_start - old_start
                if anchor < old_start + size and begins >= 0 and self._new.startswith(words, begins):
                    return begins, begins + len(words)
        return None
