"""The analysis of each distinct word, which features and rules share."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from operator import attrgetter
from typing import Any

from mongolian.lexicons.chinese import SURNAME
from mongolian.lexicons.given_names import NAME_ENDING, ONE, TWO
from mongolian.lexicons.lexicon import Lexicon
from mongolian.lexicons.pos import part_of_speech
from mongolian.orthography.scripts import LOAN_LETTER, NNBSP, from_latin
from mongolian.orthography.shapes import has_loan_glyph
from mongolian.orthography.sounds import phonetic_key
from mongolian.orthography.spelling import ending_keys, fold, keys
from mongolian.orthography.suffixes import suffix_case
from ner.crf.features.neutral import shape
from ner.crf.language import Word

_QUOTES = frozenset('"“”«»„《》〈〉︽︾︿﹀﹁﹂﹃﹄')
# An initial is followed by a full stop, or in traditional script by its own dot.
_DOTS = frozenset(".᠂·・")
# Whatever is spelt like this and is no Mongolian word is a Chinese syllable. A final `wa` reads as `d`.
_SYLLABLE = re.compile(from_latin("[^aeiuv]?i?y?(?:[uv]?[aeiuv]{1,2}(?:ng?)?|[uv]d)"))
# Few letters show vowel harmony: the first vowel, and q and γ against k and g.
_BACK, _FRONT = re.compile(from_latin("^a|h|^[^aeiuv]?v")), re.compile(from_latin("[eu]|(?<!n)g[av]"))


class Trait:
    """What the rules for traditional script ask of a word. Each is one bit of `Analysis.traits`."""

    #: The lexicons have it as a word, or it is a suffix.
    ORDINARY = 1 << 0
    #: It is not ordinary, and has no ending of a verb, an adjective or a derived noun.
    UNKNOWN = 1 << 1
    #: A pronoun, particle, conjunction or postposition.
    FUNCTION = 1 << 2
    #: It can stand inside an organisation's name: a noun, an adjective or a genitive.
    ATTRIBUTE = 1 << 3
    SYLLABLE = 1 << 4
    SURNAME = 1 << 5
    #: Two Chinese syllables written as one word.
    TWO_SYLLABLES = 1 << 6
    NAME_ELEMENT = 1 << 7
    COMPOUND_NAME = 1 << 8
    #: A letter or an open syllable, which stands for a father's name.
    INITIAL = 1 << 9
    PLACE_HEAD = 1 << 10
    DIVISION = 1 << 11
    BODY_HEAD = 1 << 12
    #: The name of a people as well as of a place.
    PEOPLE = 1 << 13
    #: A suffix that a place takes.
    PLACE_CASE = 1 << 14
    #: A word such as "language", after which a name is that of a people.
    PEOPLE_HEAD = 1 << 15
    LOAN = 1 << 16
    SUFFIX = 1 << 17
    ADJECTIVE = 1 << 18
    POSSESSIVE = 1 << 19
    #: A loanword or a long word that has the consonants of a listed name, or a loanword that ends as places do.
    FOREIGN_PLACE = 1 << 20
    FOREIGN_PERSON = 1 << 21
    #: A numeral or a word such as "this" or "very", which no person's name follows.
    DETERMINER = 1 << 22
    #: A reflexive or plural suffix, which a name seldom takes.
    COMMON_CASE = 1 << 23
    #: A point of the compass, as in "Northern Song".
    DIRECTION = 1 << 24
    #: The word that ends a quotation, and a finite verb such as "said" or "asked".
    QUOTATIVE = 1 << 25
    SPEECH = 1 << 26


@dataclass(slots=True, eq=False)
class Analysis(Word):
    """A word with all that is known of it."""

    pos: str = "W"
    case: str = ""
    shape: str = ""
    #: Its section of `lexicons/heads.txt`.
    head: str = ""
    traditional: bool = False
    #: Whether it may be part of a name: a capitalised word, or any word in traditional script.
    may_be_name: bool = False
    #: Whether it may be a name, and the lexicons have no such ordinary word.
    unknown: bool = False
    #: How much of it is made of the elements of given names.
    name_parts: str = ""
    #: The sum of its `Trait`s, in traditional script.
    traits: int = 0
    initial: bool = False
    quote: bool = False
    dot: bool = False
    hyphen: bool = False


_SUFFIX_TRAITS = dict.fromkeys(("dative", "ablative", "attributive", "accusative"), Trait.PLACE_CASE) | {
    "genitive": Trait.PLACE_CASE | Trait.ATTRIBUTE,
    "reflexive": Trait.COMMON_CASE,
    "plural": Trait.COMMON_CASE,
}
_HEAD_TRAITS = {"country": Trait.PLACE_HEAD, "place": Trait.PLACE_HEAD, "people": Trait.PEOPLE_HEAD}
_DETERMINERS = keys("ene eyimu teyimu tvs vg edeger tedeger masi neliyed")
_DIRECTIONS = keys("baragvn jegun emunedu emun_e vridv hwyitv vmaradv")
_QUOTATIVES = keys("geju hemen")
_SPEECH = frozenset(
    keys(
        "helebe helen_e helel_e helejei ogulebe ogulejei asagvba asagvn_a asagvl_a asagvjai harigvlba harigvlvn_a "
        "harigvll_a harigvljai hasgirba hasgirvn_a tayilbvrilaba tanilqagvlba"
    )
)
_POSSESSIVES = keys("ni mini qini mani")
#: These make common nouns of verbs.
_NOUN_ENDINGS = tuple(ending_keys("gqi lta lg_a lge mji bvri mal"))
#: The letters that read as two when they stand alone.
_LETTERS = keys("H L")
_PLACE_ENDINGS = tuple(ending_keys("stan land land' bvrg grad niya riya liya biya"))
_L = from_latin("l")
_PARTICIPLES = tuple(ending_keys("hv hu"))


@cache
def getter(name: str) -> Callable[[Word], Any]:
    """Reads one field of an `Analysis`. It is always the same function, as the CRF's caches need."""
    return attrgetter(name)


