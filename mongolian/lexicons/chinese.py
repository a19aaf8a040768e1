"""Chinese in traditional script: every pinyin syllable in each way that it is spelt, and the names made of them."""

import re
from functools import cache
from itertools import product

from mongolian.lexicons.starter import SHORTEST_RESPELT, sections_by_key, starter_lexicon, with_n_for_ng
from mongolian.orthography.scripts import from_latin
from mongolian.orthography.spelling import fold

SURNAME, SYLLABLE = "surname", "syllable"

# In the paper's Latin spelling. Forms that have the same key, such as `En` and `en`, stand once.
_INITIALS = {"zh": "j", "ch": "q", "sh": "x", "x": "s", "w": "W"}
_FINALS = {
    "ao": "vv av",
    "ei": "Ei",
    "en": "En",
    "eng": "Eng",
    "ia": "iya",
    "ian": "iyan",
    "iang": "iyang",
    "iao": "iyvv iyav",
    "ie": "iyE",
    "iong": "iyvng iyung",
    "iu": "iu iyv",
    "o": "w uWE",
    "ong": "ung vng",
    "ou": "Eu",
    "u": "v u",
    "ua": "vWa",
    "uai": "vWai",
    "uan": "vWan uWan",
    "uang": "vWang uWang",
    "ui": "vi ui",
    "un": "vn un",
    "uo": "uWE vWE w",
    "ü": "iui ui",
    "üan": "iuWan uWan vWan",
    "üe": "iuWE uWE",
    "ün": "iyun iun un",
}
_IRREGULAR = {
    "chi": "Ci qi",
    "ci": "cE ci",
    "er": "el er",
    "ri": "Ri",
    "si": "sE",
    "wu": "Wv uu",
    "yi": "yi i",
    "yin": "yin in",
    "ying": "ying ing",
    "yu": "iui yui yv",
    "yuan": "yuWan yvWan",
    "yue": "yuWE yvWE",
    "yun": "yun yvn",
    "zhi": "Zi ji",
    "zi": "zE zi",
}
_PARTS = re.compile("([zcs]h|[^aeiou]?)(.*)")


@cache
def spellings(pinyin: str) -> list[str]:
    """The ways to write one syllable, in traditional script."""
    if pinyin in _IRREGULAR:
        return from_latin(_IRREGULAR[pinyin]).split()
    initial, final = _PARTS.findall(pinyin)[0]
    if initial in ("j", "q", "x") and final[0] == "u":
        final = "ü" + final[1:]
    return [from_latin(_INITIALS.get(initial, initial) + each) for each in _FINALS.get(final, final).split()]


@cache
def syllable_keys() -> dict[str, str]:
    """Whether each key is a `SURNAME` or only a `SYLLABLE`, in both scripts."""
    sections = starter_lexicon("pinyin")
    spelt = {
        fold(spelling): label
        for label in (SYLLABLE, SURNAME)
        for pinyin in sections[label]
        for spelling in with_n_for_ng(spellings(pinyin))
    }
    return spelt | {key: label for key, label in sections_by_key("chinese").items() if spelt.get(key) != SURNAME}


def place_names() -> list[str]:
    """China's provinces and cities in each spelling, as one word and syllable by syllable."""
    return with_n_for_ng(
        [
            joiner.join(parts)
            for name in starter_lexicon("pinyin")["place"]
            for parts in product(*map(spellings, name.split()))
            for joiner in ("", " ")
        ],
        SHORTEST_RESPELT,
    )
