"""Who may reach what. Every route and every action of Brat asks here, about the place where a path really leads.

A lead reaches the whole data directory. An annotator reaches only the collections that the settings list and allow,
and is refused whenever the settings do not tell.
"""

import os
from contextlib import suppress
from pathlib import Path

from brat_plugin.archive import SUFFIXES
from ner.errors import UserError
from server.accounts import Account, folded
from server.project import Collection, Project


class Shut(UserError):
    """The settings do not tell who may open a collection. The same request will work once a lead has mended them."""

    def __init__(self) -> None:
        super().__init__("This collection is shut until a lead mends a mistake in brat-assist.toml. Tell a lead.")


class Access:
    """What one account may reach, by the settings file as it is at this moment. Make one for each request."""

    def __init__(self, project: Project, account: Account) -> None:
        self._project, self._account = project, account
        self.is_lead = account.role == "lead"
        self._settings_known = False
        with suppress(UserError, OSError):  # The sidecar shows leads the cause.
            project.reload()
            self._settings_known = True

    def collections(self) -> list[Collection]:
        return [each for each in self._project.collections.values() if self.may_read(each.folder)]

    def may_read(self, path: Path) -> bool:
        """Whether the account may read and annotate what is at this path."""
        try:
            return self.admit(path)
        except Shut:
            return False

    def admit(self, path: Path) -> bool:
        """Like `may_read`, but raise `Shut` where only a mistake in the settings is in the way."""
        if not _real(path).is_relative_to(self._project.data):
            return False
        if self.is_lead:
            return True
        found = locate(self._project, path)
        if found is None or not is_allowed(self._account, found[0]):
            return False
        if not self._settings_known or found[0].has_unknown_key:
            raise Shut
        return True

    def is_on_the_way(self, folder: Path) -> bool:
        """Whether a folder is the data directory or holds one of the account's collections, and so may be listed."""
        real, data = _real(folder), self._project.data
        above = (_real(data / parent) for each in self.collections() for parent in Path(each.name).parents)
        return real == data or (real.is_relative_to(data) and real in above)


def is_allowed(account: Account, collection: Collection) -> bool:
    """Whether a collection's `accounts` setting lets an account in. To guard a request, use `Access`."""
    allowed = collection.settings.accounts
    return account.role == "lead" or allowed is None or folded(account.name) in map(folded, allowed)


def locate(project: Project, path: Path) -> tuple[Collection, str] | None:
    """The collection that holds a path, and the rest of that path, through any link or other spelling.

    A collection whose folder is a link owns only what no other collection holds.
    """
    real = _real(path)
    if not real.is_relative_to(project.data):
        return None
    parts = real.relative_to(project.data).parts
    rests = {_identity(project.data.joinpath(*parts[:depth])): parts[depth:] for depth in range(1, len(parts) + 1)}
    holders = [
        (each, "/".join(rests[identity]))
        for each in project.collections.values()
        if (identity := _identity(each.folder)) in rests
    ]
    if len(holders) > 1:
        holders = [holder for holder in holders if _real(holder[0].folder) == holder[0].folder]
    return holders[0] if len(holders) == 1 else None


def check_inside(collection: Collection, name: str) -> None:
    """Refuse a document with a file that really lies outside its collection, where other people may be allowed."""
    stem = f"{collection.folder}/{name}"
    folder = os.path.dirname(stem)  # noqa: PTH120 - a first scan does this for every document
    links = [path for suffix in SUFFIXES if os.path.islink(path := f"{stem}.{suffix}")]  # noqa: PTH114
    if not links and os.path.realpath(folder) == folder:
        return
    for path in (folder, *links):
        found = locate(collection.project, Path(path))
        if found is None or found[0].name != collection.name:
            where = "its collection" if _real(path).is_relative_to(collection.project.data) else "the data directory"
            raise UserError(f"{collection.name}/{name} is a link that leads out of {where}. Copy the file in.")


def _real(path: Path | str) -> Path:
    """Unlike `Path.resolve`, this takes a loop of links."""
    return Path(os.path.realpath(path))


def _identity(path: Path) -> object:
    """What all spellings of a folder share, even where capitals do not matter. A missing one has only its path."""
    try:
        status = path.stat()
    except OSError:
        return path
    return status.st_dev, status.st_ino