def analyse(form: str, lexicon: Lexicon) -> Analysis:
    """The form of a suffix starts with U+202F."""
    key = fold(form.removeprefix(NNBSP)) or form
    if form[0] == NNBSP:
        # Which form a suffix takes depends only on its stem, and typists often miss it, so all share the key.
        case = suffix_case(form[1:], joined=True)
        word = Analysis(form, f"-{case}" if case else key, key, suffix=True, pos="F", case=case, shape="suffix")
        word.traits = Trait.ORDINARY | Trait.SUFFIX | _SUFFIX_TRAITS.get(case, 0)
        return word
    traditional = "\u1820" <= key[0] <= "\u1842"
    is_letter = len(key) == 1 or key in _LETTERS
    if traditional or "\u0400" <= key[0] <= "\u04ff":
        stem, case = lexicon.stemmer.stem(key)
        word = Analysis(form, key, stem)
        word.pos, word.case, word.head = part_of_speech(key, stem), case, lexicon.heads.get(stem, "")
        word.shape = shape(word) if not traditional else "initial" if is_letter else _traditional_shape(word)
    else:
        word = Analysis(form, key, key)
        word.pos = "E" if key[0].isalpha() else "M" if key[0].isdigit() else "W"
        word.shape = word.pos + shape(word)
        word.quote, word.dot, word.hyphen = key in _QUOTES, key in _DOTS, key == "-"
    if traditional or form[0].isupper():
        word.traditional, word.may_be_name, word.initial = traditional, not is_letter, is_letter
        word.unknown = word.may_be_name and word.pos in ("N?", "E")
        word.name_parts = lexicon.given_names.parts(key) if word.may_be_name else ""
        word.traits = _traits(word, lexicon) if traditional else 0
    return word


def _traits(word: Analysis, lexicon: Lexicon) -> int:
    key = word.key
    if key in lexicon.ordinary or word.pos == "V":
        traits = (
            Trait.ORDINARY
            | _HEAD_TRAITS.get(lexicon.heads.get(key, ""), 0)
            | Trait.FUNCTION * (word.pos in "RSCGI")
            | Trait.POSSESSIVE * (key in _POSSESSIVES)
            | Trait.DIRECTION * (key in _DIRECTIONS)
            | Trait.DIVISION * (key in lexicon.divisions)
            | Trait.BODY_HEAD * (key in lexicon.institutions)
        )
    else:
        traits = _spelling_traits(word, lexicon)
    if key in lexicon.chinese:
        traits |= Trait.SYLLABLE | Trait.SURNAME * (lexicon.chinese[key] == SURNAME)
    return (
        traits
        | Trait.ATTRIBUTE * (word.pos[0] in "NAO" or key.endswith(_PARTICIPLES))
        | Trait.ADJECTIVE * (word.pos[0] == "A")
        | Trait.DETERMINER * (word.pos in "MQ" or key in _DETERMINERS)
        | Trait.NAME_ELEMENT * (word.name_parts == ONE)
        | Trait.QUOTATIVE * (key in _QUOTATIVES)
        | Trait.SPEECH * (key in _SPEECH)
        | Trait.INITIAL * (len(key) <= 2)
        | Trait.PEOPLE * (key in lexicon.peoples)
    )


def _spelling_traits(word: Analysis, lexicon: Lexicon) -> int:
    """Of a word that is not ordinary."""
    key, syllables = word.key, lexicon.chinese
    # A short word with a verb's ending is a verb, whatever its parts.
    traits = Trait.COMPOUND_NAME * (word.name_parts in (TWO, NAME_ENDING) and (word.pos != "V?" or len(key) > 9))
    if len(key) > 2 and _SYLLABLE.fullmatch(key):
        traits |= Trait.SYLLABLE
    elif word.unknown and any(
        key[:cut] in syllables and key[cut:] in syllables for cut in range(2, min(len(key) - 1, 7))
    ):
        traits |= Trait.TWO_SYLLABLES
    # Some native words start with l too.
    if (
        word.unknown
        and word.shape == "loan"
        and (key[0] != _L or LOAN_LETTER.search(key, 1) or has_loan_glyph(word.form))
    ):
        sounds = phonetic_key(key)
        listed = lexicon.sounds.get(sounds, "") if len(sounds) > 3 else ""
        is_place = listed.startswith("LOC") or key.endswith(_PLACE_ENDINGS)
        traits |= Trait.LOAN | Trait.FOREIGN_PLACE * is_place | Trait.FOREIGN_PERSON * listed.startswith("PER")
    elif word.unknown and len(sounds := phonetic_key(key)) > 4:
        traits |= Trait.FOREIGN_PLACE * lexicon.sounds.get(sounds, "").startswith("LOC")
    return traits | Trait.UNKNOWN * (word.unknown and not key.endswith(_NOUN_ENDINGS))


def _traditional_shape(word: Word) -> str:
    """There are no capitals, but loanwords have letters of their own, and compound names break vowel harmony."""
    if LOAN_LETTER.search(word.key) or has_loan_glyph(word.form):
        return "loan"
    return "compound" if _BACK.search(word.key) and _FRONT.search(word.key) else "native"
