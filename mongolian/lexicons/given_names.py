"""Mongolian given names, recognised by their parts: Batu-bayar, Altan-čečeg."""

from collections.abc import Iterable

from mongolian.lexicons.starter import starter_lexicon
from mongolian.orthography.endings import CASE_ENDINGS, Endings
from mongolian.orthography.scripts import TRADITIONAL, VOWEL_SEPARATOR, from_latin
from mongolian.orthography.spelling import fold

#: A word is one element, is two, ends as only names do, or merely starts or ends with an element.
ONE, TWO, NAME_ENDING, FIRST, LAST = "one", "two", "ending", "first", "last"

_BEFORE, _AFTER = from_latin("bala bal balan belge").split(), from_latin("ba bu a").split()


def _at_end(elements: Iterable[str]) -> set[str]:
    """The keys of elements as the end of a word. In traditional script a letter's shape depends on its place."""
    return {
        fold(before + element)[len(before) :]
        for element in elements
        for before in (_BEFORE if TRADITIONAL.match(element) else [""])
    }


def _at_start(elements: Iterable[str]) -> set[str]:
    return {
        fold(element.replace(VOWEL_SEPARATOR, "") + after)[: -len(after) or None]
        for element in elements
        for after in (_AFTER if TRADITIONAL.match(element) else [""])
    }


class GivenNames:
    def __init__(self) -> None:
        sections = starter_lexicon("people")
        elements = sections["element"]
        #: The key of each element as a word of its own.
        self.elements = frozenset(map(fold, elements))
        self._starts = _at_start(elements)
        self._last = Endings({NAME_ENDING: _at_end(sections["ending"]), LAST: _at_end(elements)}, shortest_stem=0)
        self._first = Endings({FIRST: [start[::-1] for start in self._starts]}, shortest_stem=0)

    def parts(self, key: str) -> str:
        """How much of a word is made of elements, or ""."""
        if key in self.elements:
            return ONE
        rest, ends = self._last.cut(key)
        if not ends and not TRADITIONAL.match(key):
            rest, ends = self._last.cut(CASE_ENDINGS.cut(key)[0])
        if ends and (not rest or (rest in self._starts and min(len(rest), len(key) - len(rest)) > 2)):
            return TWO if rest else ONE
        if ends == NAME_ENDING and len(rest) < 3:
            return LAST
        return ends or self._first.cut(key[::-1])[1]
