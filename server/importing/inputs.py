"""The files that a lead names: found in folders and archives, unpacked within limits, and read as text."""

import gzip
import io
import lzma
import os
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate, islice
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from ner.errors import UserError
from ner.files import decode
from ner.formats import saved

#: After unpacking, in bytes: one file, and all the files of one import. A whole Bible has 4 to 15 MB.
MAX_FILE, MAX_TOTAL = 50_000_000, 300_000_000
MAX_FILES, MAX_LINES = 100_000, 2_000_000
#: What we read of a folder. A file that is named by itself may have any name.
_SUFFIXES = {
    *(".txt", ".text", ".ann", ".a1", ".a2", ".conf", ".jsonl", ".ndjson", ".json"),
    *saved.PAGES,
    *saved.BUNDLES,
    *(".conll", ".conllu", ".bio", ".iob", ".iob2", ".bioes", ".train", ".dev", ".test"),
    *(".csv", ".tsv", ".tab", ".usfm", ".sfm", ".ptx"),
}
#: Hidden files, and what Windows, Office and macOS leave behind.
_LITTER = re.compile(r"[.]|~\$|hidden_|(__MACOSX|Thumbs\.db|desktop\.ini)$")
_ABOUT = re.compile(r"(readme|licen[cs]e|copying|copyright)(\.\w+)?$|.*\.card\.md$", re.IGNORECASE)
_DAMAGE = (EOFError, RuntimeError, UnicodeError, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile, zlib.error)
#: How far down in an archive the folders of saved pages are looked for.
_DEEPEST = 20
_ARCHIVES = (".zip", ".tar", ".tar.gz", ".tgz")


class Input(NamedTuple):
    #: Its path inside the folder or archive that was named, without `.gz`.
    path: PurePosixPath
    #: What messages call it.
    label: str
    content: bytes
    #: What the bundle that held a web page says of it.
    encoding: str = ""

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    @property
    def name(self) -> str:
        """The name of a document that is made from it."""
        return str(self.path.with_suffix("") if self.suffix in _SUFFIXES else self.path)

    def exact_text(self, encoding: str | None) -> str:
        """With its line ends and any byte-order mark."""
        advice = "Save it as UTF-8, or import it apart from other encodings, with `--encoding cp1251` or the like."
        try:
            text = decode(self.content, self.label, encoding or "utf-8", advice)
            text.encode()  # UTF-7 can spell half of a character.
        except (LookupError, ValueError):
            raise UserError(f"{self.label} cannot be read in the encoding `{encoding}`. {advice}") from None
        if "\0" in text:
            raise UserError(f"{self.label} is not {(encoding or 'UTF-8').upper()} text. {advice}")
        if max(text.count("\n"), text.count("\r")) > MAX_LINES:
            raise UserError(f"{self.label} has more than {MAX_LINES:,} lines. Split it, and import the parts.")
        return text

    def text(self, encoding: str | None) -> str:
        return self.exact_text(encoding).lstrip("\ufeff")


