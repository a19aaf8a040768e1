"""The releases of a collection: one ZIP file each in `releases/NAME/`, written once and never again."""

import json
import re
import zipfile
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path

from ner.errors import UserError
from ner.messages import from_json, to_json
from ner.runtime.files import write_atomically
from server.exporting.archive import archive
from server.exporting.output import Output
from server.project import Collection
from server.releases.changes import Change, Fingerprint

FORMAT = 1
CARD = "README.md"
_SUMMARY, _DOCUMENTS, _CHANGES = "release.json", "history/documents.json", "history/changes.json"


@dataclass(frozen=True)
class Release:
    version: str
    time: float
    author: str
    language: str
    licence: str
    #: The percentages by which documents were given a split, if they had none.
    shares: str
    #: The version before it, or "".
    previous: str
    #: For each split, its `documents`, `segments` and `spans`.
    splits: dict[str, dict[str, int]]
    path: Path = field(compare=False)

    def total(self, what: str) -> int:
        return sum(split[what] for split in self.splits.values())

    def documents(self) -> dict[str, Fingerprint]:
        with _opened(self.path) as packed:
            return {
                name: Fingerprint(identifier, split, digest, [*map(tuple, spans)])
                for name, (identifier, split, digest, spans) in json.loads(packed.read(_DOCUMENTS)).items()
            }

    def changes(self) -> list[Change]:
        """Since the version before it."""
        with _opened(self.path) as packed:
            return [Change(name, from_json(what)) for name, what in json.loads(packed.read(_CHANGES))]

    def files(self) -> dict[str, bytes]:
        """Reading them checks them."""
        with _opened(self.path) as packed:
            files = {name: packed.read(name) for name in packed.namelist()}
            if any(part in ("", "..") for name in files for part in name.split("/")):
                raise ValueError("a file lies outside the release")
            return files

    def checked_bytes(self) -> bytes:
        self.files()
        return self.path.read_bytes()

    def store(
        self, files: Mapping[str, bytes], documents: Mapping[str, Fingerprint], changes: Sequence[Change]
    ) -> None:
        summary = {"format": FORMAT} | {key: value for key, value in asdict(self).items() if key != "path"}
        records = {
            _SUMMARY: json.dumps(summary, indent=1),
            _DOCUMENTS: json.dumps(documents),
            _CHANGES: to_json(changes),
        }
        self.path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(self.path, archive({**files, **{name: text.encode() for name, text in records.items()}}))


def releases(collection: Collection) -> list[Release]:
    """The newest first."""
    paths = collection.paths.releases.glob("[!.]*.zip")
    return sorted(map(_read, paths), key=lambda release: -release.time)


def find(collection: Collection, version: str) -> Release:
    if (path := path_of(collection, version)).is_file():
        return _read(path)
    raise UserError(
        "%(collection)s has no release %(version)s.",
        collection=collection.name,
        version=version,
        terminal=f"`brat-assist release list {collection.name}` lists them.",
    )


def path_of(collection: Collection, version: str) -> Path:
    if not re.fullmatch(r"\w[\w.+-]{0,49}", version):
        raise UserError("Name the version with up to 50 letters, digits, dots and hyphens, such as 1.0.")
    return collection.paths.releases / f"{version}.zip"


def copy_out(collection: Collection, release: Release, path: Path) -> Path:
    """Write the ZIP file if the path ends in `.zip`, and otherwise a folder with its content."""
    files, is_folder = release.files(), path.suffix.lower() != ".zip"
    output = Output(collection.project, path, silver=False, folder=is_folder)
    written = files if is_folder else {"": release.path.read_bytes()}
    output.write(written, files[CARD].decode() + output.checksums(written))
    return output.path


def _read(path: Path) -> Release:
    with _opened(path) as packed:
        summary = json.loads(packed.read(_SUMMARY))
        if summary.pop("format") > FORMAT:
            raise UserError("%(file)s was written by a newer brat-assist. Upgrade it.", file=path)
        return Release(**summary, path=path)


@contextmanager
def _opened(path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(path) as packed:
            yield packed
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, TypeError):
        raise UserError(
            "%(file)s is no release, or is damaged. Restore it from a copy, or move it away.", file=path
        ) from None
