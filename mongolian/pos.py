"""Part of speech from a dictionary and rules."""

import re
from functools import cache

from mongolian.scripts import NATIVE
from mongolian.spelling import fold, keys
from mongolian.starter import starter
from ner.crf.language import Word

CLASSES = {
    "N": "noun",
    "A": "adjective",
    "V": "verb",
    "M": "numeral",
    "Q": "measure word",
    "T": "time word",
    "O": "place word",
    "R": "pronoun",
    "D": "adverb",
    "H": "modal word",
    "U": "imitative word",
    "G": "postposition",
    "S": "particle",
    "C": "conjunction",
    "I": "interjection",
    "F": "suffix",
    "W": "punctuation",
    "E": "foreign word",
}


def _endings(cyrillic: str, latin: str) -> str:
    return "|".join([*cyrillic.split(), *keys(latin)])


_V = "[аэоө]"
# Endings that hardly any other word has.
_VERB = _endings(
    f"с{_V}н сн(?:ы|ий)г? сн(?:аа|ээ|оо|өө)[ср]? д{_V}г дг(?:ийг|аа|ээ|оо|өө) жээ чээ л(?:аа|ээ|оо|өө) "
    f"[лр]{_V}х (?:уул|үүл|гд|лд|лц){_V}?[хжн] х(?:ад|эд|од|өд|ыг|ийг|ын|ийн|гүй) х(?:аа|ээ|оо|өө)[рс] "
    f"с(?:аа|ээ|оо|өө)р в{_V}л (?:аа|ээ|оо|өө)гүй л{_V}?ж {_V}[жх] [лрд]н{_V}",
    "gsan gsen dag deg jai jei qai qei hv hu jv ju bal bel gsagar gseger gad ged lan_a len_e gvlvn gulun",
)
# Endings that mark a verb only after a known stem.
_AFTER_STEM = _endings(
    f"[аэоөи]?(?:[хжчвн]|н{_V}|ъя|ье|ъё) г?(?:аа|ээ|оо|өө)д?",
    "qv qu n vn un n_a n_e vn_a un_e ba be l_a l_e g_a ge y_a y_e",
)
_ADJECTIVE = _endings(f"т[аэо]й гүй л[аэиоө]г вт{_V}р", "tai tei gui ugei lig ltv ltu")
_RULES = re.compile(f"(?<=..)(?:(?P<V>{_VERB})|(?P<A>{_ADJECTIVE}))$")
_INFLECTED = re.compile(f"(?:{_AFTER_STEM})$")


@cache
def dictionary() -> dict[str, str]:
    """The class of each ordinary word, by key. Where a word has several, the closed class counts."""
    sections = reversed(starter("words").items())
    return {fold(word): label for label, words in sections if label != "V" for word in words}


@cache
def _verb_stems() -> frozenset[str]:
    return frozenset(fold(stem) for stem in starter("words")["V"])


def part_of_speech(word: Word) -> str:
    """One of `CLASSES`, with `?` where no dictionary knows the word and its class is a guess."""
    key = word.key
    if word.suffix:
        return "F"
    if not key[0].isalpha():
        return "M" if key[0].isdigit() else "W"
    if not NATIVE.match(key):
        return "E"
    if known := dictionary().get(key):
        return known
    ending = _RULES.search(key)
    verbal = ending if ending and ending["V"] else _INFLECTED.search(key)
    if verbal and any(key[: verbal.start() + more] in _verb_stems() for more in (0, 1, -1)):
        return "V"
    return dictionary().get(word.stem) or f"{ending.lastgroup if ending else 'N'}?"
