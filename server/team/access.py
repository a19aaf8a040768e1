"""Who may reach what. Every route and every action of Brat asks here, about the place where a path really leads.

A lead reaches the whole data directory. An annotator reaches only the collections that the settings list and allow,
and is refused whenever the settings do not tell.
"""

import os
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from brat_plugin.archive import SUFFIXES
from ner.errors import UserError
from ner.messages import Message
from server.project import Collection, Project, check_name
from server.sets.names import original_name
from server.team.accounts import Account, folded


class SettingsUnclear(UserError):
    """The settings do not tell who may open a collection. The same request will work once a lead has mended them."""

    def __init__(self) -> None:
        super().__init__(
            Message("This collection is shut until a lead mends a mistake in brat-assist.toml. Tell a lead.")
        )


class Access:
    """What one account may reach, by the settings file as it is at this moment. Make one for each request."""

    def __init__(self, project: Project, account: Account) -> None:
        self._project, self._account = project, account
        self.is_lead = account.role == "lead"
        self._settings_known = False
        with suppress(UserError, OSError):  # The sidecar shows leads the cause.
            project.reload()
            self._settings_known = True

    @cached_property
    def collections(self) -> list[Collection]:
        """The collections that the account may open."""
        return [
            each for each in self._project.collections.values() if self._is_granted(each) and not self._is_shut(each)
        ]

    def collection(self, name: str) -> Collection | None:
        """The collection of that name, if the account may open it. Raises `SettingsUnclear`."""
        found = self._project.collections.get(name)
        if found is None or not self._is_granted(found):
            return None
        if self._is_shut(found):
            raise SettingsUnclear
        return found

    def folder(self, path: str) -> Path | None:
        """Where a folder that a request names really is, if the account may list it. Raises `SettingsUnclear`."""
        folder = Path(f"{self._project.data}/{path}")
        # Unlike `Path`, `os.path` takes any string.
        if "/." in f"/{path}" or not os.path.isdir(folder):  # noqa: PTH112
            return None
        return _real_path(folder) if self.locate(path) or self.may_list(folder) else None

    def locate(self, path: str) -> tuple[Collection, str] | None:
        """The collection of a request's path, and the rest, if the account may open it. Raises `SettingsUnclear`."""
        try:
            found = None if "/." in f"/{path}" else locate(self._project, Path(f"{self._project.data}/{path}"))
        except ValueError:  # No file can have such a name.
            return None
        return found if found and self.collection(found[0].name) else None

    def may_read(self, path: Path) -> bool:
        """Whether the account may read and annotate what is at this path."""
        if self.is_lead:
            return _real_path(path).is_relative_to(self._project.data)
        found = locate(self._project, path)
        return found is not None and found[0] in self.collections

    def may_list(self, folder: Path) -> bool:
        """Whether the account may read a folder, or must pass through it to reach a collection."""
        return _real_path(folder) in self._ancestor_folders or self.may_read(folder)

    @cached_property
    def _ancestor_folders(self) -> set[Path]:
        data = self._project.data
        above = {_real_path(data / parent) for each in self.collections for parent in Path(each.name).parents}
        return {data, *(folder for folder in above if folder.is_relative_to(data))}

    def _is_granted(self, collection: Collection) -> bool:
        """Whether the settings give the account this collection, and all that its folder holds is its own."""
        return self.is_lead or (is_allowed(self._account, collection) and _overlaps_no_other(collection))

    def _is_shut(self, collection: Collection) -> bool:
        return not self.is_lead and (not self._settings_known or collection.has_unknown_key)


def is_allowed(account: Account, collection: Collection) -> bool:
    """Whether a collection's `accounts` setting lets an account in. To guard a request, use `Access`."""
    allowed = collection.settings.accounts
    return account.role == "lead" or allowed is None or folded(account.name) in map(folded, allowed)


def locate(project: Project, path: Path) -> tuple[Collection, str] | None:
    """The collection that holds a path, and the rest of that path, through any link or other spelling.

    A collection whose folder is a link owns only what no other collection holds.
    """
    real = _real_path(path)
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
        holders = [holder for holder in holders if _real_path(holder[0].folder) == holder[0].folder]
    return holders[0] if len(holders) == 1 else None


def check_inside(collection: Collection, name: str) -> None:
    """Refuse a document with a file that really lies outside its collection, where other people may be allowed."""
    check_name(original_name(name))
    stem = f"{collection.folder}/{name}"
    folder = os.path.dirname(stem)  # noqa: PTH120 - a first scan does this for every document
    links = [path for suffix in SUFFIXES if os.path.islink(path := f"{stem}.{suffix}")]  # noqa: PTH114
    if not links and os.path.realpath(folder) == folder:
        return
    for path in (folder, *links):
        if not _contains(collection, Path(path)):
            document = f"{collection.name}/{name}"
            if not _real_path(path).is_relative_to(collection.project.data):
                raise UserError(
                    "%(document)s is a link that leads out of the data directory. Copy the file in.", document=document
                )
            raise UserError(
                "%(document)s is a link that leads out of its collection. Copy the file in.", document=document
            )


def is_inside(collection: Collection, name: str) -> bool:
    """Whether `check_inside` lets a document pass."""
    try:
        check_inside(collection, name)
    except UserError:
        return False
    return True


def linked_outside(collection: Collection, names: Iterable[str]) -> set[str]:
    """Those of many documents that are not `is_inside`. It lists each folder once, which is far quicker."""
    by_folder, suspects = defaultdict[str, list[str]](list), list[str]()
    for name in names:
        by_folder[name.rpartition("/")[0]].append(name)
    for parent, documents in by_folder.items():
        folder = f"{collection.folder}/{parent}".rstrip("/")
        if os.path.realpath(folder) != folder and not _contains(collection, Path(folder)):
            suspects += documents
            continue
        with suppress(OSError), os.scandir(folder) as entries:
            stems = {entry.name.rpartition(".")[0] for entry in entries if entry.is_symlink()}
            suspects += (name for name in documents if stems and name.rpartition("/")[2] in stems)
    return {name for name in suspects if not is_inside(collection, name)}


def _overlaps_no_other(collection: Collection) -> bool:
    """Whether a collection's folder, if it is a link, leads neither into nor around another collection."""
    if (real := _real_path(collection.folder)) == collection.folder:
        return True
    others = (each for each in collection.project.collections.values() if each.name != collection.name)
    return _contains(collection, real) and not any(_real_path(each.folder).is_relative_to(real) for each in others)


def _contains(collection: Collection, path: Path) -> bool:
    found = locate(collection.project, path)
    return found is not None and found[0].name == collection.name


def _real_path(path: Path | str) -> Path:
    """Unlike `Path.resolve`, this takes a loop of links."""
    return Path(os.path.realpath(path))


def _identity(path: Path) -> object:
    """What all spellings of a folder share, even where capitals do not matter. A missing one has only its path."""
    try:
        status = path.stat()
    except OSError:
        return path
    return status.st_dev, status.st_ino
