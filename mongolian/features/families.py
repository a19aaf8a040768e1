"""The feature families: the paper's (section 4), and further ones that measure well."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial

from mongolian.features import context
from mongolian.features.words import getter
from mongolian.lexicons.lexicon import Lexicon, look_up
from mongolian.orthography.scripts import from_latin
from mongolian.orthography.sounds import phonetic_key
from mongolian.orthography.syllables import syllables
from ner.crf.features.neutral import prefix, suffix
from ner.crf.language import CorpusStatistic, Feature, Ngram, SeenNames, TokenFeature, Word, WordBag, WordFeature
from ner.crf.vocabulary import KEY, STEM

#: The paper's window.
NEAR = (-1, 0, 1)
_NEARBY = (-4, -3, -2, -1, 1, 2, 3, 4)
# Pairs that skip a token join two words across a suffix.
_PAIRS = ((-2, -1), (-2, 0), (-1, 0), (0, 1), (0, 2), (1, 2))
_NG = from_latin("ng")
#: Runs of consonants and of vowels, and final letters, that native words seldom have.
_FOREIGN_SEQUENCE = re.compile(from_latin("^[^aeiuv]{2}|[^aeiuv]{3}|[^aeiuv]{2}$|[qjxy]$|[ai][av]"))
_is_traditional = getter("traditional")


def families(lexicon: Lexicon) -> dict[str, Sequence[Feature]]:
    key = WordFeature("key", KEY)
    pos = WordFeature("pos", getter("pos"), NEAR)
    shapes = WordFeature("shape", getter("shape"), (-2, -1, 0, 1, 2))
    stem = WordFeature("stem", STEM, NEAR)
    traits, seen = WordFeature("traits", _traits, NEAR), SeenNames(by="stem")
    # These have values only in traditional script, which lacks capitals, so Cyrillic pays little for their n-grams.
    own_key = WordFeature("traditional key", lambda word: word.key if _is_traditional(word) else "")
    spelling = WordFeature("spelling", _spelling)
    ahead = TokenFeature("head ahead", context.head_ahead)
    capitals = CorpusStatistic("capitals", context.capitalised_mid_sentence, NEAR, by="stem")
    declined = CorpusStatistic("declined", context.has_common_case, NEAR, by="stem")
    return {
        "CXT": [WordFeature("neighbour", KEY, (-2, -1, 1, 2))],
        "ORT": [key, *(Ngram(((key, one), (key, other))) for one, other in _PAIRS)],
        "SYN": [WordBag("syllables", _syllables, NEAR)],
        "GAZ": [
            lexicon.names,
            *([lexicon.registered] if lexicon.registered.entries else []),
            WordFeature("head", getter("head"), (-1, 0, 1, 2, 3)),
            WordFeature("sounds like", _sounds_like(lexicon.sounds)),
            WordFeature("elements", getter("name_parts"), NEAR),
            traits,
            WordBag("trait", _each_trait, NEAR),
            *(Ngram(((traits, 0), other)) for other in ((key, -1), (key, 1), (key, 2), (traits, 1))),
            *(WordFeature(f"list {name}", _listed_in(table), NEAR) for name, table in lexicon.tables.items()),
        ],
        "TRS": [WordFeature("chinese", lambda word: lexicon.chinese.get(word.key, ""), NEAR)],
        "TIT": [lexicon.titles],
        "POS": [pos, Ngram(((pos, -1), (pos, 0), (pos, 1)))],
        "affixes": [
            *(stem, Ngram(((stem, 0), (stem, 1))), Ngram(((stem, 0), (stem, 2)))),
            WordFeature("sound", _sound, NEAR),
            WordFeature("case", getter("case"), NEAR),
            WordBag("letters", _letters),
            *(own_key, Ngram(((own_key, 0), (pos, 1))), Ngram(((own_key, 0), (pos, -1)))),
            *(prefix(3), prefix(4, NEAR), prefix(5), prefix(6), suffix(2), suffix(3), suffix(4)),
        ],
        "shape": [
            shapes,
            Ngram(((shapes, -1), (shapes, 0), (shapes, 1))),
            TokenFeature("glued", lambda tokens: tokens.no_space_before, (0, 1)),
            Ngram(((shapes, 0), (pos, 0))),
            spelling,
            *(Ngram(((spelling, 0), other)) for other in ((key, -1), (key, 1), (pos, 0), (spelling, 1))),
        ],
        "phrases": [
            WordFeature("nearby", lambda word: "" if word.suffix else word.stem, _NEARBY, pooled=True),
            TokenFeature("quoted", context.quotation_codes),
            *(ahead, Ngram(((ahead, 0), (pos, -1))), Ngram(((ahead, 0), (key, 0)))),
        ],
        "habits": [
            *(capitals, Ngram(((shapes, 0), (capitals, 0)))),
            *(declined, Ngram(((declined, 0), (declined, 1))), Ngram(((declined, 0), (pos, 0), (shapes, 0)))),
            CorpusStatistic("suffixed", context.has_suffix),
            CorpusStatistic("before a place", context.precedes_place_word, by="stem"),
            CorpusStatistic("titled", partial(context.follows_title, lexicon.titles), by="stem"),
            CorpusStatistic("in quotes", context.in_short_quotation, by="stem"),
        ],
        "seen": [seen, Ngram(((traits, 0), (seen, 0)))],
    }


def _syllables(word: Word) -> Sequence[str]:
    parts = () if word.suffix else syllables(word.key)
    return (str(min(len(parts), 6)), "^" + parts[0], parts[-1] + "$") if parts else ()


def _letters(word: Word) -> Sequence[str]:
    """Traditional script spells one name in many ways, and has no capital that marks it."""
    if not _is_traditional(word):
        return ()
    key = word.key
    inner = (key[start : start + 4] for start in range(1, min(len(key), 20) - 4))
    return [str(min(len(key) // 2, 7)), "~" + phonetic_key(key)[:4], "$" + key[-5:], "=" + word.stem, *inner]


def _spelling(word: Word) -> str:
    if not _is_traditional(word):
        return ""
    return f"{getter('shape')(word)} {bool(_FOREIGN_SEQUENCE.search(word.key.replace(_NG, _NG[0])))}"


def _traits(word: Word) -> str:
    return str(getter("traits")(word) or "")


def _each_trait(word: Word) -> Sequence[str]:
    return _bits(getter("traits")(word))


@cache
def _bits(number: int) -> Sequence[str]:
    return [str(bit) for bit in range(number.bit_length()) if number >> bit & 1]


def _sound(word: Word) -> str:
    return phonetic_key(word.stem) if _is_traditional(word) else ""


def _sounds_like(sounds: Mapping[str, str]) -> Callable[[Word], str]:
    def value(word: Word) -> str:
        phonetic = phonetic_key(word.key) if _is_traditional(word) else ""
        label = sounds.get(phonetic) if len(phonetic) > 2 else None
        return f"{label.rpartition(' ')[0]} {min(len(phonetic), 5)}" if label else ""

    return value


def _listed_in(table: Mapping[str, str]) -> Callable[[Word], str]:
    def value(word: Word) -> str:
        label = look_up(table, word)
        return f"{label} {word.form[0].isupper()} {len(word.key) > 5}" if label and not word.suffix else ""

    return value
