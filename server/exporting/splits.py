"""Train, dev and test splits that stay as they are while the corpus grows."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import accumulate
from unicodedata import normalize

from ner.errors import UserError
from ner.formats.records import split_in_name
from server.exporting.selection import SelectedDocument, Selection
from server.project import Collection

#: A segment that occurs in several splits stays in the last of them, so the test set never loses one.
NAMES = ("train", "dev", "test")
DEFAULT_SHARES = "80/10/10"


class Splits:
    """A document's split is the first of: `test` if it is pinned; that of the `earlier` release; the one that it was
    imported in; one that follows from a hash of its name. With no shares, all go into one split with no name.

    A pinned or imported test set takes no further documents by their hash, nor does an imported dev set.
    """

    def __init__(
        self, collection: Collection, selection: Selection, shares: str = "", earlier: Mapping[str, str] = {}
    ) -> None:
        numbers = parse_shares(shares)
        self._group, self._limits = collection.task.document_group, list(accumulate(numbers))
        documents = selection.documents if shares else {}
        held_out = collection.ledger.held_out.documents(collection.name)
        pinned = {self._group(name): "test" for name, each in documents.items() if each.id in held_out}
        imported = {self._group(name): split for name, split in _imported_splits(documents).items()}
        self._given = imported | {self._group(name): split for name, split in earlier.items()} | pinned
        self._closed = {*imported.values(), *pinned.values()}
        #: The groups that are in the split that they were imported in. They lose no segment to another split.
        self._as_imported = {group for group, split in imported.items() if self._given[group] == split}
        rules = {
            "with the pinned test set": pinned,
            "as released before": earlier,
            "as imported": imported,
            f"{shares} by document": any(self._group(name) not in self._given for name in documents),
        }
        #: For cards.
        self.description = ", otherwise ".join(rule for rule, applies in rules.items() if applies)
        shared = {name for name, share in zip(NAMES, numbers, strict=False) if share}
        self.names = [name for name in NAMES if name in shared or name in self._given.values()] or [""]
        self._holders: defaultdict[str, set[tuple[bool, int]]] = defaultdict(set)
        self._ranks: dict[str, tuple[bool, int]] = {}

    def of(self, document: str) -> str:
        return NAMES[self._rank(document)[1]] if self._limits else ""

    def register(self, segments: Iterable[tuple[str, str]]) -> None:
        """Take note of every (document, text) that is to be exported, before asking which are `repeated`."""
        self._holders.clear()
        for document, text in segments if self._limits else ():
            self._holders[_key(text)].add(self._rank(document))

    def repeated(self, document: str, text: str) -> bool:
        """Whether this segment belongs to another split, apart from case and spacing."""
        if not self._limits:
            return False
        is_imported, index = self._rank(document)
        holders = () if _loses_nothing(is_imported, index) else self._holders.get(_key(text), ())
        return any(other > index or (imported and other != index) for imported, other in holders)

    def count_shared(self) -> int:
        """How many of the registered segments stay in two splits, because an imported corpus has them so."""
        kept = ({rank[1] for rank in each if _loses_nothing(*rank)} for each in self._holders.values())
        return sum(len(splits) > 1 for splits in kept)

    def _rank(self, document: str) -> tuple[bool, int]:
        """Whether it is in the split that it was imported in, and the index of its split."""
        if document not in self._ranks:
            group = self._group(document)
            split = self._given.get(group) or self._by_hash(group)
            self._ranks[document] = group in self._as_imported, NAMES.index(split)
        return self._ranks[document]

    def _by_hash(self, group: str) -> str:
        percentile = int.from_bytes(hashlib.sha256(normalize("NFC", group).encode()).digest()[:8]) % 100
        split = NAMES[sum(percentile >= limit for limit in self._limits)]
        return "train" if split in self._closed else split


def parse_shares(shares: str) -> list[int]:
    numbers = [int(number) for number in re.findall(r"\d{1,3}", shares)]
    if shares and not (re.fullmatch(r"\d+([/,:]\d+){2}", shares) and sum(numbers) == 100):
        raise UserError(
            "`%(split)s` is no split. Give three percentages that add up to 100, such as 80/10/10.", split=shares
        )
    return numbers


def _loses_nothing(is_imported: bool, index: int) -> bool:
    return is_imported or NAMES[index] == "test"


def _imported_splits(documents: Mapping[str, SelectedDocument]) -> dict[str, str]:
    """By the imported file's name, or else by a folder that is called just `train`, `dev` or `test`.

    Such a word elsewhere in a document's name counts only if most documents have one: an article may be about a test.
    """
    by_word = {name: split for name in documents if (split := split_in_name(name))}
    found = dict(by_word) if 2 * len(by_word) > len(documents) else {}
    for name, selected in documents.items():
        folders = name.split("/")[:-1]
        by_part = next(filter(None, (split_in_name(part) for part in folders if part.isalpha())), "")
        if split := (selected.records and selected.records[0].split) or by_part:
            found[name] = split
    return found


def _key(text: str) -> str:
    return " ".join(normalize("NFC", text).casefold().split())
