"""The files that a lead names: found in folders and archives, and unpacked within limits."""

import gzip
import io
import lzma
import os
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, islice
from pathlib import Path, PurePosixPath
from typing import IO

from ner.errors import UserError
from ner.formats import BRAT, BUNDLE_SUFFIXES, PAGE_SUFFIXES, WORKBOOK_SUFFIXES, office, saved_pages
from ner.formats.reading import InputFile
from ner.messages import Message
from ner.runtime import user_text
from server.formats import IMPORT_SUFFIXES

#: After unpacking, in bytes: one file, and all the files of one import. A whole Bible has 4 to 15 MB.
MAX_FILE, MAX_TOTAL = 50_000_000, 300_000_000
MAX_FILES = 100_000
#: Hidden files, and what Windows, Office and macOS leave behind.
_SYSTEM_FILES = re.compile(r"[.]|~\$|hidden_|(__MACOSX|Thumbs\.db|desktop\.ini)$")
_DOCUMENTATION = re.compile(r"(readme|licen[cs]e|copying|copyright|copr)(\.\w+)?$", re.IGNORECASE)
#: What our own exports have beside the corpus.
_EXPORT_NOTES = re.compile(r".*\.card\.md$|left-out\.txt$")
#: What Paratext and the Digital Bible Library keep beside the books of a translation.
_COMPANIONS = re.compile(r".*\.(vrs|ssf)$|(settings|booknames|metadata)\.xml$", re.IGNORECASE)
_SCRIPTURE = (".usfm", ".sfm", ".usx")
#: Corpora such as WikiANN name their files so, with no suffix.
_SPLIT_FILE = re.compile(r"([\w-]*[-_])?(train|dev|valid|test)(\.gz)?$", re.IGNORECASE)
_UNPACKING_ERRORS = (
    EOFError,
    RuntimeError,
    UnicodeError,
    lzma.LZMAError,
    tarfile.TarError,
    zipfile.BadZipFile,
    zlib.error,
)
#: How far down in an archive the folders of saved pages are looked for.
_DEEPEST = 20
#: White space and byte-order marks, also in UTF-16.
_BLANK = b" \0\t\r\n\xef\xbb\xbf\xff\xfe"
_UTF8_NAME = 0x800
_ARCHIVES = (".zip", ".tar", ".tar.gz", ".tgz")


class Inputs:
    """Reads the files of one import, and keeps count against the limits. `label_of` gives what messages call a path."""

    def __init__(self, encoding: str | None, label_of: Callable[[Path], str]) -> None:
        #: Files in folders and archives that are in no format we read.
        self.passed_over: list[str] = []
        self.notes: list[Message] = []
        self._encoding, self._label_of = encoding, label_of
        self._bytes = self._files = 0

    def read(self, path: Path) -> list[InputFile]:
        """A file, or the files of a folder or an archive by name, less what a browser saves beside a page."""
        label = self._label_of(path)
        if not path.exists():
            raise UserError("There is no file or folder %(path)s. Check its name.", path=label)
        try:
            files = sorted(self._files_in(path), key=lambda file: file.path)
            companions = [file for file in files if _COMPANIONS.match(file.path.name)]
            if path.suffix.lower() in _SCRIPTURE:
                beside = (each for each in sorted(path.parent.iterdir()) if _COMPANIONS.match(each.name))
                companions = [file for each in beside if each.is_file() for file in self._files_in(each)]
        except _UNPACKING_ERRORS as error:
            raise _unpacking_error(label, error) from None
        return [file._replace(companions=companions) for file in self._with_content(files)]

    def _with_content(self, files: Sequence[InputFile]) -> Iterator[InputFile]:
        """The files that hold a corpus, and of a workbook each sheet. Web pages among a Bible's books are none."""
        is_bible = any(file.suffix in _SCRIPTURE for file in files)
        for file in files:
            if _COMPANIONS.match(file.path.name):
                continue
            if is_bible and file.suffix in PAGE_SUFFIXES:
                self.passed_over.append(file.label)
                continue
            parts = [file] if file.content.strip(_BLANK) or file.suffix in BRAT.suffixes else []
            if parts and file.suffix in WORKBOOK_SUFFIXES:
                parts = office.read_sheets(file, self.notes)
                self._count_bytes(sum(len(sheet.content) for sheet in parts), file.label)
            if not parts:
                self.notes.append(Message("Skipped %(file)s: it is empty.", file=file.label))
            yield from parts

    def _files_in(self, path: Path) -> Iterator[InputFile]:
        if path.is_dir():
            for parent, folders, names in os.walk(path, onerror=_raise):
                folders[:] = sorted(
                    {name for name in folders if not _SYSTEM_FILES.match(name)} - saved_pages.asset_folders(names)
                )
                for file in (Path(parent, name) for name in names):
                    label, inside = self._label_of(file), PurePosixPath(file.relative_to(path))
                    if file.is_file() and self._is_wanted(inside, label):
                        with file.open("rb") as stream:
                            yield self._input(inside, label, stream)
        elif path.name.lower().endswith(_ARCHIVES):
            yield from _without_top_folder(list(self._members(path)))
        else:
            with path.open("rb") as stream:
                yield self._input(PurePosixPath(path.name), self._label_of(path), stream)

    def _members(self, path: Path) -> Iterator[InputFile]:
        """Nothing is unpacked onto the disk, and links are passed over."""
        if path.suffix.lower() == ".zip":
            with zipfile.ZipFile(path) as archive:
                names = _zip_names(archive.infolist())
                is_asset = _asset_test(names)
                for entry, name in zip(archive.infolist(), names, strict=True):
                    label, inside = f"{self._label_of(path)}: {name}", _member_path(name)
                    if not (name.endswith(("/", "\\")) or is_asset(inside)) and self._is_wanted(inside, label):
                        with archive.open(entry) as stream:
                            yield self._input(inside, label, stream)
            return
        with path.open("rb") as file:
            content = _unpack(file, self._label_of(path))
        with tarfile.open(fileobj=io.BytesIO(content), mode="r:") as tar:
            is_asset = _asset_test(tar.getnames())
            for member in tar:
                label, inside = f"{self._label_of(path)}: {member.name}", _member_path(member.name)
                wanted = member.isfile() and not is_asset(inside) and self._is_wanted(inside, label)
                if wanted and (packed := tar.extractfile(member)):
                    yield self._input(inside, label, packed)

    def _is_wanted(self, path: PurePosixPath, label: str) -> bool:
        self._files += 1
        if self._files > MAX_FILES:
            raise UserError(
                "With %(file)s, this import has more than %(most)s files. Import them in parts.",
                file=label,
                most=MAX_FILES,
            )
        if any(map(_SYSTEM_FILES.match, path.parts)) or _EXPORT_NOTES.match(path.name):
            return False
        known = _without_gz(path).suffix.lower() in IMPORT_SUFFIXES or _SPLIT_FILE.match(path.name)
        wanted = bool((known and not _DOCUMENTATION.match(path.name)) or _COMPANIONS.match(path.name))
        if not wanted:
            self.passed_over.append(label)
        return wanted

    def _input(self, path: PurePosixPath, label: str, stream: IO[bytes]) -> InputFile:
        label = os.fsencode(label).decode(errors="replace")
        path, content, encoding = _without_gz(path), _unpack(stream, label), ""
        if path.suffix.lower() in BUNDLE_SUFFIXES:
            content, encoding = saved_pages.extract_page(content, label)
        if path.suffix.lower() in (*PAGE_SUFFIXES, *BUNDLE_SUFFIXES) or saved_pages.starts_as_page(content):
            encoding = saved_pages.declared_encoding(content, encoding) or ""
        self._count_bytes(len(content), label)
        return InputFile(path, label, content, self._encoding, encoding, path.suffix.lower() in IMPORT_SUFFIXES)

    def _count_bytes(self, size: int, label: str) -> None:
        self._bytes += size
        if self._bytes > MAX_TOTAL:
            raise UserError(
                "With %(file)s, this import holds more than %(most)s MB. Import it in parts.",
                file=label,
                most=MAX_TOTAL // 10**6,
            )


