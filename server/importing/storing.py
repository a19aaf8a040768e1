"""Writing new documents into a collection: none over another, and all or none."""

import contextlib
import os
import re
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from unicodedata import normalize

from brat_plugin.config import conf
from brat_plugin.standoff.annotations import Annotations
from brat_plugin.standoff.documents import DocumentFiles, is_hidden
from ner.errors import UserError
from ner.formats import records
from ner.messages import Message
from ner.runtime.files import write_atomically
from ner.suggester import Progress
from server.documents.locking import document_lock
from server.importing.drafts import Draft
from server.project import Collection

#: In bytes, for each part of a name.
_LONGEST_NAME = 200


class Store:
    """The caller must hold the collection's import lock."""

    def __init__(self, collection: Collection) -> None:
        self._collection, self._folder = collection, collection.folder

    def configuration(self) -> dict[Path, bytes]:
        """The `.conf` files that an import may change."""
        data = self._collection.project.data
        paths = {*self._folder.rglob("*.conf"), *(conf.nearest(data, self._folder, name) for name in conf.FILES)}
        return {path.resolve(): path.read_bytes() for path in paths if path and path.is_file()}

    @contextlib.contextmanager
    def keeping_configuration(self) -> Iterator[dict[Path, bytes]]:
        """If anything inside fails, the `.conf` files are put back as they were."""
        before = self.configuration()
        try:
            yield before
        except BaseException:
            for path, content in before.items():
                if path.read_bytes() != content:
                    write_atomically(path, content)
            raise

    def add(self, drafts: Sequence[Draft], progress: Progress) -> None:
        """Write them all to a hidden folder, and then move each in: its `.ann` first, as the `.txt` makes it exist."""
        staging, made = self._folder / ".importing", list[Path]()
        shutil.rmtree(staging, ignore_errors=True)
        try:
            staging.mkdir()
            for index, draft in enumerate(drafts):
                progress(Message("writing"), index / len(drafts))
                contents = {".ann": draft.annotations.to_bytes(), ".txt": draft.text.encode()}
                if draft.records:
                    contents[records.SUFFIX] = records.serialise(draft.text, draft.records)
                for suffix, content in contents.items():
                    (path := staging / f"{index}{suffix}").write_bytes(content)
                    self._copy_access(path, 0o666)
            for index, draft in enumerate(drafts):
                self._move_in(staging / str(index), draft, made)
        except BaseException:
            for path in reversed(made):
                with contextlib.suppress(OSError):
                    path.rmdir() if path.is_dir() else path.unlink()
            raise
        finally:
            shutil.rmtree(staging, ignore_errors=True)

    def _move_in(self, staged: Path, draft: Draft, made: list[Path]) -> None:
        files = self.files(draft.name)
        for folder in (self._folder / inside for inside in reversed(Path(draft.name).parents[:-1])):
            if folder.is_symlink():
                raise UserError(
                    "%(folder)s is a link, and documents are not looked for behind one.",
                    folder=folder,
                    terminal="Use `--into`.",
                    page=Message("Give another folder in the preview."),
                )
            if not folder.exists():
                folder.mkdir()
                made.append(folder)
                self._copy_access(folder, 0o2777)
        with document_lock(self._collection, draft.name):
            if not self.is_free(draft.name, draft):
                raise UserError(
                    "%(document)s appeared during the import, so nothing was imported. Run it again.",
                    document=files.label,
                )
            (records_path := Path(files.stem + records.SUFFIX)).unlink(missing_ok=True)
            if draft.records:
                made.append(Path(f"{staged}{records.SUFFIX}").replace(records_path))
            for path in (files.ann, files.txt):
                if not (path.exists() and path.stat().st_size):
                    staged.with_suffix(path.suffix).replace(path)
                    made.append(path)

    def _copy_access(self, path: Path, bits: int) -> None:
        """Whoever may write the collection's folder, as Brat's user must, may write what we put into it."""
        folder = self._folder.stat()
        with contextlib.suppress(PermissionError):
            os.chown(path, folder.st_uid if os.geteuid() == 0 else -1, folder.st_gid)
        with contextlib.suppress(PermissionError):
            path.chmod(folder.st_mode & bits)

    def is_free(self, name: str, draft: Draft) -> bool:
        """An `.ann` with no text is kept. It may stay with a draft that has its spans, as after a killed import."""
        files = self.files(name)
        if any(os.path.lexists(files.stem + suffix) for suffix in (".txt", ".a1", ".a2")):
            return False
        content = files.read_annotations()
        return not content or span_keys(Annotations.parse(content)) == span_keys(draft.annotations)

    def read_texts(self, names: Sequence[str]) -> Iterator[tuple[str, str]]:
        for name in names:
            with contextlib.suppress(UserError, OSError):  # `check` reports documents that cannot be read.
                yield name, self.files(name).read_text()

    def files(self, name: str) -> DocumentFiles:
        return DocumentFiles(f"{self._folder}/{name}", f"{self._collection.name}/{name}")


def span_keys(annotations: Annotations) -> set[tuple[object, ...]]:
    return {(line.fragments, line.tail) for line in annotations.entities.values()}


def safe_name(name: str) -> str:
    """A path inside the collection that Brat shows, that fits in its links, and that any file system takes."""
    parts = []
    for part in filter(None, (part.strip(". ") for part in normalize("NFC", name).split("/"))):
        part = re.sub(r'[\x00-\x1f\x7f-\x9f\ud800-\udfff\\:*?"<>|#%&]', "_", part)
        if len(whole := part.encode()) > _LONGEST_NAME:  # Its end may number a part, or name a language.
            part = (whole[: _LONGEST_NAME - 20] + b"_" + whole[-19:]).decode(errors="ignore")
        parts.append(f"_{part}" if is_hidden(part) else part)
    return "/".join(parts[-10:]) or "document"
