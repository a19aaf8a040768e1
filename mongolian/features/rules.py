"""The names that lexicons and rules find before anything has been learnt.

Cyrillic marks names with capitals. Traditional script has none, so there a name must be no ordinary word.
"""

from collections.abc import Iterator

import numpy as np

from mongolian.features.context import FIRM, before_place, heads, run_ends
from mongolian.features.words import field
from mongolian.lexicons.lexicon import LISTED, Lexicon
from ner.crf.language import Guesses, Tokens
from ner.messages import Message

_LISTED_AS = {
    "PER": Message("listed as a person"),
    "LOC": Message("listed as a place"),
    "ORG": Message("listed as an organisation"),
    "MISC": Message("listed as another kind of name"),
}
#: How far a section is trusted. The lead's names share a step of confidence with ours, and so the weights learnt for
#: those. A given name is often only part of a name.
_TRUST = {LISTED: 0.83, "given": 0.6, "foreign": 0.6}
_USUAL = 0.8
#: Too little to be suggested, but a feature for the model.
_HINT = 0.25


def guess(tokens: Tokens, lexicon: Lexicon) -> Iterator[Guesses]:
    yield from _listed(tokens, lexicon)
    yield _after_initial(tokens)
    yield from _before_head(tokens)
    yield _quoted(tokens)


def _listed(tokens: Tokens, lexicon: Lexicon) -> Iterator[Guesses]:
    first, stop, label, labels = tokens.matches(lexicon.names)
    distinct, places = np.unique(tokens.ids[first], return_inverse=True)
    words = [tokens.words[number] for number in distinct.tolist()]
    ordinary = np.array([word.key in lexicon.ordinary for word in words], bool)[places]
    lower = np.array([word.suffix or word.form[0].islower() for word in words], bool)[places]
    traditional, single = tokens.test(field("traditional"))[first], stop - first == 1
    short = np.array([len(word.key) < 4 for word in words], bool)[places] & single & traditional
    # The capital of a sentence's first word says nothing.
    likely = ~lower & ~(ordinary & single & (traditional | tokens.first[first]))
    surnamed = tokens.shifted(tokens.test(field("unknown")), 1)[stop - 1]
    for number in np.unique(label).tolist():
        kind, _, section = labels[number].rpartition(" ")
        reason = _LISTED_AS.get(kind) or Message("listed as %(type)s", type=kind)
        found = likely & (label == number)
        hints = found & short & (section != LISTED)
        yield Guesses(first[found & ~hints], stop[found & ~hints], kind, _TRUST.get(section, _USUAL), reason)
        yield Guesses(first[hints], stop[hints], kind, _HINT, reason)
        if section == "foreign":
            yield Guesses(
                first[found & surnamed], stop[found & surnamed] + 1, kind, 0.84, Message("a given name and a surname")
            )


def _after_initial(tokens: Tokens) -> Guesses:
    named = tokens.test(field("named"))
    dotted = tokens.test(field("initial")) & tokens.shifted(tokens.test(field("dot")) & tokens.glued, 1)
    first = np.flatnonzero(dotted & tokens.shifted(named, 2))
    # Бат-Эрдэнэ is one name.
    hyphens = tokens.test(field("hyphen")) & tokens.glued & tokens.shifted(named & tokens.glued, 1)
    stop = run_ends(tokens, hyphens | tokens.shifted(hyphens, -1), first + 2)
    return Guesses(first, stop, "PER", 0.95, Message("an initial and a name"))


def _before_head(tokens: Tokens) -> Iterator[Guesses]:
    first = np.flatnonzero(tokens.test(field("unknown")) & before_place(tokens)[1])
    capital = ~(tokens.test(field("traditional")) | tokens.first)[first]
    for which, confidence in ((capital, 0.6), (~capital, _HINT)):
        yield Guesses(first[which], first[which] + 1, "LOC", confidence, Message("before a word for a kind of place"))


def _quoted(tokens: Tokens) -> Guesses:
    quotes = tokens.test(field("quote"))
    opening = np.flatnonzero(quotes & tokens.shifted(tokens.glued & ~quotes, 1) & ~tokens.glued)
    closing = run_ends(tokens, ~quotes, opening)
    closed = np.append(quotes & ~tokens.first & tokens.shifted(heads(tokens) == FIRM, 1), False)[closing]
    return Guesses(opening[closed] + 1, closing[closed], "ORG", 0.82, Message("quoted before a word for a firm"))
