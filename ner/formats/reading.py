"""What readers are given, and what they return."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import NamedTuple, Protocol

from ner.errors import UserError
from ner.formats.format import Format
from ner.formats.labelled import Labelled, Pair
from ner.messages import Message
from ner.runtime.files import decode

#: In one file.
MAX_LINES, MAX_SENTENCES = 2_000_000, 500_000

_ENCODING_ADVICE = Message(
    "Save it as UTF-8.",
    terminal="Or import it apart from other encodings, with `--encoding cp1251` or the like.",
    page=Message("Or upload it apart from other encodings, and give its encoding under Options."),
)


class InputFile(NamedTuple):
    """A file to import, unpacked."""

    #: Its path inside the folder or archive that was named, without `.gz`.
    path: PurePosixPath
    #: What messages call it.
    label: str
    content: bytes
    #: The one that the user gave, if any.
    encoding: str | None = None
    #: The one that the bundle of a web page declares, if any.
    bundle_encoding: str = ""
    #: Whether its suffix is a format's, and so no part of a document's name.
    has_known_suffix: bool = True

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    @property
    def name(self) -> str:
        """The name of a document that is made from it."""
        return str(self.path.with_suffix("") if self.has_known_suffix else self.path)

    def exact_text(self) -> str:
        """With its line ends and any byte-order mark."""
        encoding = self.encoding or "utf-8"
        try:
            text = decode(self.content, self.label, encoding, _ENCODING_ADVICE)
            if self.encoding:
                text.encode()  # UTF-7 can spell half of a character.
        except (LookupError, ValueError):
            raise UserError(
                "%(file)s cannot be read in the encoding `%(encoding)s`. %(advice)s",
                file=self.label,
                encoding=encoding,
                advice=_ENCODING_ADVICE,
            ) from None
        if "\0" in text:
            raise UserError(
                "%(file)s is not %(encoding)s text. %(advice)s",
                file=self.label,
                encoding=encoding.upper(),
                advice=_ENCODING_ADVICE,
            )
        if any(end in text and text.count(end) > MAX_LINES for end in "\n\r"):
            raise UserError(
                "%(file)s has more than %(most)s lines. Split it, and import the parts.",
                file=self.label,
                most=MAX_LINES,
            )
        return text

    def text(self) -> str:
        return self.exact_text().lstrip("\ufeff")


@dataclass
class Contents:
    """What a reader found in one file."""

    #: In the file's order. A `Pair` has both sides of a verse.
    segments: Sequence[Labelled | Pair] = ()
    notes: list[Message] = field(default_factory=list)
    #: How many of each kind of thing could not be kept.
    left_out: Counter[Message] = field(default_factory=Counter)

    def targets(self) -> list[Labelled]:
        """The segments in one language: of a pair, the translation."""
        return [each.target if isinstance(each, Pair) else each for each in self.segments]


class DocumentSink(Protocol):
    """Collects the documents of one import, and what the lead should hear about them."""

    notes: list[Message]
    left_out: Counter[Message]

    def read(self, file: InputFile, format: Format) -> Contents:
        """Read a file, and keep its reader's notes."""

    def add(self, document: Labelled, label: str, *, fixed_name: bool = False) -> None:
        """Add a document from the file that `label` names. A `fixed_name` identifies it, as a chapter's does."""


#: A file with its format.
TypedFile = tuple[InputFile, Format]


class ParallelReader(Protocol):
    """Turns files into documents with two sides, laid out as its task expects them."""

    def read_file(self, sink: DocumentSink, file: InputFile, format: Format) -> None:
        """Read a file that holds both sides."""

    def read_columns(self, sink: DocumentSink, file: InputFile, source: str, target: str) -> None:
        """Read a table in which the user named the column of one side or both, by heading or number."""

    def read_sides(self, sink: DocumentSink, sources: Sequence[TypedFile], targets: Sequence[TypedFile]) -> None:
        """Read the files of the source and those of the translation, and match them."""