class Inputs:
    """Reads the files of one import, and keeps count against the limits."""

    def __init__(self) -> None:
        #: Files in folders and archives that are of no kind we read.
        self.passed_over: list[str] = []
        self._bytes = self._files = 0

    def read(self, path: Path) -> list[Input]:
        """A file, or the files of a folder or an archive by name, less what a browser saves beside a page."""
        if not path.exists():
            raise UserError(f"There is no file or folder {path}. Check its name.")
        try:
            return sorted(self._found(path))
        except UnicodeDecodeError:
            raise UserError(f"{path} has a file whose name is not UTF-8. Unpack it, and import the files.") from None
        except _DAMAGE as error:
            raise UserError(f"{path} cannot be unpacked: {error}. Copy or download it again.") from None

    def _found(self, path: Path) -> Iterator[Input]:
        if path.is_dir():
            for parent, folders, names in os.walk(path, onerror=_fail):
                folders[:] = sorted({name for name in folders if not _LITTER.match(name)} - saved.folders_beside(names))
                for file in (Path(parent, name) for name in names):
                    if file.is_file() and self._is_wanted(inside := PurePosixPath(file.relative_to(path)), str(file)):
                        with file.open("rb") as stream:
                            yield self._input(inside, str(file), stream)
        elif path.name.lower().endswith(_ARCHIVES):
            yield from _without_top_folder(list(self._members(path)))
        else:
            with path.open("rb") as stream:
                yield self._input(PurePosixPath(path.name), str(path), stream)

    def _members(self, path: Path) -> Iterator[Input]:
        """Nothing is unpacked onto the disk, and links are passed over."""
        if path.suffix.lower() == ".zip":
            # macOS writes names in UTF-8 without saying so.
            with zipfile.ZipFile(path, metadata_encoding="utf-8") as archive:
                beside = _beside_pages(archive.namelist())
                for entry in archive.infolist():
                    label, inside = f"{path}: {entry.filename}", _inside(entry.filename)
                    if not (entry.is_dir() or beside(inside)) and self._is_wanted(inside, label):
                        with archive.open(entry) as stream:
                            yield self._input(inside, label, stream)
            return
        with path.open("rb") as file:
            content = _unpacked(file, str(path))
        with tarfile.open(fileobj=io.BytesIO(content), mode="r:") as tar:
            beside = _beside_pages(tar.getnames())
            for member in tar:
                label, inside = f"{path}: {member.name}", _inside(member.name)
                wanted = member.isfile() and not beside(inside) and self._is_wanted(inside, label)
                if wanted and (packed := tar.extractfile(member)):
                    yield self._input(inside, label, packed)

    def _is_wanted(self, path: PurePosixPath, label: str) -> bool:
        self._files += 1
        if self._files > MAX_FILES:
            raise UserError(f"With {label}, this import has more than {MAX_FILES:,} files. Import them in parts.")
        if any(map(_LITTER.match, path.parts)) or _ABOUT.match(path.name):
            return False
        wanted = _without_gz(path).suffix.lower() in _SUFFIXES
        if not wanted:
            self.passed_over.append(label)
        return wanted

    def _input(self, path: PurePosixPath, label: str, stream: IO[bytes]) -> Input:
        label = os.fsencode(label).decode(errors="replace")
        path, content, encoding = _without_gz(path), _unpacked(stream, label), ""
        if path.suffix.lower() in saved.BUNDLES:
            content, encoding = saved.unbundled(content, label)
        self._bytes += len(content)
        if self._bytes > MAX_TOTAL:
            raise UserError(f"With {label}, this import holds more than {MAX_TOTAL // 10**6} MB. Import it in parts.")
        return Input(path, label, content, encoding)


def _unpacked(stream: IO[bytes], label: str) -> bytes:
    """Never holds more than the limit in memory, whatever the file unpacks to."""
    content = stream.read(MAX_FILE + 1)
    if content.startswith(b"\x1f\x8b") and len(content) <= MAX_FILE:
        try:
            with gzip.open(io.BytesIO(content)) as packed:
                content = packed.read(MAX_FILE + 1)
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise UserError(f"{label} cannot be unpacked: {error}. Copy or download it again.") from None
    if len(content) > MAX_FILE:
        raise UserError(f"{label} holds more than {MAX_FILE // 10**6} MB. Split it, and import the parts.")
    return content


def _without_gz(path: PurePosixPath) -> PurePosixPath:
    return path.with_suffix("") if path.suffix.lower() == ".gz" else path


def _inside(name: str) -> PurePosixPath:
    return PurePosixPath(*(part for part in re.split(r"[/\\]", name) if part.strip(".")))


def _beside_pages(names: Iterable[str]) -> Callable[[PurePosixPath], bool]:
    """Whether a member of the archive with these names is in the folder of a saved page."""
    folders = saved.folders_beside(str(_inside(name)) for name in islice(names, MAX_FILES))
    return lambda path: any(folder in folders for folder in accumulate(path.parts[:_DEEPEST], "{}/{}".format))


def _without_top_folder(members: list[Input]) -> Iterable[Input]:
    """So that an archive of a folder gives what the folder gives."""
    if len({member.path.parts[0] for member in members}) == 1 and all(len(each.path.parts) > 1 for each in members):
        return (member._replace(path=PurePosixPath(*member.path.parts[1:])) for member in members)
    return members


def _fail(error: OSError) -> None:
    raise error
