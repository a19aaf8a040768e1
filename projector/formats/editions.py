"""The files of one side as an edition: a download, or a Paratext project, also holds files that are not scripture."""

import re
from collections.abc import Sequence

from ner.errors import UserError
from ner.formats.format import Format
from ner.formats.reading import InputFile, TypedFile
from ner.messages import Message, first_few
from projector.formats import EBIBLE, TABLE, USFM, USX, VerseFormat, verse_tables
from projector.formats.references import VerseText
from projector.versification.matching import Edition

#: Where Paratext and PTXprint keep copies of a project's books.
_COPIES = re.compile(r"(?:^|/)(?:PrintDraft|ptxprint|gather)/", re.IGNORECASE)
_FILES_LISTED = 10


def has_references(files: Sequence[TypedFile]) -> bool:
    return any(isinstance(format, VerseFormat) for _, format in files)


def read_edition(files: Sequence[TypedFile], notes: list[Message]) -> Edition:
    """The verses of these files. A note names those that hold none, or that are copies."""
    scripture = [(file, format) for file, format in files if _is_scripture(file, format)]
    scripture = scripture or [(file, format) for file, format in files if format is TABLE]
    if not scripture:
        raise UserError(
            "%(file)s has no verse references, and other files of this import have. "
            "Start each line with one and a tab, as in `MAT 2:1`.",
            file=files[0][0].label,
        )
    verses: list[VerseText] = []
    for file, format in scripture:
        assert isinstance(format, VerseFormat)
        verses += format.read_verses(file)
    used = {verse.file for verse in verses}
    if strays := [file.label for file, _ in files if file.label not in used]:
        notes.append(Message("Passed over, as they add no verses: %(files)s.", files=first_few(strays, _FILES_LISTED)))
    return Edition(verses, _own_versification(scripture[0][0]))


def _is_scripture(file: InputFile, format: Format) -> bool:
    if _COPIES.search(str(file.path)):
        return False
    return format in (USFM, USX, EBIBLE) or (format is TABLE and verse_tables.has_references(file))


def _own_versification(book: InputFile) -> tuple[str, str] | None:
    """Of several files, `custom.vrs` is the one that Paratext keeps for the project itself."""
    files = [file for file in book.companions if file.suffix == ".vrs"]
    own = max(files, key=lambda file: (file.path.stem.lower() == "custom", -len(file.path.parts)), default=None)
    return (own.text(), own.label) if own else None
