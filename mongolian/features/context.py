"""Features of a token's context, computed for a whole batch at once.

The functions that return two masks serve a `CorpusStatistic`: the tokens that are counted, and those of which it holds.
"""

import numpy as np

from mongolian.features.words import getter
from ner.crf.features.neutral import is_alphanumeric
from ner.crf.language import Gazetteer, Indices, Mask, Tokens, Word

#: The sections of `lexicons/heads.txt` whose words end a name or follow it.
_HEADS = {"country": 1, "place": 2, "body": 3, "firm": 4, "event": 5}
_COUNTRY, _PLACE, FIRM = _HEADS["country"], _HEADS["place"], _HEADS["firm"]
#: Names seldom take these.
_COMMON_CASES = ("reflexive", "plural", "instrumental", "comitative")
#: A quotation of fewer tokens is often a name.
_SHORT_QUOTATION = 6

_head, _case, _pos = getter("head"), getter("case"), getter("pos")


def _head_number(word: Word) -> int:
    return _HEADS.get(_head(word), 0)


def _is_nominal(word: Word) -> bool:
    return _pos(word)[0] in "NAFOE"


def _is_common_suffix(word: Word) -> bool:
    return word.suffix and _case(word) in _COMMON_CASES


def head_kinds(tokens: Tokens) -> Indices:
    """The number of each token's kind of head, or 0."""
    return tokens.word_codes(_head_number)


def run_ends(tokens: Tokens, continues: Mask, starts: Indices) -> Indices:
    """After each of the starts, the first token that does not continue the run, or that opens a segment."""
    stops = np.flatnonzero(np.append(~continues | tokens.first, True))
    return stops[np.searchsorted(stops, starts, "right")]


def head_ahead(tokens: Tokens) -> Indices:
    """The kind of head that ends the run of nouns in which a token stands. Mongolian names have their head last."""
    kinds, nominal = head_kinds(tokens), tokens.word_mask(_is_nominal)
    ends = run_ends(tokens, nominal & (kinds == 0), np.flatnonzero(nominal))
    found = np.zeros_like(kinds)
    found[nominal] = np.append(kinds * ~tokens.first, np.int8(0))[ends]
    return found


def quotation_codes(tokens: Tokens) -> Indices:
    """Inside a quotation: odd if it is short and even if it is long, and more by the kind of head that follows it."""
    quotes = tokens.word_mask(getter("quote"))
    marks = quotes | tokens.first
    starts = np.flatnonzero(marks)
    after = np.append((tokens.shifted(head_kinds(tokens), 1) * ~tokens.first)[starts[1:]], np.int8(0))
    long = np.diff(starts, append=len(marks)) > _SHORT_QUOTATION
    codes: Indices = ((quotes & ~tokens.no_space_before)[starts] * (1 + long + 2 * after))[
        np.cumsum(marks) - 1
    ] * ~quotes
    return codes


def capitalised_mid_sentence(tokens: Tokens) -> tuple[Mask, Mask]:
    """A capital is informative only straight after another word."""
    return ~tokens.word_mask(getter("traditional")) & tokens.shifted(
        tokens.word_mask(is_alphanumeric), -1
    ), tokens.word_mask(getter("may_be_name"))


def has_suffix(tokens: Tokens) -> tuple[Mask, Mask]:
    return tokens.word_mask(getter("traditional")), tokens.suffixed


def has_common_case(tokens: Tokens) -> tuple[Mask, Mask]:
    return tokens.word_mask(getter("may_be_name")), tokens.shifted(tokens.word_mask(_is_common_suffix), 1)


def precedes_place_word(tokens: Tokens) -> tuple[Mask, Mask]:
    kinds = tokens.shifted(head_kinds(tokens), 1)
    return tokens.word_mask(getter("may_be_name")), (kinds == _COUNTRY) | (kinds == _PLACE)


def follows_title(titles: Gazetteer, tokens: Tokens) -> tuple[Mask, Mask]:
    """After a title or an initial."""
    before = tokens.word_mask(getter("dot")) & tokens.no_space_before
    before[tokens.matches(titles).stop - 1] = True
    return tokens.word_mask(getter("may_be_name")), tokens.shifted(before, -1)


def in_short_quotation(tokens: Tokens) -> tuple[Mask, Mask]:
    return tokens.word_mask(getter("may_be_name")), quotation_codes(tokens) % 2 == 1
