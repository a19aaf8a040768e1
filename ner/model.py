"""What a suggester has learnt, as arrays and JSON in one checked file. Nothing is pickled."""

import hashlib
import io
import json
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, BinaryIO
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from ner.errors import UserError

FORMAT = 1
_MAGIC = b"brat-assist-model"


@dataclass(frozen=True)
class Model:
    """`data` is anything JSON holds; `arrays` are numeric."""

    data: dict[str, Any]
    arrays: dict[str, NDArray[Any]] = field(default_factory=dict)

    @classmethod
    def blank(cls) -> "Model":
        """What takes a model's place when all that it learnt from has been reopened or removed."""
        return cls({"blank": True})

    @property
    def is_blank(self) -> bool:
        return "blank" in self.data

    def to_bytes(self) -> bytes:
        """A line with the format version and the SHA-256 of the rest, then an `.npz` archive."""
        archive = io.BytesIO()
        members: dict[str, Any] = {f"array.{name}": array for name, array in self.arrays.items()}
        np.savez(archive, json=np.frombuffer(json.dumps(self.data).encode(), np.uint8), **members)
        header = b"%s %d %s\n" % (_MAGIC, FORMAT, hashlib.sha256(archive.getbuffer()).hexdigest().encode())
        # The archive is moved up to make room, since a second copy of it would set the trainer's peak memory.
        archive.write(header)
        with archive.getbuffer() as content:
            content[len(header) :] = content[: -len(header)]
            content[: len(header)] = header
        return archive.getvalue()

    @classmethod
    def without_arrays(cls, path: Path) -> "Model | None":
        """The `data` of a model's file, which is quick to read. None if even that is damaged or missing."""
        with suppress(OSError, ValueError, KeyError, EOFError, BadZipFile), path.open("rb") as file:
            file.readline()
            with np.load(file, allow_pickle=False) as archive:
                return cls(json.loads(archive["json"].tobytes()))
        return None

    @classmethod
    def from_bytes(cls, content: bytes, label: str) -> "Model":
        return cls.read(io.BytesIO(content), label)

    @classmethod
    def read(cls, file: BinaryIO, label: str) -> "Model":
        """Read a model back. `label` names its file in errors."""
        fields, checksum, start = file.readline().split(), hashlib.sha256(), file.tell()
        while block := file.read(1 << 20):
            checksum.update(block)
        file.seek(start)
        if fields[:1] == [_MAGIC] and fields[2:] and fields[1] != b"%d" % FORMAT:
            raise UserError(
                "The model %(file)s was written by a newer brat-assist. Upgrade, or train again.", file=label
            )
        if fields[:1] != [_MAGIC] or fields[2:] != [checksum.hexdigest().encode()]:
            raise UserError("The model %(file)s is damaged. Train again to replace it.", file=label)
        with np.load(file, allow_pickle=False) as archive:
            arrays = {name.removeprefix("array."): archive[name] for name in archive.files if name != "json"}
            return cls(json.loads(archive["json"].tobytes()), arrays)
