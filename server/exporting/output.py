"""Putting an export in its place: whole or not at all, and never over what somebody else made."""

import hashlib
import os
import re
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path

from ner.errors import UserError
from server.project import Project

#: Files that Brat and file managers leave in any folder that they show.
_SYSTEM_FILES = (".stats_cache", ".DS_Store")
_CHECKSUMS = "## Checksums (SHA-256)"


class Output:
    """A file or a folder, and beside it the data card whose checksums say that an earlier export made it."""

    def __init__(self, project: Project, path: Path, *, silver: bool, folder: bool) -> None:
        path = path.resolve()
        if silver and "silver" not in path.name.lower():
            path = path.parent / (f"{path.name}.silver" if folder else f"{path.stem}.silver{path.suffix}")
        self.path, self.card, self._folder = path, path.parent / f"{path.name}.card.md", folder
        for place in (project.data, project.state, project.root / "lists", project.root / "releases"):
            if path.is_relative_to(place.resolve()):
                raise UserError(
                    "%(path)s is inside %(folder)s, where exports do not go.",
                    path=path,
                    folder=place,
                    terminal="Choose another `--output`.",
                )
        if path.is_dir() and not folder:
            raise UserError(
                "%(path)s is a folder, and this export is one file.",
                path=path,
                terminal="Add a file name to `--output`.",
            )
        self._check_replaceable()

    def checksums(self, files: Mapping[str, bytes]) -> str:
        """The card's last section, which `sha256sum --check` reads too."""
        lines = (f"{_digest(content)}  {Path(self.path.name, name)}\n" for name, content in sorted(files.items()))
        return f"{_CHECKSUMS}\n\n```\n{''.join(lines)}```\n"

    def write(self, files: Mapping[str, bytes], card: str) -> None:
        """`files` are named by their path in the folder. The only file of an export that is no folder is named ""."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        staging = Path(tempfile.mkdtemp(prefix=".export-", dir=self.path.parent))
        try:
            for name, content in files.items():
                (staging / "new" / name).parent.mkdir(parents=True, exist_ok=True)
                (staging / "new" / name).write_bytes(content)
            (staging / "card").write_bytes(card.encode(errors="replace"))
            self._check_replaceable()
            if self._folder and self.path.exists():
                self.path.rename(staging / "old")
            (staging / "new").replace(self.path)
            (staging / "card").replace(self.card)
        except OSError as error:
            if (staging / "old").exists() and not self.path.exists():
                (staging / "old").rename(self.path)
            raise OSError(error.errno, error.strerror, str(self.path)) from error
        finally:
            shutil.rmtree(staging)

    def _check_replaceable(self) -> None:
        card = self.card.read_text("utf-8", "replace") if self.card.exists() else _CHECKSUMS
        made = {name: digest for digest, name in re.findall(r"^(\w{64})  (.+)$", card, re.MULTILINE)}
        if self.path == Path.cwd():
            raise UserError(
                "%(path)s is the current folder.", path=self.path, terminal="Name a new folder in it with `--output`."
            )
        inside = (Path(folder, name) for folder, _, names in os.walk(self.path) for name in names)
        present = inside if self.path.is_dir() else [self.path] * self.path.exists()
        foreign = (path for path in present if not self._is_replaceable(path, made))
        if path := next(foreign, None) if _CHECKSUMS in card else self.card:
            raise UserError(
                "%(path)s is in the way: no export made it, or it was changed since.",
                path=path,
                terminal="Choose another `--output`, or remove it.",
            )

    def _is_replaceable(self, path: Path, made: Mapping[str, str]) -> bool:
        if not path.is_file():
            return False
        if path.name in _SYSTEM_FILES or (path == self.path and not path.stat().st_size):
            return True
        digest = made.get(str(path.relative_to(self.path.parent)))
        return digest is not None and digest == _digest(path.read_bytes())


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
