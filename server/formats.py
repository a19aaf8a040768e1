"""The registry of file formats, from which importing, exporting, the commands and the web forms take theirs.

It holds the `FORMATS` of `ner.formats`, and those of the `formats` sub-package of any package that defines a task.
"""

from collections.abc import Iterable
from importlib import import_module
from importlib.util import find_spec
from itertools import chain
from typing import TYPE_CHECKING

from ner.formats import BRAT, TEXT, WORKBOOK_SUFFIXES
from ner.formats.format import Format
from ner.messages import Message
from server.tasks import TASKS

if TYPE_CHECKING:
    from ner.formats.reading import InputFile

_MODULES = dict.fromkeys(f"{path.partition('.')[0]}.formats" for path in ("ner", *TASKS.values()))
_FORMATS: list[Format] = [each for name in _MODULES if find_spec(name) for each in import_module(name).FORMATS]

IMPORT_FORMATS = {each.name: each for each in _FORMATS if each.reader}
EXPORT_FORMATS = {each.name: each for each in _FORMATS if each.exports}
#: The files of a folder or an archive that are imported. A file that is named by itself may have any suffix.
IMPORT_SUFFIXES = {
    suffix for each in (*IMPORT_FORMATS.values(), BRAT) for suffix in each.suffixes + each.other_suffixes
} | {*WORKBOOK_SUFFIXES}


def detect_format(file: "InputFile", *, parallel: bool = False) -> Format:
    """The format that the file's suffix shows, or else its content. `parallel` says what the collection holds."""
    formats = [each for each in IMPORT_FORMATS.values() if not (parallel and each.one_language)]
    candidates = chain(
        (each for each in formats if each.shares_suffix and each.recognises(file)),
        (each for each in formats if file.suffix in each.suffixes and not each.shares_suffix),
        (each for each in sorted(formats, key=lambda each: each.heuristic) if each.recognises(file)),
    )
    return next(candidates, TEXT)


def left_out_notes(counts: Iterable[tuple[Message, int]]) -> list[Message]:
    """A note for each kind of thing that an import or an export could not keep."""
    return [Message("Left out %(what)s: %(count)s.", what=what, count=count) for what, count in counts]
