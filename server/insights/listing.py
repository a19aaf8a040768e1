"""Lists of documents, and the one to go on with."""

import re
import unicodedata
from collections.abc import Callable, Iterable

from server.project import Collection
from server.review import catalogue
from server.review.catalogue import Entry, queue
from server.review.steps import claim_next

#: The ways to narrow a list, under the names that addresses use.
FILTERS: dict[str, Callable[[Entry], bool]] = {
    "all": lambda entry: True,
    "left": lambda entry: not entry.done,
    "open": lambda entry: entry.is_open,
    "done": lambda entry: entry.done,
}
_NUMBER = re.compile(r"([0-9]{1,30})")


def matching(names: Iterable[str], search: str) -> list[str]:
    """The names that hold what somebody searched for, however they typed it."""
    wanted = _plain(search)
    return [name for name in names if not wanted or wanted in _plain(name)]


def listed(entries: Iterable[Entry], shown: str, search: str = "") -> list[Entry]:
    """What is left comes most useful first; other lists are by name, with chapter 2 before chapter 10."""
    by_name = {entry.name: entry for entry in entries if entry.reviewable and FILTERS[shown](entry)}
    found = [by_name[name] for name in sorted(matching(by_name, search), key=_natural)]
    return queue(found) if shown == "left" else found


def to_continue(collection: Collection, user: str) -> str | None:
    """The unfinished document that the user had last, or else the most useful one that nobody else has open."""
    own = [entry for entry in queue(catalogue.entries(collection)) if entry.opened_by == user]
    return max(own, key=lambda entry: entry.opened_at).name if own else claim_next(collection, "", user)


def _natural(name: str) -> list[str]:
    return [part.zfill(30) if index % 2 else part for index, part in enumerate(_NUMBER.split(name.casefold()))]


def _plain(words: str) -> str:
    """The words as a search compares them: without capitals, accents or invisible letters."""
    letters = unicodedata.normalize("NFD", words.casefold())
    return " ".join("".join(each for each in letters if unicodedata.category(each) not in ("Mn", "Cf")).split())
