"""Choosing the documents of the pinned test set. `server.training.held_out` keeps them from the models."""

import re
from collections.abc import Sequence

from ner.errors import UserError
from server.documents import scanning
from server.project import Collection
from server.releases.publishing import documents_in_test_split
from server.training import held_out


def change_test_set(collection: Collection, patterns: Sequence[str], *, pin: bool) -> None:
    """A pattern is a document or a folder, in which `*` is any letters. With none: pin the test split, or unpin all."""
    scanning.scan(collection)
    names = [row.name for row in collection.documents()]
    chosen = [name for pattern in patterns for name in _matching(collection, names, pattern)]
    if pin:
        held_out.pin(collection, chosen or documents_in_test_split(collection))
    else:
        held_out.unpin(collection, chosen or names)


def _matching(collection: Collection, names: Sequence[str], pattern: str) -> list[str]:
    """The pattern may start with the collection's name, as the paths of other commands do."""
    for spelling in (pattern, pattern.removeprefix(f"{collection.name}/").removesuffix(".txt")):
        matches = re.compile(".*".join(map(re.escape, re.split(r"\*+", spelling.strip("/")))) + "(/.*)?").fullmatch
        if found := list(filter(matches, names)):
            return found
    raise UserError(
        "%(collection)s has no document or folder `%(name)s`. Check its name.", collection=collection.name, name=pattern
    )
