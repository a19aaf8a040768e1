"""The tagger file: a ZIP file with a model and all that it needs. Reading one takes no project, and runs no code."""

import io
import json
import shutil
import tempfile
import weakref
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from ner.errors import UserError
from ner.model import Model
from ner.suggester import Setup, Suggester
from ner.task import Task
from ner.types import Types
from server.exporting.archive import archive
from server.tasks import TASKS, task_class

FORMAT = 1
SUFFIX = ".tagger"
MAX_MEGABYTES = 1000
_MANIFEST, _CARD, _MODEL, _LISTS = "tagger.json", "README.md", "model", "lists/"
#: What the libraries raise on bytes or JSON of the wrong shape.
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, LookupError, TypeError, AttributeError)


@dataclass(frozen=True)
class TaggerFile:
    #: What errors call the file.
    label: str
    #: A key of `TASKS`, and that task with its settings.
    task_name: str
    task: Task
    types: Types
    #: Source-side names to which the lead has given a type.
    names: Mapping[str, str]
    model: Model
    #: Word lists and clusters, by their path in the folder of lists.
    lists: Mapping[str, bytes]
    #: In Markdown.
    card: str

    def to_bytes(self) -> bytes:
        manifest = {
            "format": FORMAT,
            "task": self.task_name,
            "settings": self.task.model_dump(mode="json"),
            "key_version": self.task.key_version,
            "types": self.types.declared,
            "aliases": self.types.aliases,
            "names": self.names,
        }
        files = {
            _MANIFEST: json.dumps(manifest, ensure_ascii=False, indent=1).encode(),
            _CARD: self.card.encode(errors="replace"),
            _MODEL: self.model.to_bytes(),
        }
        return archive(files | {_LISTS + name: content for name, content in self.lists.items()})

    @classmethod
    def read(cls, path: Path) -> Self:
        _check_size(path.stat().st_size, str(path))
        return cls.from_bytes(path.read_bytes(), str(path))

    @classmethod
    def from_bytes(cls, content: bytes, label: str) -> Self:
        with _reporting_damage(label), zipfile.ZipFile(io.BytesIO(content)) as packed:
            _check_size(sum(entry.file_size for entry in packed.infolist()), label)
            manifest = json.loads(packed.read(_MANIFEST))
            if manifest["format"] > FORMAT or not _has_known_settings(manifest["task"], manifest["settings"]):
                raise UserError("%(file)s was written by a newer brat-assist. Upgrade it.", file=label)
            task = task_class(manifest["task"]).model_validate(manifest["settings"])
            if manifest["key_version"] != task.key_version:
                raise UserError(
                    "%(file)s comes from a brat-assist that compares words in another way. "
                    "Use that release, or have the tagger exported again with this one.",
                    file=label,
                )
            names = (name for name in packed.namelist() if name.startswith(_LISTS) and not name.endswith("/"))
            lists = {name.removeprefix(_LISTS): packed.read(name) for name in names}
            if any(part in ("", ".", "..") for name in lists for part in name.split("/")):
                raise ValueError("a list lies outside its folder")
            types = Types(tuple(manifest["types"]), dict(manifest["aliases"]))
            model, card = Model.from_bytes(packed.read(_MODEL), label), packed.read(_CARD).decode()
            return cls(label, manifest["task"], task, types, dict(manifest["names"]), model, lists, card)

    def suggester(self) -> Suggester:
        """One that is ready to tag. Its lists lie in a temporary folder for as long as it lives."""
        folder = Path(tempfile.mkdtemp(prefix="brat-assist-lists-"))
        try:
            for name, content in self.lists.items():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                (folder / name).write_bytes(content)
            with _reporting_damage(self.label):
                suggester = self.task.suggester(Setup(self.types, folder, self.names))
                suggester.use(self.model)
        except BaseException:
            shutil.rmtree(folder)
            raise
        weakref.finalize(suggester, shutil.rmtree, folder, ignore_errors=True)
        return suggester


def _has_known_settings(task: str, settings: Mapping[str, object]) -> bool:
    return task in TASKS and settings.keys() <= task_class(task).model_fields.keys()


def _check_size(size: int, label: str) -> None:
    if size > MAX_MEGABYTES * 10**6:
        raise UserError("%(file)s holds over %(most)s MB, which no tagger file does.", file=label, most=MAX_MEGABYTES)


@contextmanager
def _reporting_damage(label: str) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise UserError(
            "%(file)s is no tagger file, or is damaged. Export the tagger again.",
            file=label,
            terminal="`brat-assist export NAME --format tagger --output FILE` does that.",
        ) from error
