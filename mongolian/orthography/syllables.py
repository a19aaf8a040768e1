"""Syllables, by the rules of the school grammar, which are the same in both scripts.

1. A syllable has one nucleus: a short vowel, a long vowel or a diphthong. Vowels in a row are one nucleus.
2. One consonant before a nucleus opens its syllable. Any before that close the syllable before.
3. Consonants at the start or the end of a word belong to its first or last syllable, so loanwords keep their clusters.
4. A final a or e written apart is a nucleus like any other.
5. In Cyrillic, й ends a diphthong, я, е, ё and ю after a vowel or a sign open a new syllable, and ъ and ь close one.
"""

import re

from mongolian.orthography.spelling import VOWELS

_PLAIN = VOWELS + "аэиоуөүы"
_IOTATED = "яеёю"
_CONSONANT = f"[^{_PLAIN}{_IOTATED}]"
_ONSET = f"[^{_PLAIN}{_IOTATED}йъь]"
_SYLLABLE = re.compile(f"{_CONSONANT}*[{_PLAIN}{_IOTATED}][{_PLAIN}]*(?:(?!{_ONSET}[{_PLAIN}{_IOTATED}]){_CONSONANT})*")


def syllables(key: str) -> list[str]:
    """The syllables of a word's key. A word with no Mongolian vowel has none."""
    return _SYLLABLE.findall(key)
