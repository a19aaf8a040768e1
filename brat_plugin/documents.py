"""Documents in Brat's data directory, and how to change one that Brat may be saving at the same moment."""

import os
import time
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from ner.errors import UserError
from ner.files import decode, write_atomically

#: Brat saves by emptying the file and filling it again, so a file is only believed once it is this old, in seconds.
QUIET = 0.15
#: In bytes, for the `.txt` and the `.ann` each. Brat's page is unusable long before.
MAX_SIZE = 4_000_000


class Changed(Exception):
    """Somebody else is writing the document. Nothing was harmed; look again and retry."""


def is_hidden(name: str) -> bool:
    """Whether Brat passes over a file or folder of this name."""
    return name.startswith((".", "hidden_"))


def document_names(folder: Path, prefix: str = "") -> Iterator[str]:
    """The documents in a folder tree, as paths without `.txt`. Symbolic links to folders are not followed."""
    try:
        entries = list(os.scandir(folder))
    except (FileNotFoundError, NotADirectoryError):
        return
    for entry in entries:
        if is_hidden(entry.name):
            continue
        if entry.is_dir(follow_symlinks=False):
            yield from document_names(Path(entry.path), f"{prefix}{entry.name}/")
        elif entry.name.endswith(".txt"):
            yield prefix + entry.name.removesuffix(".txt")


def signature(stem: str) -> str:
    """What changes whenever a document's files do; empty if it has no text. `stem` is their path without a suffix."""
    text, ann = _stat(stem + ".txt"), _stat(stem + ".ann")
    marks = (f"{each.st_ino}:{each.st_ctime_ns}:{each.st_size}" for each in (text, ann) if each)
    return " ".join(marks) if text else ""


def _stat(path: str) -> os.stat_result | None:
    try:
        return os.stat(path)  # noqa: PTH116 - a rescan does this for every file, and `Path` would triple its cost
    except OSError:
        return None


class DocumentFiles:
    """The `.txt` and `.ann` of one document. `label` names them in messages."""

    def __init__(self, stem: str, label: str) -> None:
        self.stem, self.label = stem, label
        self.txt, self.ann = Path(stem + ".txt"), Path(stem + ".ann")

    def age(self) -> float:
        """Seconds since either file was written, created or moved."""
        found = (_stat(str(path)) for path in (self.txt, self.ann))
        return abs(time.time() - max((each.st_ctime for each in found if each), default=0))

    def read_text(self) -> str:
        return decode(self._read(self.txt), f"{self.label}.txt")

    def read_annotations(self) -> bytes:
        """The `.ann`, where a missing one is empty."""
        try:
            return self._read(self.ann)
        except FileNotFoundError:
            if any(Path(self.stem + suffix).exists() for suffix in (".a1", ".a2")):
                raise UserError(
                    f"{self.label} keeps its annotations in .a1 or .a2 files, which an .ann would hide. "
                    f"Join them into {self.ann.name}."
                ) from None
            return b""

    def replace_annotations(self, old: bytes, new: bytes) -> None:
        """Put `new` in place of `old`, or raise `Changed` and leave the other writer's content in place."""
        try:
            # Opened for writing, so that a file that was made read-only is left alone.
            previous = self.ann.open("r+b", buffering=0)
        except FileNotFoundError:
            if old:
                raise Changed from None
            write_atomically(self.ann, new, like=self.txt if os.access(self.txt, os.W_OK) else None)
            return
        with previous:
            if previous.read() != old:
                raise Changed
            write_atomically(self.ann, new)
            # Whoever opened the file before it was replaced has written to the old one, which we still hold.
            if _whole(previous) != old:
                time.sleep(QUIET)
                if self.read_annotations() == new:
                    write_atomically(self.ann, _whole(previous))
                raise Changed

    def _read(self, path: Path) -> bytes:
        with path.open("rb") as file:
            if os.fstat(file.fileno()).st_size > MAX_SIZE:
                raise UserError(
                    f"{self.label}{path.suffix} is larger than {MAX_SIZE // 10**6} MB. Split the document into parts."
                )
            return file.read()


def _whole(file: BinaryIO) -> bytes:
    file.seek(0)
    return file.read()
