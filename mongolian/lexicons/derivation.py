"""Words in traditional script that are made of a known stem and suffixes, such as *ködel-ge-gde-gsen*."""

import re
from functools import cache

from mongolian.lexicons.starter import starter_lexicon
from mongolian.orthography.scripts import from_latin
from mongolian.orthography.spelling import ending_keys, fold

# How a run of teeth is read depends on what follows it, so stems and suffixes are compared by their teeth.
_A = from_latin("a")
_TEETH = str.maketrans({from_latin("n"): _A, from_latin("h"): 2 * _A, from_latin("g"): 2 * _A})
_SHORTEST_STEM, _LONGEST_WORD = 3, 40


def _any(latin: str) -> str:
    return f"(?:{'|'.join(ending_keys(latin))})".translate(_TEETH)


_LINK = _any("v") + "?"
_VOICE = _any("gvl gda da ldv lda lqa ga lga qaga l hila")
_VERB = _any(
    "gsan gsad dag jai qai jvhvi qvhvi hv hvi jv qv bal basv gsagar gad n n_a ba bai l_a lvg_a g_a y_a gtvn "
    "garai gasai svgai tvgai tal_a magqa baqv mvi hvla hvlar ngg_a gvjai"
)
_NOUN = _any("l lta lg_a lgan gqi gqid mji bvri mal dal gvr si ltai mar hvn hvlang dasv")
_OF_VERB = re.compile(f"(?:{_LINK}{_VOICE}){{0,3}}{_LINK}(?:(?P<V>{_VERB})|(?P<N>{_NOUN}))")
_OF_NOUN = re.compile(
    f"(?P<Adjective>{_any('tai tv gvi ugei lig han hi btvr dvgar')})|(?P<Noun>{_any('qi qin qid qvd tan d s n nvgvd')})"
    f"|{_any('la da ji jira qila sira si ra tv')}{_OF_VERB.pattern}"
)


@cache
def _stems(*sections: str) -> frozenset[str]:
    return frozenset(fold(word).translate(_TEETH) for section in sections for word in starter_lexicon("words")[section])


def derived_class(key: str) -> str:
    """`V`, `N` or `A` if the word is made of a stem of the starter lexicon and suffixes, or else ""."""
    teeth, verbs, nouns = key.translate(_TEETH), _stems("V"), _stems("N", "A", "M", "O", "T")
    for cut in range(min(len(teeth), _LONGEST_WORD) - 1, _SHORTEST_STEM - 1, -1):
        stem = teeth[:cut]
        match = (stem in verbs and _OF_VERB.fullmatch(teeth, cut)) or (
            cut > _SHORTEST_STEM and stem in nouns and _OF_NOUN.fullmatch(teeth, cut)
        )
        if match and match.lastgroup:
            return match.lastgroup[0]
    return ""
