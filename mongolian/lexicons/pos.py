"""Part of speech from a dictionary and rules.

The fifteen classes are N noun, A adjective, V verb, M numeral, Q measure word, T time word, O place word, R pronoun,
D adverb, H modal word, U imitative word, G postposition, S particle, C conjunction and I interjection. Beside them,
F is a suffix, W punctuation and E a foreign word.
"""

from functools import cache

from mongolian.lexicons.derivation import derived_class
from mongolian.lexicons.starter import starter_lexicon
from mongolian.orthography.endings import Endings, with_vowel_harmony
from mongolian.orthography.scripts import TRADITIONAL
from mongolian.orthography.spelling import ending_keys, fold

_RULES = Endings(
    {
        "V": with_vowel_harmony(
            "сVн сны сний сныг снийг снVV снVVс снVVр дVг дгийг дгVV жээ чээ лVV Vх уулж үүлж уулан үүлэн Vж "
            "хVд хыг хийг хын хийн хгүй хVVр хVVс сVVр вVл VVгүй лнV рнV днV"
        )
        + ending_keys(
            "gsan gsen dag deg jai jei qai qei hv hu jv ju bal bel gsagar gseger gad ged lan_a len_e gvlvn gulun"
        ),
        "A": with_vowel_harmony("тай тэй той гүй лVг лиг втVр") + ending_keys("tai tei gui ugei lig ltv ltu"),
        # These mark a verb only after the stem of one.
        "verbal": with_vowel_harmony("х ж ч в н Vв Vн нV VнV ъя ье ъё VV VVд гVV гVVд")
        + ending_keys("qv qu n vn un n_a n_e vn_a un_e ba be l_a l_e g_a ge y_a y_e"),
    },
    shortest_stem=2,
)


@cache
def dictionary() -> dict[str, str]:
    """The class of each ordinary word, by key. Where a word has several, the closed class counts."""
    sections = reversed(starter_lexicon("words").items())
    return {fold(word): label for label, words in sections if label != "V" for word in words}


@cache
def _verb_stems() -> frozenset[str]:
    """Each also without its last letter, which an ending may replace."""
    stems = [fold(stem) for stem in starter_lexicon("words")["V"]]
    return frozenset(stems + [stem[:-1] for stem in stems if len(stem) > 3])


def part_of_speech(key: str, stem: str) -> str:
    """The class of a Mongolian word, with `?` where the dictionary lacks it and only its ending decides."""
    words = dictionary()
    if known := words.get(key):
        return known
    base, label = _RULES.cut(key)
    if label in ("V", "verbal") and base in _verb_stems():
        return "V"
    derived = derived_class(key) if TRADITIONAL.match(key) else ""
    return derived or words.get(stem) or ("V?" if label == "V" else "A?" if label == "A" else "N?")
