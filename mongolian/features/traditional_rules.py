"""The rules for traditional script. It has no capitals, so a name must show in its spelling or in the words around it.

As Inner Mongolian text is annotated, a head noun is part of its name, and a title is not.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mongolian.features.context import run_ends
from mongolian.features.words import Trait, getter
from mongolian.lexicons.lexicon import LISTED, Lexicon
from ner.crf.hashing import runs
from ner.crf.language import Indices, Mask, RuleMatches, Tokens
from ner.messages import Message

_CHINESE_NAME = Message("a Chinese surname and given name")
_GIVEN_NAME = Message("spelt like a Mongolian given name")
_FOREIGN_NAME = Message("spelt like a foreign name")
_BESIDE_TITLE = Message("beside a title")
_SPEAKER = Message("the speaker of a quotation")
_PLACE_AND_HEAD = Message("a name and a word for a kind of place")
_PLACE_AND_BODY = Message("a place and a word for a kind of organisation")
#: The most tokens, suffixes included, between a place and the head noun of its organisation.
_LONGEST_DESCRIPTION = 7


class TraditionalRules:
    """Where matches overlap the more confident wins, so a rule that extends another's match is the more confident."""

    def __init__(self, tokens: Tokens, lexicon: Lexicon) -> None:
        self._tokens, self._lexicon = tokens, lexicon
        self._traits = tokens.word_codes(getter("traits"))
        self._shifted: dict[int, NDArray[Any]] = {0: self._traits}

    def matches(self) -> Iterator[RuleMatches]:
        yield from self._chinese_names()
        yield from self._given_names()
        yield from self._titled_names()
        yield self._speakers()
        yield from self._places()
        yield from self._organisations()
        yield from self._foreign_names()

    def _has(self, traits: int, offset: int = 0) -> Mask:
        """Whether the token at this offset has any of the traits."""
        if offset not in self._shifted:
            self._shifted[offset] = self._tokens.shifted(self._traits, offset)
        return np.asarray(self._shifted[offset] & traits != 0)

    def _is_noun_phrase(self, length: int) -> Mask:
        """Whether so many tokens stand where only a common noun does, as in "this X" and "one's own X"."""
        return self._has(Trait.DETERMINER, -1) | self._has(Trait.COMMON_CASE, length)

    def _chinese_names(self) -> Iterator[RuleMatches]:
        """Many syllables are also words, so one at least must be none, and no pronoun or particle stands at an end."""
        syllable = [self._has(Trait.SYLLABLE, offset) for offset in range(5)]
        at_end = [syllable[offset] & ~self._has(Trait.FUNCTION, offset) for offset in range(3)]
        foreign = [syllable[offset] & ~self._has(Trait.ORDINARY, offset) for offset in range(5)]
        # A surname that is also a particle starts a name only where the next syllable cannot.
        starts = [self._has(Trait.SURNAME, n) & foreign[n + 1] & ~self._has(Trait.SURNAME, n + 1) for n in range(3)]
        surname = (at_end[0] & self._has(Trait.SURNAME)) | starts[0]
        two = surname & at_end[1] & (foreign[0] | foreign[1])
        three = surname & at_end[2] & ((at_end[1] & (two | foreign[2])) | (syllable[1] & foreign[0] & foreign[2]))
        # Four syllables are two names of two, and five are one of three and one of two.
        three &= ~(two & starts[2]) | (self._has(Trait.SURNAME, 3) & foreign[4])
        yield _spans(three, 3, "PER", 0.78, _CHINESE_NAME)
        yield _spans(two & ~three & ~self._is_noun_phrase(2), 2, "PER", 0.72, _CHINESE_NAME)
        yield _spans(surname & foreign[0] & self._has(Trait.TWO_SYLLABLES, 1), 2, "PER", 0.62, _CHINESE_NAME)
        unlisted = foreign[0] & foreign[1] & ~surname
        yield _spans(unlisted & foreign[2], 3, "PER", 0.74, _CHINESE_NAME)
        yield _spans(unlisted & ~foreign[2] & ~self._is_noun_phrase(2), 2, "PER", 0.48, _CHINESE_NAME)

    def _given_names(self) -> Iterator[RuleMatches]:
        unknown = ~self._has(Trait.ORDINARY | Trait.SYLLABLE)
        compound = unknown & self._has(Trait.COMPOUND_NAME) & ~self._is_noun_phrase(1)
        yield _spans(compound, 1, "PER", 0.7, _GIVEN_NAME)
        yield _spans(unknown & self._has(Trait.NAME_ELEMENT), 1, "PER", 0.29, _GIVEN_NAME)
        initial = self._has(Trait.INITIAL) & ~self._has(Trait.ORDINARY) & ~self._has(Trait.SYLLABLE, -1)
        yield _spans(initial & self._tokens.shifted(compound, 1), 2, "PER", 0.82, Message("an initial and a name"))

    def _titled_names(self) -> Iterator[RuleMatches]:
        tokens = self._tokens
        first, stop, label, labels = tokens.matches(self._lexicon.titles)
        starts, ends = np.zeros((2, len(self._traits)), bool)
        starts[first[np.array([each == "after" for each in labels])[label]]] = True
        ends[stop - 1] = True
        before_title, after_title = tokens.shifted(starts, 1), tokens.shifted(ends, -1)
        unknown = self._has(Trait.UNKNOWN) & ~self._has(Trait.SYLLABLE)
        surname = self._has(Trait.SURNAME) & ~self._has(Trait.FUNCTION) & ~self._has(Trait.SYLLABLE, 1)
        element = self._has(Trait.NAME_ELEMENT) & ~starts
        odd = unknown & self._has(Trait.LOAN | Trait.NAME_ELEMENT)
        likely = (before_title & surname) | (odd & (before_title | after_title))
        yield _spans(likely, 1, "PER", 0.55, _BESIDE_TITLE)._replace(recurs=True)
        yield _spans(after_title & unknown & tokens.shifted(unknown & odd, 1), 2, "PER", 0.81, _BESIDE_TITLE)
        yield _spans(after_title & odd & tokens.shifted(unknown, 1), 2, "PER", 0.81, _BESIDE_TITLE)
        yield _spans(after_title & before_title & (element | unknown), 1, "PER", 0.56, _BESIDE_TITLE)
        yield _spans(before_title & unknown, 1, "PER", 0.28, _BESIDE_TITLE)._replace(recurs=True)
        yield _spans((before_title & element) | (after_title & unknown), 1, "PER", 0.27, _BESIDE_TITLE)

    def _speakers(self) -> RuleMatches:
        """In "…, said X", the speaker stands between the word that ends a quotation and a verb of speech."""
        between = self._has(Trait.QUOTATIVE, -1) & self._has(Trait.SPEECH, 1)
        return _spans(between & self._has(Trait.UNKNOWN | Trait.NAME_ELEMENT), 1, "PER", 0.54, _SPEAKER)._replace(
            recurs=True
        )

    def _listed(self, kind: str) -> tuple[Indices, Indices]:
        """Where the starter lexicons' names of a type stand. The lead's are never extended."""
        first, stop, label, labels = self._tokens.matches(self._lexicon.names)
        wanted = np.array([each.startswith(f"{kind} ") and not each.endswith(LISTED) for each in labels])[label]
        wanted &= ~self._has(Trait.ORDINARY)[first] | (stop - first > 1) | self._has(Trait.PLACE_HEAD, 1)[first]
        return first[wanted], stop[wanted]

    @cached_property
    def _listed_places(self) -> tuple[Indices, Indices]:
        """Each with the head noun that follows it."""
        first, stop = self._listed("LOC")
        headed = self._has(Trait.PLACE_HEAD, 1) & ~self._has(Trait.DIVISION)
        return first, stop + headed[stop - 1]

    def _places(self) -> Iterator[RuleMatches]:
        first, stop = self._listed_places
        headed = self._has(Trait.PLACE_HEAD)[stop - 1] & (stop - first > 1)
        yield RuleMatches(first[headed], stop[headed], "LOC", 0.84, _PLACE_AND_HEAD)
        syllable = [self._has(Trait.SYLLABLE, n) & ~self._has(Trait.FUNCTION, n) for n in range(3)]
        foreign = syllable[0] & ~self._has(Trait.ORDINARY)
        named = self._has(Trait.LOAN | Trait.COMPOUND_NAME | Trait.TWO_SYLLABLES) | foreign
        yield _spans(~named & self._has(Trait.UNKNOWN) & self._has(Trait.DIVISION, 1), 2, "LOC", 0.28, _PLACE_AND_HEAD)
        yield _spans(named & self._has(Trait.DIVISION, 1), 2, "LOC", 0.76, _PLACE_AND_HEAD)
        yield _spans(named & self._has(Trait.PLACE_HEAD, 1), 2, "LOC", 0.29, _PLACE_AND_HEAD)
        dynasty = self._has(Trait.DIRECTION) & self._has(Trait.SURNAME, 1) & self._has(Trait.DIVISION, 2)
        yield _spans(dynasty, 3, "LOC", 0.79, _PLACE_AND_HEAD)
        two = syllable[0] & syllable[1] & (foreign | ~self._has(Trait.ORDINARY, 1))
        yield _spans(two & self._has(Trait.PLACE_HEAD, 2), 3, "LOC", 0.79, _PLACE_AND_HEAD)
        yield _spans(two & syllable[2] & self._has(Trait.PLACE_HEAD, 3), 4, "LOC", 0.8, _PLACE_AND_HEAD)

    def _organisations(self) -> Iterator[RuleMatches]:
        """A place, the nouns and genitives that say what the body does, and its head noun."""
        head, attribute = self._has(Trait.BODY_HEAD), self._has(Trait.ATTRIBUTE) & ~self._has(Trait.LOAN)
        first, stop = self._listed("ORG")
        inside = runs(first, stop - first)
        head[inside], attribute[inside] = False, True
        head[stop - 1] = True

        def bodies(first: Indices, stop: Indices, longest: int, confidence: float) -> RuleMatches:
            ends = run_ends(self._tokens, attribute & ~head, stop - 1)
            found = np.append(head & ~self._tokens.first, False)[ends] & (ends - stop <= longest)
            return RuleMatches(first[found], ends[found] + 1, "ORG", confidence, _PLACE_AND_BODY)

        yield bodies(*self._listed_places, _LONGEST_DESCRIPTION, 0.845)
        foreign = self._has(Trait.LOAN) | (self._has(Trait.SYLLABLE) & ~self._has(Trait.ORDINARY))
        foreign |= self._has(Trait.TWO_SYLLABLES)
        lone = self._has(Trait.SYLLABLE) & ~self._tokens.shifted(foreign, 1)
        first = np.flatnonzero(foreign & ~self._tokens.shifted(foreign, -1) & ~lone)
        yield bodies(first, run_ends(self._tokens, foreign, first), 2, 0.795)

    def _foreign_names(self) -> Iterator[RuleMatches]:
        """A loanword with no suffix, and no word of its own phrase beside it, is more often a person than a thing."""
        loan = self._has(Trait.LOAN) & ~self._has(Trait.SYLLABLE)
        alone = self._has(Trait.ORDINARY, 1) & ~self._has(Trait.SUFFIX | Trait.ATTRIBUTE | Trait.POSSESSIVE, 1)
        alone &= ~self._has(Trait.ADJECTIVE | Trait.DETERMINER, -1)
        yield _spans(loan & alone, 1, "PER", 0.26, _FOREIGN_NAME)._replace(recurs=True)
        both = loan & self._tokens.shifted(loan, 1) & ~self._is_noun_phrase(2)
        both &= ~(self._has(Trait.FOREIGN_PLACE) | self._has(Trait.FOREIGN_PLACE, 1) | self._has(Trait.PLACE_HEAD, 2))
        yield _spans(both, 2, "PER", 0.59, _FOREIGN_NAME)
        first, stop = self._listed("PER")
        surnames = np.zeros_like(loan)
        surnames[first[stop - first == 1]] = True
        surnames &= self._has(Trait.LOAN)
        yield _spans(self._has(Trait.UNKNOWN) & self._tokens.shifted(surnames, 1), 2, "PER", 0.81, _FOREIGN_NAME)
        yield _spans(self._has(Trait.FOREIGN_PLACE), 1, "LOC", 0.58, _FOREIGN_NAME)
        yield _spans(self._has(Trait.FOREIGN_PERSON), 1, "PER", 0.57, _FOREIGN_NAME)


def _spans(starts: Mask, length: int, kind: str, confidence: float, reason: Message) -> RuleMatches:
    first = np.flatnonzero(starts)
    return RuleMatches(first, first + length, kind, confidence, reason)
