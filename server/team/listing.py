"""Lists of documents, and the one to go on with."""

import re
import unicodedata
from collections.abc import Callable, Iterable

from server.project import Collection
from server.sets.sharing import Workload, as_seen_by, claim_next
from server.storage.documents import DocumentRow

#: The ways to narrow a list, under the names that URLs use.
FILTERS: dict[str, Callable[[DocumentRow], bool]] = {
    "all": lambda row: True,
    "left": lambda row: not row.done,
    "open": lambda row: row.is_open,
    "done": lambda row: row.done,
}
_NUMBER = re.compile(r"([0-9]{1,30})")


def matching(names: Iterable[str], search: str) -> list[str]:
    """The names that hold what somebody searched for, however they typed it."""
    wanted = _normalise(search)
    return [name for name in names if not wanted or wanted in _normalise(name)]


def listed(collection: Collection, shown: str, search: str = "", annotator: str = "") -> list[DocumentRow]:
    """What is left comes most useful first; other lists are by name, with chapter 2 before chapter 10.

    An `annotator` sees the state of their own copies.
    """
    rows = collection.ledger.documents.queue(collection.name) if shown == "left" else collection.documents()
    rows = as_seen_by(collection, rows, annotator) if annotator else rows
    by_name = {row.name: row for row in rows if row.reviewable and FILTERS[shown](row)}
    names = matching(by_name, search)
    return [by_name[name] for name in (names if shown == "left" else sorted(names, key=_natural_sort_key))]


def next_document(collection: Collection, user: str) -> str | None:
    """The unfinished document that the user had last, or else their next."""
    return Workload(collection).last_opened(user) or claim_next(collection, "", user)


def _natural_sort_key(name: str) -> list[str]:
    return [part.zfill(30) if index % 2 else part for index, part in enumerate(_NUMBER.split(name.casefold()))]


def _normalise(words: str) -> str:
    """The words as a search compares them: without capitals, accents or invisible letters."""
    letters = unicodedata.normalize("NFD", words.casefold())
    return " ".join("".join(each for each in letters if unicodedata.category(each) not in ("Mn", "Cf")).split())
