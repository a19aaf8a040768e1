"""The file formats of parallel text, and the matching of its two sides.

To add one, write its module and list it in `FORMATS`. This module must stay quick to import, as `--help` needs it.
"""

from dataclasses import dataclass
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from ner.formats.format import Format
from ner.messages import Message

if TYPE_CHECKING:
    from ner.formats.reading import Contents, InputFile
    from projector.formats.references import VerseText


@dataclass(frozen=True)
class VerseFormat(Format):
    """A format whose verses have references, by which the two sides are matched. Its reader returns a list of them."""

    #: `(InputFile, source column, target column) -> (source verses, target verses)`, if a file may hold both sides.
    sides_reader: str = ""

    def read(self, file: "InputFile") -> "Contents":
        """The verses as text in one language, with a document for each chapter."""
        from ner.formats.reading import Contents
        from projector.formats.chapters import join_ranges

        verses = [verse for verse in join_ranges(self.read_verses(file)) if not verse.is_title]
        return Contents([verse.content._replace(document=verse.reference.document_name) for verse in verses])

    def read_verses(self, file: "InputFile") -> list["VerseText"]:
        return list(resolve_name(self.reader)(file))

    def read_sides(
        self, file: "InputFile", source: str = "", target: str = ""
    ) -> tuple[list["VerseText"], list["VerseText"]]:
        sources, targets = resolve_name(self.sides_reader)(file, source, target)
        return sources, targets


USFM = VerseFormat(
    "usfm",
    "USFM",
    (".usfm", ".sfm", ".ptx"),
    recogniser="projector.formats.usfm:is_usfm",
    reader="projector.formats.usfm:read_file",
)
USX = VerseFormat(
    "usx", "USX", (".usx",), recogniser="projector.formats.usx:is_usx", reader="projector.formats.usx:read_file"
)
EBIBLE = VerseFormat(
    "ebible",
    Message("eBible, a verse on each line"),
    recogniser="projector.formats.ebible:is_ebible",
    reader="projector.formats.ebible:read_file",
)
TABLE = VerseFormat(
    "table",
    Message("Table of verses"),
    other_suffixes=(".csv", ".tsv", ".tab"),
    recogniser="projector.formats.verse_tables:is_table",
    heuristic=True,
    reader="projector.formats.verse_tables:read_file",
    sides_reader="projector.formats.verse_tables:read_sides",
)
PARALLEL = Format(
    "parallel",
    Message("Parallel text"),
    (".jsonl",),
    exports="pairs",
    writer="ner.formats.jsonl:write_pairs",
    description=Message("Both sides of each verse, with its reference"),
    options=("split",),
)
NAMES = Format(
    "names",
    Message("List of names"),
    (".csv",),
    exports="pairs",
    writer="projector.formats.name_translations:write_pairs",
    description=Message("Each name and its translations, for a spreadsheet"),
    is_corpus=False,
)

FORMATS = (USFM, USX, EBIBLE, TABLE, PARALLEL, NAMES)
