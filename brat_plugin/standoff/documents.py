"""Documents in Brat's data directory, and how to change one that Brat may be saving at the same moment."""

import errno
import os
import re
import stat
import time
from collections.abc import Callable, Iterator
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import BinaryIO

from ner.errors import UserError
from ner.runtime.files import decode, write_atomically

#: Brat saves by emptying the file and filling it again, so a file is only read once it is this old, in seconds.
QUIET = 0.15
#: On a busy machine a save can stall, so a file that has become empty or ends in mid-line waits this many times longer.
STALL = 20
#: In bytes, for the `.txt` and the `.ann` each. Brat's page is unusable long before.
MAX_SIZE = 4_000_000
#: What Syncthing and ownCloud add to a name, or Dropbox, Nextcloud and Seafile in brackets, in several languages.
_CONFLICT_COPY = re.compile(
    r"[._](sync-)?conflict-\d{8}-\d{6}[^/]*$"
    r"|\((?=[^/]*\d{4}-\d\d-\d\d)[^/]*([ck]onfli[ckt]|конфликт|冲突)[^/]*\)[^/]*$",
    re.IGNORECASE,
)


class Changed(Exception):
    """Somebody else is writing the document. Nothing was lost; the caller must read it again and retry."""


def is_hidden(name: str) -> bool:
    """Whether Brat passes over a file or folder of this name."""
    return name.startswith((".", "hidden_"))


def is_conflict_copy(stem: str) -> bool:
    """Whether a sync tool gave this name to the version of a file that lost a race."""
    return _CONFLICT_COPY.search(stem) is not None


def document_names(folder: Path, prefix: str = "", suffix: str = ".txt") -> Iterator[str]:
    """The documents in a folder tree, as paths without `.txt`. Symbolic links to folders are not followed."""
    try:
        entries = list(os.scandir(folder))
    except (FileNotFoundError, NotADirectoryError):
        return
    for entry in entries:
        if entry.is_dir(follow_symlinks=False):
            if not is_hidden(entry.name):
                yield from document_names(Path(entry.path), f"{prefix}{entry.name}/", suffix)
        elif entry.name.endswith(suffix) and not is_hidden(entry.name):
            yield prefix + entry.name.removesuffix(suffix)


def conflict_copies(folder: Path) -> Iterator[str]:
    """The conflict copies of `.ann` files in a folder tree, as paths without `.ann`. Most have no text of their own."""
    return filter(is_conflict_copy, document_names(folder, suffix=".ann"))


def signature(stem: str) -> str:
    """What changes whenever a document's files do; empty if it has no text. `stem` is their path without a suffix."""
    text = _file_version(stem + ".txt") or (_file_version(stem + ".ann") if is_conflict_copy(stem) else "")
    return text and f"{text} {_file_version(stem + '.ann')}".rstrip()


def _file_version(path: str) -> str:
    found = _stat(path)
    return f"{found.st_ino}:{found.st_ctime_ns}:{found.st_size}" if found else ""


def _stat(path: str) -> os.stat_result | None:
    try:
        return os.stat(path)  # noqa: PTH116 - a rescan does this for every file, and `Path` would triple its cost
    except OSError:
        return None


def save(path: Path, content: bytes, check: Callable[[], None] | None = None, *, sync: bool = True) -> None:
    """Replace or create an `.ann` so that Brat, which may run as another user of the group, can still write to it."""
    if found := _stat(str(path)):
        our_group = found.st_gid in (os.getegid(), *os.getgroups())
        if not found.st_mode & 0o222 or not (our_group or os.access(path, os.W_OK)):
            raise PermissionError(errno.EACCES, "it is read-only")
    write_atomically(path, content, like=None if found else _permissions_source(path), check=check, sync=sync)


def _permissions_source(path: Path) -> Path | None:
    """The path whose group and mode a new `.ann` takes: its text, or else its folder."""
    text = path.with_suffix(".txt")
    for other, writers in ((text, 0o022), (path.parent, 0o022), (text, 0o200)):
        if (found := _stat(str(other))) and found.st_mode & writers:
            return other
    return None


def sync_folder(path: Path) -> None:
    """Make the last replacement of this file survive a power cut, where the file system can."""
    with suppress(OSError):
        descriptor = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


class DocumentFiles:
    """The `.txt` and `.ann` of one document. `label` names them in messages."""

    def __init__(self, stem: str, label: str) -> None:
        self.stem, self.label = stem, label
        self.txt, self.ann = Path(stem + ".txt"), Path(stem + ".ann")

    def age(self) -> float:
        """Seconds since either file was written, created or moved."""
        found = (_stat(str(path)) for path in (self.txt, self.ann))
        return abs(time.time() - max((each.st_ctime for each in found if each), default=0))

    def await_truncation(self) -> None:
        """Wait for whoever is emptying the `.ann`. Until they finish, it can show its new size with its old age."""
        with suppress(OSError), self.ann.open("rb", buffering=0) as file:
            # Unlike reading, looking for a hole takes the lock that truncation holds.
            file.seek(0, os.SEEK_HOLE)

    def read_text(self) -> str:
        return decode(self._read(self.txt), f"{self.label}.txt")

    def read_annotations(self) -> bytes:
        """The `.ann`, where a missing one is empty."""
        try:
            return self._read(self.ann)
        except FileNotFoundError:
            if any(Path(self.stem + suffix).exists() for suffix in (".a1", ".a2")):
                raise UserError(
                    "%(document)s keeps its annotations in .a1 or .a2 files, which an .ann would hide. "
                    "Join them into %(file)s.",
                    document=self.label,
                    file=self.ann.name,
                ) from None
            return b""

    def replace_annotations(self, old: bytes, new: bytes, *, sync: bool = True) -> None:
        """Put `new` in place of `old`, or raise `Changed` and leave the other writer's content in place."""
        if len(new) > MAX_SIZE:
            raise UserError(
                "%(document)s.ann would be larger than %(most)s MB. Split the document into parts.",
                document=self.label,
                most=MAX_SIZE // 10**6,
            )
        try:
            previous = self.ann.open("rb", buffering=0)
        except FileNotFoundError:
            previous = None

        def check() -> None:
            if self.read_annotations() != old or (previous is None and self.ann.exists()):
                raise Changed

        with previous or nullcontext():
            save(self.ann, new, check, sync=sync)
            # Whoever opened the file in the moment before it was replaced writes to the old one, which we still hold.
            if previous and _read_from_start(previous) != old:
                theirs = _read_when_refilled(previous)
                if theirs and self.read_annotations() == new:
                    save(self.ann, theirs)
                raise Changed

    def _read(self, path: Path) -> bytes:
        found, file = path.stat(), self.label + path.suffix
        if not stat.S_ISREG(found.st_mode):
            raise UserError("%(file)s is not a plain file. Rename or remove it.", file=file)
        if found.st_size > MAX_SIZE:
            raise UserError(
                "%(file)s is larger than %(most)s MB. Split the document into parts.", file=file, most=MAX_SIZE // 10**6
            )
        return path.read_bytes()


def _read_from_start(file: BinaryIO) -> bytes:
    file.seek(0)
    return file.read()


def _read_when_refilled(file: BinaryIO) -> bytes:
    """The content of a file that Brat has emptied, as soon as it has filled it again."""
    deadline, content = time.monotonic() + STALL * QUIET, _read_from_start(file)
    while time.monotonic() < deadline:
        time.sleep(0.005)
        earlier, content = content, _read_from_start(file)
        if content and content == earlier:
            break
    return content
