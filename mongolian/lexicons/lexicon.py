"""Everything that is known of words before any document is done: the starter lexicons and the lead's lists."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

from mongolian.lexicons.chinese import place_names, syllable_keys
from mongolian.lexicons.given_names import GivenNames
from mongolian.lexicons.pos import dictionary
from mongolian.lexicons.starter import sections_by_key, starter_lexicon
from mongolian.orthography.endings import CASE_ENDINGS, Stemmer
from mongolian.orthography.menksoft import to_unicode
from mongolian.orthography.scripts import CYRILLIC, LOAN_LETTER, NATIVE, to_native_script
from mongolian.orthography.sounds import phonetic_key, transcribe
from mongolian.orthography.spelling import fold
from mongolian.orthography.suffixes import CASES
from ner.crf.language import Gazetteer, Word
from ner.runtime.conversion import MENKSOFT
from ner.types import Types
from ner.word_lists import CHINESE, CLASSES, TITLES, WORDS, WordList, read_list

T = TypeVar("T")

#: A list of more names than this is a register. Any register holds so many ordinary words that it is only a feature.
REGISTER = 10_000
#: The section of the lead's own names, beside those of the starter files.
LISTED = "listed"
#: The section of foreign names that, spelt letter by letter, could well be a Mongolian word.
DOUBTFUL = "doubtful"
_SCRIPTS = re.compile(f"{NATIVE.pattern}|{MENKSOFT.pattern}")
# A head noun such as qoriy-a is qoriyan before most suffixes.
_FINAL_VOWEL, _WITH_N = re.compile("\u180e([\u1820\u1821])$"), "\\1\u1828"
# After a consonant, the final d of a foreign name keeps its loop only with a selector.
_FINAL_D = re.compile("(?<=[\u1828-\u1842]\u1833)$")
_WORD_FILES = ("heads", "chinese", "pinyin", "people", "places", "words")
_NAME_FILES = {"places": "LOC", "organisations": "ORG", "people": "PER", "miscellany": "MISC"}
# These sections hold foreign names and abbreviations, which traditional script spells letter by letter.
_FOREIGN = {
    "country",
    "abroad",
    "state",
    "international",
    "company",
    "institution",
    "club",
    "product",
    "foreign",
    "surname",
}


def read_lists(paths: Iterable[Path], folder: Path, types: Types) -> list[WordList]:
    """The lead's lists. One in Latin letters may be foreign or the paper's spelling, so it also comes as the latter."""
    lists = []
    for path in paths:
        for each in read_list(path, folder, types, _SCRIPTS):
            entries = [*map(to_unicode, each.entries)]
            lists.append(each._replace(entries=entries))
            if not NATIVE.search("".join(entries)):
                lists.append(each._replace(entries=[to_native_script(entry) for entry in each.entries]))
    return lists


def look_up(table: Mapping[str, T], word: Word) -> T | None:
    """What a table has for the word, or else for the word without its ending."""
    if (found := table.get(word.key)) is not None:
        return found
    base = CASE_ENDINGS.cut(word.key)[0]
    return table.get(base, table.get(base.removesuffix("г")))


def _keys(entries: Sequence[str]) -> list[str]:
    return fold("\0".join(entries)).split("\0")


class Lexicon:
    """Single words are looked up by key, and names of any length in a `Gazetteer`."""

    def __init__(self, lists: Sequence[WordList] = ()) -> None:
        self.heads = sections_by_key("heads")
        self.chinese = syllable_keys()
        self.given_names = GivenNames()
        #: The head nouns that alone show a name to be a place or an organisation.
        self.divisions, self.institutions = (
            frozenset(_keys(starter_lexicon("heads")[section])) for section in ("division", "institution")
        )
        #: Names of places that more often mean a people or its language.
        self.peoples = frozenset(_keys(starter_lexicon("places")["people"]))
        self.ordinary = {*dictionary(), *self.heads, *CASES}
        #: The class of each word in each of the lead's dictionaries and registers.
        self.tables: dict[str, dict[str, str]] = defaultdict(dict)
        titles = {title: label for label, entries in starter_lexicon("titles").items() for title in entries}
        names: dict[str, str] = {}
        registered: dict[str, str] = {}
        for each in lists:
            if each.kind == TITLES:
                titles |= dict.fromkeys(each.entries, "job")
            elif each.kind == CHINESE:
                self.chinese = dict.fromkeys(_keys(each.entries), "syllable") | self.chinese
            elif each.kind in (CLASSES, WORDS) or len(each.entries) > REGISTER:
                self._tabulate(each, registered)
            else:
                names |= dict.fromkeys(each.entries, f"{each.kind} {LISTED}")
        self.ordinary.update(_keys(list(titles)))
        names |= {name: label for name, label in self._starter_names().items() if name not in names}

        #: Each label is a type, a space and a section.
        self.names = Gazetteer("names", names, (-1, 0, 1))
        self.registered = Gazetteer("registered", registered)
        self.titles = Gazetteer("titles", titles, (-2, -1, 0, 1))
        name_keys = _keys(list(names))
        #: The label of the listed name of one word that sounds like this, in either script.
        self.sounds = {
            phonetic_key(key): label for key, label in zip(name_keys, names.values(), strict=True) if " " not in key
        }
        self.stemmer = Stemmer(
            self.ordinary | {key.replace("-", " ").rpartition(" ")[2] for key in name_keys} | self.given_names.elements
        )
        self.fingerprint = _fingerprint(lists)

    def _tabulate(self, listed: WordList, registered: dict[str, str]) -> None:
        keys = _keys(listed.entries)
        if listed.kind == CLASSES:
            commonest_last = reversed(Counter(zip(keys, listed.classes, strict=True)).most_common())
            self.tables[listed.name] = {key: tag for (key, tag), _ in commonest_last}
        else:
            self.tables[listed.kind] |= dict.fromkeys((key for key in keys if " " not in key), "listed")
            if listed.kind != WORDS:
                registered |= dict.fromkeys((entry for entry in listed.entries if " " in entry), listed.kind)

    def _starter_names(self) -> dict[str, str]:
        names: dict[str, str] = {}
        transcribed: dict[str, str] = {}
        for file, kind in _NAME_FILES.items():
            for section, entries in starter_lexicon(file).items():
                for name in entries if section not in ("element", "ending") else ():
                    for form in _forms(name):
                        names.setdefault(form, f"{kind} {section}")
                    if (
                        section in _FOREIGN
                        and CYRILLIC.match(name)
                        and fold(spelt := transcribe(name)) not in self.ordinary
                    ):
                        for form in _forms(spelt):
                            transcribed.setdefault(form, f"{kind} {section if _looks_foreign(spelt) else DOUBTFUL}")
        transcribed |= dict.fromkeys(place_names(), "LOC abroad")
        return names | {name: label for name, label in transcribed.items() if name not in names}


def _forms(name: str) -> tuple[str, str]:
    """A starter name, and another way to write its end if there is one."""
    return name, _FINAL_D.sub("\u180b", _FINAL_VOWEL.sub(_WITH_N, name) if " " in name else name)


def _looks_foreign(name: str) -> bool:
    return len(name) > 7 or bool(LOAN_LETTER.search(name))


def _fingerprint(lists: Sequence[WordList]) -> str:
    digest = hashlib.sha256(ascii([starter_lexicon(name) for name in _WORD_FILES]).encode())
    for each in lists:
        digest.update("\0".join((each.name, each.kind, *each.entries, *each.classes)).encode(errors="replace"))
    return digest.hexdigest()
