"""The names in a source verse that nobody has marked there. What people have said of a name comes before any list."""

from collections.abc import Container, Sequence
from math import sqrt
from typing import NamedTuple

from ner.messages import Message
from ner.suggester import Setup
from projector.corpus.memory import SideMemory
from projector.corpus.tokenized import NameMatcher, TokenizedDocument
from projector.corpus.vocabulary import SENTENCE_BOUNDARIES, Vocabulary
from projector.names.bible_names import BibleNames
from projector.names.kinds import PEOPLE, PLACE, entity_types
from projector.names.lists import NameLists

_GIVEN = Message("on the lead's list of names")
_MARKED = Message("marked elsewhere in the source")
_LISTED = Message("on the list of Biblical names")
_CAPITALISED = Message("always written with a capital; its type is a guess")
_LISTED_CONFIDENCE, _GUESSED_CONFIDENCE = 0.9, 0.8


class FoundName(NamedTuple):
    """A range of a document's tokens. It is `presumed` if only the Bible's lists or its capitals speak for it."""

    first: int
    stop: int
    type: str
    confidence: float
    reason: Message
    presumed: bool


class NameFinder:
    """`given` has the types of the names that the lead has typed or listed, and `non_names` the words that are none."""

    def __init__(self, setup: Setup, vocabulary: Vocabulary) -> None:
        self.lists = NameLists(setup.lists, setup.types)
        texts = sorted(setup.names)
        typed = [(name, setup.names[text]) for name, text in zip(vocabulary.names(texts), texts, strict=True) if name]
        self.given = {name: entity_type for name, label in typed if (entity_type := setup.types.resolve(label))}
        self.non_names = {name for name, label in typed if not label}
        self.memory = SideMemory("source", setup.types, self.given)
        self._types = entity_types(setup.types)
        self.use(BibleNames())

    def use(self, bible: BibleNames) -> None:
        self.bible = bible
        self._ordinary = set(bible.ordinary)
        self._matcher = NameMatcher({*self.lists.own, *bible.listed, *bible.guessed})

    def find(
        self, tokenized: TokenizedDocument, first: int, stop: int, references: Sequence[str], marked: Container[int]
    ) -> list[FoundName]:
        """Those that start at no `marked` token, from left to right and longest first. They may overlap.

        `references` are the verse's in the original numbering, if they are known.
        """
        folded = tokenized.folded
        matches = {*self.memory.matcher.find(folded, first, stop), *self._matcher.find(folded, first, stop)}
        found = []
        for start, end, name in sorted(
            (match for match in matches if match[0] not in marked), key=lambda match: (match[0], -match[1])
        ):
            is_plain = name in self._ordinary and (start == first or folded[start - 1] in SENTENCE_BOUNDARIES)
            if judged := self._judge(name, references, is_plain=is_plain):
                found.append(FoundName(start, end, *judged))
        return found

    def _judge(
        self, name: str, references: Sequence[str], *, is_plain: bool
    ) -> tuple[str, float, Message, bool] | None:
        verdict = self.memory.verdicts.get(name)
        if name in self.non_names:
            return None
        listed = None if name in self.given else self._listed(name, references, is_plain)
        if not listed:
            reason = _GIVEN if name in self.given else _MARKED
            return (verdict.type, verdict.confidence, reason, False) if verdict and verdict.type else None
        here, confidence, reason = listed
        if verdict:
            # Three rejections refuse a name, as they do one that the lead has typed.
            confidence = round(confidence * sqrt(verdict.trust), 2)
        if verdict and verdict.type and (verdict.type in here or not self._has_bearers_of(name, verdict.type)):
            return verdict.type, confidence, _MARKED, False
        return (here[0], confidence, reason, reason is not _GIVEN) if here else None

    def _listed(self, name: str, references: Sequence[str], is_plain: bool) -> tuple[list[str], float, Message] | None:
        """The types that the lists allow the name in this verse, the likeliest first."""
        if name in self.lists.own:
            return [self.lists.own[name]], _LISTED_CONFIDENCE, _GIVEN
        usual = self.bible.listed.get(name) or self.bible.guessed.get(name)
        if not usual:
            return None
        kinds = self.lists.kinds_in_verse(name, references) if references else []
        if is_plain and not kinds:
            return None
        # Israel or Egypt as a people is still a name, where the collection has no type for peoples.
        if PEOPLE in kinds and PEOPLE not in self._types and usual == PLACE:
            kinds = [usual]
        here = [self._types[kind] for kind in sorted(kinds or [usual], key=usual.__ne__) if kind in self._types]
        if kinds or name in self.bible.listed:
            return here, _LISTED_CONFIDENCE, _LISTED
        return here, _GUESSED_CONFIDENCE, _CAPITALISED

    def _has_bearers_of(self, name: str, entity_type: str) -> bool:
        """Whether Paratext's list has the name with this type too. Then marking one Judah says nothing of another."""
        kinds = () if name in self.lists.own else self.lists.bearers.get(name, ())
        return len(kinds) > 1 and any(self._types.get(kind) == entity_type for kind in kinds)
