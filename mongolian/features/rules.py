"""The names that lexicons and rules find before anything has been learnt.

Cyrillic marks names with capitals. Traditional script has none, so there a name must be no ordinary word.
"""

from collections.abc import Iterator

import numpy as np

from mongolian.features.context import FIRM, head_kinds, precedes_place_word, run_ends
from mongolian.features.traditional_rules import TraditionalRules
from mongolian.features.words import Trait, getter
from mongolian.lexicons.lexicon import DOUBTFUL, LISTED, Lexicon
from ner.crf.language import RuleMatches, Tokens
from ner.messages import Message

_LISTED_AS = {
    "PER": Message("listed as a person"),
    "LOC": Message("listed as a place"),
    "ORG": Message("listed as an organisation"),
    "MISC": Message("listed as another kind of name"),
}
#: The confidence of each section. The lead's names fall in the same confidence step as the starter lexicons', so they
#: share the weights learnt for those. A given name is often only part of a name.
_CONFIDENCES = {LISTED: 0.83, "given": 0.6, "foreign": 0.6, DOUBTFUL: 0.25}
_DEFAULT_CONFIDENCE = 0.8
#: In traditional script, a listed word of fewer letters has at most this confidence.
_UNAMBIGUOUS_LENGTH, _AMBIGUOUS = 7, 0.75
#: Too little to be suggested, but a feature for the model.
_FEATURE_ONLY = 0.25


def match_rules(tokens: Tokens, lexicon: Lexicon) -> Iterator[RuleMatches]:
    yield from _listed_names(tokens, lexicon)
    yield _initial_and_name(tokens)
    yield from _name_before_place_word(tokens)
    yield _quoted_firms(tokens)
    if tokens.word_mask(getter("traditional")).any():
        yield from TraditionalRules(tokens, lexicon).matches()


def _listed_names(tokens: Tokens, lexicon: Lexicon) -> Iterator[RuleMatches]:
    first, stop, label, labels = tokens.matches(lexicon.names)
    distinct, places = np.unique(tokens.ids[first], return_inverse=True)
    words = [tokens.words[number] for number in distinct.tolist()]
    ordinary = np.array([word.key in lexicon.ordinary for word in words], bool)[places]
    lower = np.array([word.suffix or word.form[0].islower() for word in words], bool)[places]
    traditional, single = tokens.word_mask(getter("traditional"))[first], stop - first == 1
    traits = tokens.word_codes(getter("traits"))
    # A short word is easily another one too, unless it has the letters of a loanword.
    native = single & traditional & (traits[first] & Trait.LOAN == 0)
    short = native & np.array([len(word.key) < (4 if word.key == word.stem else 8) for word in words], bool)[places]
    ambiguous = native & np.array([len(word.key) < _UNAMBIGUOUS_LENGTH for word in words], bool)[places]
    # The capital of a sentence's first word says nothing.
    likely = ~lower & ~(ordinary & single & (traditional | tokens.first[first]))
    surnamed = tokens.shifted(tokens.word_mask(getter("unknown")), 1)[stop - 1] & ~short
    following = tokens.shifted(traits, 1)[stop - 1]
    # In "Mongolian language" there is no place.
    people = (single & (traits[first] & Trait.PEOPLE > 0) & (following & Trait.PLACE_CASE == 0)) | (
        single & (following & Trait.PEOPLE_HEAD > 0)
    )
    for number in np.unique(label).tolist():
        kind, _, section = labels[number].rpartition(" ")
        reason = _LISTED_AS.get(kind) or Message("listed as %(type)s", type=kind)
        found = likely & (label == number)
        weak = found & (short | (people & (kind == "LOC"))) & (section != LISTED)
        confidence = _CONFIDENCES.get(section, _DEFAULT_CONFIDENCE)
        unsure = found & ~weak & ambiguous & (section != LISTED)
        for which, value in (
            (found & ~weak & ~unsure, confidence),
            (unsure, min(confidence, _AMBIGUOUS)),
            (weak, _FEATURE_ONLY),
        ):
            yield RuleMatches(first[which], stop[which], kind, value, reason)
        if section == "foreign":
            yield RuleMatches(
                first[found & surnamed], stop[found & surnamed] + 1, kind, 0.84, Message("a given name and a surname")
            )


def _initial_and_name(tokens: Tokens) -> RuleMatches:
    may_be_name = tokens.word_mask(getter("may_be_name"))
    dotted = tokens.word_mask(getter("initial")) & tokens.shifted(
        tokens.word_mask(getter("dot")) & tokens.no_space_before, 1
    )
    first = np.flatnonzero(dotted & tokens.shifted(may_be_name, 2))
    # Бат-Эрдэнэ is one name.
    hyphens = (
        tokens.word_mask(getter("hyphen"))
        & tokens.no_space_before
        & tokens.shifted(may_be_name & tokens.no_space_before, 1)
    )
    stop = run_ends(tokens, hyphens | tokens.shifted(hyphens, -1), first + 2)
    return RuleMatches(first, stop, "PER", 0.95, Message("an initial and a name"))


def _name_before_place_word(tokens: Tokens) -> Iterator[RuleMatches]:
    first = np.flatnonzero(tokens.word_mask(getter("unknown")) & precedes_place_word(tokens)[1])
    capital = ~(tokens.word_mask(getter("traditional")) | tokens.first)[first]
    for which, confidence in ((capital, 0.6), (~capital, _FEATURE_ONLY)):
        yield RuleMatches(
            first[which], first[which] + 1, "LOC", confidence, Message("before a word for a kind of place")
        )


def _quoted_firms(tokens: Tokens) -> RuleMatches:
    quotes = tokens.word_mask(getter("quote"))
    opening = np.flatnonzero(quotes & tokens.shifted(tokens.no_space_before & ~quotes, 1) & ~tokens.no_space_before)
    closing = run_ends(tokens, ~quotes, opening)
    closed = np.append(quotes & ~tokens.first & tokens.shifted(head_kinds(tokens) == FIRM, 1), False)[closing]
    return RuleMatches(opening[closed] + 1, closing[closed], "ORG", 0.82, Message("quoted before a word for a firm"))
