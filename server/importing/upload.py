"""Files that a browser has sent, which wait with the lead's corrections until they are imported or dropped."""

import json
import os
import re
import secrets
import shutil
import time
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import IO, Any, Self

from ner.errors import UserError
from ner.runtime.files import write_atomically
from server.importing.reading import ImportOptions, SharedGuess
from server.project import Collection
from server.storage.texts import digest

#: A file's name, as the browser gave it, and its content.
SentFile = tuple[str, IO[bytes]]
FIELDS = ("files", "source", "target", "predictions")
#: How long an upload waits, in seconds.
_KEPT_FOR = 24 * 3600


class Upload:
    """A folder in `state/uploads`, with one inside for each of `FIELDS`."""

    def __init__(self, collection: Collection, key: str) -> None:
        self.key, self._folder = key, _uploads(collection) / f"{digest(collection.name)}-{key}"

    @classmethod
    def save(cls, collection: Collection, sent: Mapping[str, Iterable[SentFile]], options: Mapping[str, Any]) -> Self:
        for old in _uploads(collection).glob("*"):
            if time.time() - old.stat().st_mtime > _KEPT_FOR:
                shutil.rmtree(old, ignore_errors=True)
        upload = cls(collection, secrets.token_hex(12))
        try:
            for field in FIELDS:
                _save_files(sent.get(field, ()), upload._folder / field)
            upload._write("options", options)
        except BaseException:
            upload.drop()
            raise
        return upload

    @classmethod
    def find(cls, collection: Collection, key: str) -> Self:
        upload = cls(collection, key)
        if not (re.fullmatch("[0-9a-f]{24}", key) and (upload._folder / "options.json").is_file()):
            raise UserError("That upload was imported or dropped already. The list below shows what was imported.")
        return upload

    def paths(self) -> list[Path]:
        return self._paths("files") + self._paths("predictions")

    def options(self) -> ImportOptions:
        """Messages call each file by its own name, with its side's folder only where another file has that name."""
        values, names = self._read("options"), [path.name for field in FIELDS for path in self._paths(field)]
        source, target = ("target", "source") if values.pop("swapped", False) else ("source", "target")
        twice = {name for name in names if names.count(name) > 1}
        return ImportOptions(
            self._paths(source),
            self._paths(target),
            label_of=lambda path: f"{path.parent.name}/{path.name}" if path.name in twice else path.name,
            **values,
        )

    @property
    def is_swapped(self) -> bool:
        return bool(self._read("options").get("swapped"))

    def name_guesses(self, guesses: Iterable[SharedGuess]) -> dict[str, SharedGuess]:
        """Give each guess the name of a form field, by which `correct` knows it."""
        named = {f"{each.guess.key}-{digest(ascii((each.guess.value, each.files)))}": each for each in guesses}
        shown = {name: (guess.key, guess.value, files) for name, (guess, files) in named.items()}
        self._write("guesses", self._read("guesses") | shown)
        return named

    def correct(self, options: Mapping[str, Any], fields: Mapping[str, str]) -> None:
        """Keep these options, and the value of each field that differs from its guess."""
        values = self._read("options")
        corrections = values.setdefault("corrections", {})
        for name, (key, guessed, files) in self._read("guesses").items():
            for file in files if fields.get(name, guessed) != guessed else ():
                corrections.setdefault(file, {})[key] = fields[name]
        self._write("options", values | dict(options))

    def drop(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)

    def _paths(self, field: str) -> list[Path]:
        return sorted((self._folder / field).iterdir())

    def _read(self, name: str) -> dict[str, Any]:
        path = self._folder / f"{name}.json"
        return dict(json.loads(path.read_bytes())) if path.is_file() else {}

    def _write(self, name: str, values: Mapping[str, Any]) -> None:
        write_atomically(self._folder / f"{name}.json", json.dumps(values).encode())


def _uploads(collection: Collection) -> Path:
    return collection.project.state / "uploads"


def _save_files(sent: Iterable[SentFile], folder: Path) -> None:
    folder.mkdir(parents=True)
    for given, content in sent:
        name = re.split(r"[/\\]", given)[-1]
        if not name.strip(".") or "\0" in name or len(os.fsencode(name)) > 250:
            raise UserError("The name of the file %(file)s cannot be used. Rename it.", file=repr(given[:80]))
        if (folder / name).exists():
            raise UserError(
                "Two of the files are called %(file)s. Rename one, or send their folders in a ZIP file.", file=name
            )
        with (folder / name).open("wb") as file:
            shutil.copyfileobj(content, file)
