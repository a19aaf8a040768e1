"""The endings that are part of the word: all of them in Cyrillic, and a few in traditional script."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from mongolian.orthography.scripts import from_latin
from mongolian.orthography.spelling import VOWELS, ending_keys


def with_vowel_harmony(endings: str) -> list[str]:
    """Cyrillic endings, with `V` as each vowel that harmony may ask for."""
    return [ending.replace("V", vowel) for ending in endings.split() for vowel in "аэоө"]


class Endings:
    """Finds the longest of many endings in a step or two, where a pattern would try each at every letter."""

    def __init__(self, labels: Mapping[str, Iterable[str]], shortest_stem: int) -> None:
        self._labels = {ending: label for label, endings in reversed(list(labels.items())) for ending in endings}
        self._shortest_stem = shortest_stem
        sizes: dict[str, set[int]] = defaultdict(lambda: {1})
        for ending in self._labels:
            sizes[ending[-2:]].add(len(ending))
        self._sizes = {tail: sorted(found, reverse=True) for tail, found in sizes.items()}

    def cut(self, key: str) -> tuple[str, str]:
        """The key without its ending, and the ending's label; or the key and ""."""
        room = len(key) - self._shortest_stem
        for size in self._sizes.get(key[-2:], (1,)):
            if size <= room and (label := self._labels.get(key[-size:])):
                return key[:-size], label
        return key, ""


_CYRILLIC = {
    "genitive": "ы ий ын ийн ынх ийнх ынхVн ийнхVн ынхVV ийнхVV ыхVV ийхVV",
    "accusative": "ыг ийг",
    "dative": "д т Vд ид дVV тVV",
    "ablative": "VVс иас иос VVсVV",
    "instrumental": "VVр иар иор VVрVV",
    "comitative": "тай тэй той тVйгVV",
    "plural": "ууд үүд уудын үүдийн уудыг үүдийг уудад үүдэд чууд чуудын",
    "reflexive": "VV",
}
# Traditional script attaches the unstable n (yamv, yamvn), the plural in d, and suffixes whose joiner was not typed.
CASE_ENDINGS = Endings(
    {case: with_vowel_harmony(endings) for case, endings in _CYRILLIC.items()}
    | {"attached": ending_keys("n d vd ud dv du vn un in aqa eqe")},
    shortest_stem=3,
)
_SHORT_VOWELS = "аэоөиь"
_UNSTABLE = _SHORT_VOWELS + "йдт" + VOWELS + from_latin("d")


def _bases(word: str) -> Iterator[str]:
    """What a word may become before an ending: Сэлэнгэ, Сэлэнгийн; газар, газрын; Москва, Москвагийн; банк, банкны."""
    if word[-1] in _SHORT_VOWELS:
        yield word[:-1]
    elif len(word) > 3 and word[-2] in _SHORT_VOWELS:
        yield word[:-2] + word[-1]
    yield from (word + "г", word + "н", word + "ин")


class Stemmer:
    def __init__(self, known: Iterable[str]) -> None:
        self._known = {word: word for word in sorted(filter(None, known))}
        self._by_base = {base: word for word in self._known for base in _bases(word)} | self._known

    def stem(self, key: str) -> tuple[str, str]:
        """The known word that the key is a form of, and its case.

        Any other word gets a start that its forms are likely to share, and a hyphen, so that it equals no known word.
        """
        if key in self._known:
            return key, ""
        base, case = CASE_ENDINGS.cut(key)
        # The longest ending may have taken a letter of the stem, as in Канада-д, and г and н are endings only here.
        known = (case or key[-1] in "гн") and (self._known.get(key[:-1]) or self._by_base.get(base))
        if known and (case != "attached" or len(known) > 4):
            return known, case or "short"
        return base[:3] + base[3:].rstrip(_UNSTABLE) + "-", case