def _unpack(stream: IO[bytes], label: str) -> bytes:
    """Never holds more than the limit in memory, whatever the file unpacks to."""
    content = stream.read(MAX_FILE + 1)
    if content.startswith(b"\x1f\x8b") and len(content) <= MAX_FILE:
        try:
            with gzip.open(io.BytesIO(content)) as packed:
                content = packed.read(MAX_FILE + 1)
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise _unpacking_error(label, error) from None
    if len(content) > MAX_FILE:
        raise UserError(
            "%(file)s holds more than %(most)s MB. Split it, and import the parts.", file=label, most=MAX_FILE // 10**6
        )
    return content


def _unpacking_error(label: str, error: Exception) -> UserError:
    return UserError("%(file)s cannot be unpacked. Copy or download it again.", file=label, terminal=f"({error})")


def _without_gz(path: PurePosixPath) -> PurePosixPath:
    return path.with_suffix("") if path.suffix.lower() == ".gz" else path


def _zip_names(entries: Sequence[zipfile.ZipInfo]) -> list[str]:
    """A name that is not marked as UTF-8 is so all the same from macOS, and in a DOS code page from Windows."""
    unmarked = {each: each.filename.encode("cp437") for each in entries if not each.flag_bits & _UTF8_NAME}
    encoding = user_text.file_name_encoding(b" ".join(unmarked.values()))
    return [unmarked[each].decode(encoding, "replace") if each in unmarked else each.filename for each in entries]


def _member_path(name: str) -> PurePosixPath:
    return PurePosixPath(*(part for part in re.split(r"[/\\]", name) if part.strip(".")))


def _asset_test(names: Iterable[str]) -> Callable[[PurePosixPath], bool]:
    """Whether a member of the archive with these names is in the folder of a saved page."""
    folders = saved_pages.asset_folders(str(_member_path(name)) for name in islice(names, MAX_FILES))
    return lambda path: any(folder in folders for folder in accumulate(path.parts[:_DEEPEST], "{}/{}".format))


def _without_top_folder(members: list[InputFile]) -> Iterable[InputFile]:
    """So that an archive of a folder gives what the folder gives."""
    if len({member.path.parts[0] for member in members}) == 1 and all(len(each.path.parts) > 1 for each in members):
        return (member._replace(path=PurePosixPath(*member.path.parts[1:])) for member in members)
    return members


def _raise(error: OSError) -> None:
    raise error
