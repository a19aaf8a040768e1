"""Cyrillic writes its case, plural and reflexive endings as part of the word. This takes them off."""

import re
from collections.abc import Container

_LONG = "(?:аа|ээ|оо|өө)"
_CASES = {
    "genitive": "(?:ий|ы)н?(?:х(?:[аэоө]н)?)?|(?<=й)н",
    "accusative": "(?:ий|ы)г|(?<=[аэоөуүий])г",
    "dative": "[аэоөи]?д|т",
    "ablative": f"(?:{_LONG}|и[ао])с",
    "instrumental": f"(?:{_LONG}|и[ао])р",
    "comitative": "т[аэо]й",
    "plural": "(?:ууд|үүд)(?:ын|ийн|ыг|ийг|[аэ]д)?",
}
_ENDING = re.compile(
    "(?<=...)(?:(?:" + "|".join(f"(?P<{case}>{ending})" for case, ending in _CASES.items()) + f")(?:[гх]?{_LONG})?"
    f"|(?P<reflexive>{_LONG}))$"
)
# What an ending may have pushed out of the stem: Сэлэнгэ, Сэлэнгийн; Говь, Говийн.
_LOST = ("", "ь", "и", "а", "э", "о", "ө")
_UNSTABLE = re.compile("(?<=...)[аэоөиьйдт]+$")


def case(key: str) -> str:
    """The case that a word's ending looks like, or ""."""
    return (found.lastgroup or "") if (found := _ENDING.search(key)) else ""


def stem(key: str, known: Container[str]) -> str:
    """The known word that the key is a form of. For other words, a start that all their forms are likely to share."""
    if key in known:
        return key
    found = _ENDING.search(key)
    if not found:
        return _UNSTABLE.sub("", key)
    base = key[: found.start()]
    bases = [key[:end] for end in range(found.start(), len(key))]
    # A stem may gain г or н before its ending (Москвагийн, банкны), and lose its last vowel (газар, газрын).
    if base[-1] in "гн":
        bases.append(base[:-1])
    candidates = [*bases, *(start + lost for start in (base, bases[-1]) for lost in _LOST[1:])]
    candidates += [base[:-1] + vowel + base[-1] for vowel in _LOST[2:]]
    return next((word for word in candidates if word in known), None) or _UNSTABLE.sub("", base)
