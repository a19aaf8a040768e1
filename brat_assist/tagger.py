"""`load_tagger`. NumPy and the tasks are imported only when it is called."""

import os
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from server.tagger.file import TaggerFile


class TaggerError(ValueError):
    """A file that is no tagger, is damaged or needs a newer brat-assist; or text that the tagger cannot read."""


class Name(NamedTuple):
    """A name in a line: `line[start:end]`."""

    start: int
    end: int
    type: str
    #: The probability that it is right, from 0 to 1.
    confidence: float


class Tagger:
    """What `load_tagger` returns. Threads may share one, and take turns."""

    def __init__(self, file: "TaggerFile") -> None:
        self._file, self._suggester, self._lock = file, file.suggester(), threading.Lock()
        #: `text`, `mongolian` or `projection`.
        self.task: str = file.task_name
        #: The entity types that names may have.
        self.types: tuple[str, ...] = file.types.declared
        #: What the model is and how it scored, in Markdown.
        self.card: str = file.card

    def tag(self, lines: Iterable[str]) -> Iterator[list[Name]]:
        """For each line, its names in text order, as `brat-assist tag` gives them.

        Lines are read a batch at a time, so memory does not grow with their number. They may end in a line break.
        """
        if isinstance(lines, str | bytes):
            raise TypeError("`tag` takes a list or another iterable of lines. For one text, pass `[text]`.")
        return self._tag(lines)

    def save(self, file: str | os.PathLike[str]) -> None:
        """Write a copy of the tagger file."""
        Path(file).write_bytes(self._file.to_bytes())

    def __reduce__(self) -> "tuple[type[Tagger], tuple[TaggerFile]]":
        """So that `multiprocessing` can send it to a worker."""
        return Tagger, (self._file,)

    def _tag(self, lines: Iterable[str]) -> Iterator[list[Name]]:
        from ner.tagging import batches

        for batch in batches(line.rstrip("\r\n") for line in lines):
            with self._lock, _raising_tagger_errors():
                tagged = self._suggester.tag(batch)
            yield from ([Name(*each.span, round(each.confidence, 3)) for each in found] for found in tagged)


def load_tagger(file: str | os.PathLike[str]) -> Tagger:
    """Read a tagger file. Raises `TaggerError` if it is none, and `OSError` if it cannot be opened."""
    from server.tagger.file import TaggerFile

    with _raising_tagger_errors():
        return Tagger(TaggerFile.read(Path(file)))


@contextmanager
def _raising_tagger_errors() -> Iterator[None]:
    from ner.errors import UserError

    try:
        yield
    except UserError as error:
        raise TaggerError(str(error)) from error
