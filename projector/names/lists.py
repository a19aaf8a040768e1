"""The lists that give a source's names their types: the lead's own, Paratext's, and the one that is shipped."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import cache, cached_property
from importlib.resources import files
from pathlib import Path
from zlib import crc32

from rapidfuzz import process
from rapidfuzz.distance import Indel

from ner.errors import UserError
from ner.types import Types
from ner.word_lists import list_files, read_list
from projector.corpus.vocabulary import Vocabulary
from projector.names import paratext
from projector.names.kinds import DEITY, NO_NAME, PEOPLE, PERSON, PLACE

_LETTER = re.compile(r"[^\W\d_]")
#: A name that is spelt this much like one that its verse is known to hold is that name.
_MIN_SIMILARITY = 0.7
_MANY_VERSES = 200


class NameLists:
    """Names are keyed as `Vocabulary.name` gives them."""

    def __init__(self, folder: Path | None, types: Types) -> None:
        paths = list_files(folder) if folder else []
        self._terms = list(paratext.read_terms([path for path in paths if paratext.is_term_file(path)]))
        own = {entry: kind for path in paths if folder for entry, kind in own_names(path, folder, types)}
        #: The entity type of each name on the lead's own lists.
        self.own = {name: own[entry] for entry, name in _keys(own).items() if name}
        self.checksum = crc32(ascii((self.own, self._terms)).encode())

    @cached_property
    def bible(self) -> Mapping[str, list[str]]:
        """The kinds that each Biblical name may be: as shipped, or else that of most of its verses."""
        return {name: [kinds.most_common(1)[0][0]] for name, kinds in self.bearers.items()} | shipped_names()

    @cached_property
    def bearers(self) -> Mapping[str, Counter[str]]:
        """For each name on Paratext's list, the number of verses in which it is of each kind."""
        verses: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for term in self._terms:
            for gloss in term.glosses:
                verses[self._glosses[gloss]][term.kinds[0]] += len(term.references)
        return dict(verses)

    @property
    def knows_verses(self) -> bool:
        return bool(self._terms)

    def kinds_in_verse(self, name: str, references: Iterable[str]) -> list[str]:
        """What the bearers of the name in these verses are, or else those of the name most like it."""
        expected = [pair for reference in references for pair in self._by_verse.get(reference, ())]
        spellings = [spelling for spelling, _ in expected]
        best = process.extractOne(
            name.lower(), spellings, scorer=Indel.normalized_similarity, score_cutoff=_MIN_SIMILARITY
        )
        return [kind for spelling, kinds in expected if spelling == best[0] for kind in kinds] if best else []

    @cached_property
    def _glosses(self) -> dict[str, str]:
        return _keys(gloss for term in self._terms for gloss in term.glosses)

    @cached_property
    def _by_verse(self) -> dict[str, list[tuple[str, list[str]]]]:
        by_verse: defaultdict[str, list[tuple[str, list[str]]]] = defaultdict(list)
        for term in (term for term in self._terms if term.kinds != [DEITY]):
            names = [self._glosses[gloss] for gloss in term.glosses]
            in_genesis, later = ([(name.lower(), kinds) for name in names] for kinds in _kinds_by_age(term, names))
            for reference in term.references:
                by_verse[reference] += in_genesis if reference.startswith("GEN") else later
        return by_verse


def _kinds_by_age(term: paratext.Term, names: list[str]) -> tuple[list[str], list[str]]:
    """A term's kinds in Genesis, and later. Paratext files the lands of Israel and Judah under their ancestors."""
    is_land = [PLACE in shipped_names().get(name, ()) for name in names]
    if PERSON not in term.kinds or len(term.references) < _MANY_VERSES or not any(is_land):
        return term.kinds, term.kinds
    # It has Egypt under Mizraim, but a text that means the man says Mizraim.
    return [PERSON] if is_land[0] else [PLACE, PERSON], [PLACE, PERSON]


def own_names(path: Path, folder: Path, types: Types) -> list[tuple[str, str]]:
    """The names in one of the lead's own lists, each with its entity type."""
    if paratext.is_term_file(path):
        return []
    lists = [(listed.entries, types.resolve(listed.kind)) for listed in read_list(path, folder, types, _LETTER)]
    if unusable := next((entries for entries, entity_type in lists if not entity_type), None):
        raise UserError(
            "The list %(path)s has entries of no type of this collection, such as “%(entry)s”. "
            "Name it after one of %(types)s, or remove it.",
            path=path,
            entry=unusable[0],
            types=list(types.declared),
        )
    return [(entry, entity_type) for entries, entity_type in lists if entity_type for entry in entries]


@cache
def shipped_names() -> dict[str, list[str]]:
    """The kinds that each name of `bible.txt` may be."""
    kinds = defaultdict(list)
    for kind in (DEITY, PERSON, PLACE, PEOPLE, NO_NAME):
        for name in shipped_entries(kind):
            kinds[name].append(kind)
    return dict(kinds)


@cache
def shipped_entries(heading: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(_keys(_shipped_sections()[heading]).values()))


def _shipped_sections() -> dict[str, list[str]]:
    text = re.sub(r"(?m)^#.*", "", files("projector.names").joinpath("bible.txt").read_text("utf-8"))
    return {kind: re.split(r",\s*", body.strip()) for kind, body in re.findall(r"\[(.+)\]([^\[]+)", text)}


def _keys(entries: Iterable[str]) -> dict[str, str]:
    distinct = list(dict.fromkeys(entries))
    return dict(zip(distinct, Vocabulary().names(distinct), strict=True))
