"""`brat-assist.toml`: what it may say, and changing it without losing the lead's comments."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, IPvAnyAddress, ValidationError, field_validator

from ner.errors import UserError
from ner.messages import Message
from ner.runtime.files import decode, write_atomically
from ner.task import Task
from server.tasks import TASKS, task_class

FILE_NAME = "brat-assist.toml"
FORMAT = 1
_NEW_FILE = f"""\
# The settings of a brat-assist project. A running `serve` picks up changes to collections.
format = {FORMAT}

# Brat's data directory. Each collection is a folder in it; `brat-assist add` lists it below.
data = "data"
"""


class CollectionSettings(BaseModel):
    """One `[collections.NAME]` table. Its other keys are the settings of its task."""

    model_config = ConfigDict(extra="allow", frozen=True)

    task: str = Field(description="How its documents are read.")
    auto_train: bool = Field(True, description="Whether a done document starts training by itself.")
    blind_share: float = Field(0, ge=0, le=1, description="The share of documents that get no suggestions.")
    overlap_share: float = Field(0, ge=0, le=1, description="The share of documents that several people annotate.")
    overlap_annotators: int = Field(2, ge=2, le=4, description="How many people annotate each of those.")
    overlap_suggestions: bool = Field(False, description="Whether their copies start with suggestions.")
    aliases: dict[str, str] = Field({}, description="Other names for its types, such as `{ PER = 'Hun' }`.")
    guidance: dict[str, str] = Field({}, exclude=True, description="For each type, a line that annotators read.")
    start_from: str | None = Field(None, description="Another collection or a tagger file, whose model it starts from.")
    accounts: list[str] | None = Field(None, description="The only annotators who may open it. Leads always may.")

    @field_validator("task")
    @classmethod
    def _check_task(cls, task: str) -> str:
        if task not in TASKS:
            raise ValueError(Message("it must be one of %(names)s", names=[*TASKS]))
        return task


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    format: int = Field(FORMAT, ge=1, le=FORMAT, description="The version of this file's format.")
    data: str = Field("data", min_length=1, description="Brat's data directory, relative to the project.")
    brat: str | None = Field(None, description="A Brat checkout to run instead of the installed one.")
    url: str | None = Field(None, description="The address that people type, such as `https://example.org/ner`.")
    proxy: IPvAnyAddress | None = Field(None, description="The reverse proxy's IP address, if on another machine.")
    collections: dict[str, CollectionSettings] = Field({}, description="One table for each collection.")

    @field_validator("url")
    @classmethod
    def _check_url(cls, url: str) -> str:
        if not re.fullmatch(r"https?://([\w.-]+|\[[0-9a-f:]+\])(:\d+)?(/[\w.~-]+)*/?", url, re.ASCII | re.IGNORECASE):
            raise ValueError(Message("it must look like https://example.org/ner, in ASCII"))
        return url


def parse_settings(content: bytes, path: Path) -> Settings:
    try:
        table = tomllib.loads(_decode(content, path))
    except tomllib.TOMLDecodeError as error:
        raise UserError("%(file)s is not valid TOML: %(cause)s. Mend that line.", file=path, cause=str(error)) from None
    if isinstance(version := table.get("format"), int) and version > FORMAT:
        raise UserError(
            "%(file)s has format %(version)d, which is for a newer brat-assist. Upgrade it.", file=path, version=version
        )
    try:
        return Settings.model_validate(table)
    except ValidationError as error:
        raise _explain(error, path) from None


def read_task(path: Path, name: str, settings: CollectionSettings) -> Task:
    """The task of a collection, with its settings checked."""
    try:
        return task_class(settings.task).model_validate(settings.model_extra)
    except ValidationError as error:
        raise _explain(error, path, "collections", name) from None


def create_settings(path: Path, data: str) -> None:
    import tomlkit

    document = tomlkit.parse(_NEW_FILE)
    document["data"] = data
    write_atomically(path, tomlkit.dumps(document).encode())


def collection_table(path: Path, name: str) -> dict[str, Any]:
    """The keys that the file gives for a collection, without defaults."""
    table: dict[str, Any] = tomllib.loads(_decode(path.read_bytes(), path))["collections"][name]
    return table


def change_collection(path: Path, name: str, values: dict[str, Any]) -> None:
    """Set keys of a collection's table, which is created if need be. None removes a key."""
    import tomlkit

    with _editing_collections(path) as tables:
        if name not in tables:
            tables[name] = tomlkit.table()
        for key, value in values.items():
            if value is None:
                tables[name].pop(key, None)
            else:
                tables[name][key] = value


def rename_collection(path: Path, old: str, new: str | None) -> None:
    """Rename a collection's table, also in `start_from`. None removes it."""
    import tomlkit
    from tomlkit.items import Table

    with _editing_collections(path) as tables:
        table = tables.pop(old)
        if new is not None:
            tables[new] = tomlkit.table()
            # The old table would keep its heading, so its items are copied, with their comments.
            for key, item in table.value.body if isinstance(table, Table) else table.items():
                tables[new].append(key, item)
            for name in [name for name in tables if tables[name].get("start_from") == old]:
                tables[name]["start_from"] = new


@contextmanager
def _editing_collections(path: Path) -> Iterator[Any]:
    import tomlkit

    document: Any = tomlkit.parse(_decode(path.read_bytes(), path))
    if "collections" not in document:
        document["collections"] = tomlkit.table(is_super_table=True)
    yield document["collections"]
    content = tomlkit.dumps(document).encode()
    parse_settings(content, path)
    write_atomically(path, content)


def _decode(content: bytes, path: Path) -> str:
    return decode(content, str(path), "utf-8-sig")


def _explain(error: ValidationError, path: Path, *table: str) -> UserError:
    first = error.errors()[0]
    key = ".".join(map(str, (*table, *first["loc"])))
    cause: str | Message = first["msg"][0].lower() + first["msg"][1:]
    match first["type"], getattr(first.get("ctx", {}).get("error"), "args", ()):
        case "extra_forbidden", _:
            cause = Message("there is no such setting")
        case "missing", _:
            cause = Message("this setting is required")
        case "value_error", [Message() as raised_by_validator]:
            cause = raised_by_validator
    return UserError("%(file)s, `%(key)s`: %(cause)s. Mend or remove that line.", file=path, key=key, cause=cause)
