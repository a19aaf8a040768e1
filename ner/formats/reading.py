"""What readers are given, and what they return."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath
from typing import NamedTuple, Protocol

from ner.errors import UserError
from ner.formats import WORD_SUFFIXES
from ner.formats.format import Format
from ner.formats.labelled import Labelled, Pair
from ner.messages import Message
from ner.runtime import user_text

#: In one file.
MAX_LINES, MAX_SENTENCES = 2_000_000, 500_000


class Guess(NamedTuple):
    """Something that a reader had to decide, which the lead may correct."""

    key: str
    #: A short label, such as "Column of the tags".
    question: Message
    #: The correction, or else the reader's guess. It is empty if the reader could not tell.
    value: str
    #: Each possible value, and how it is shown. With none, the value is free text.
    choices: Mapping[str, Message | str]


class InputFile(NamedTuple):
    """A file to import, unpacked."""

    #: Its path inside the folder or archive that was named, without `.gz`.
    path: PurePosixPath
    #: What messages call it.
    label: str
    content: bytes
    #: The one that the user gave, if any.
    encoding: str | None = None
    #: The one that a web page or its bundle declares, if any.
    declared_encoding: str = ""
    #: Whether its suffix is a format's, and so no part of a document's name.
    has_known_suffix: bool = True
    #: The lead's corrections, by `Guess.key`.
    corrections: Mapping[str, str] = {}
    #: Where `guess` records what was decided, for whoever wants to show it.
    guesses: dict[str, Guess] | None = None
    #: The files beside it that describe a Bible translation, such as its versification.
    companions: Sequence["InputFile"] = ()
    #: Whether it is a sheet of a workbook, which `content` holds as tab-separated UTF-8.
    is_sheet: bool = False

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    @property
    def name(self) -> str:
        """The name of a document that is made from it."""
        return str(self.path.with_suffix("") if self.has_known_suffix else self.path)

    def guess(self, key: str, question: Message, guessed: str, choices: Mapping[str, Message | str] = {}) -> str:
        """Record a guess, and return the lead's correction of it if there is one."""
        value = self.corrections.get(key, guessed)
        is_valid = value == guessed or not choices or value in choices
        if self.guesses is not None:
            self.guesses[key] = Guess(key, question, value if is_valid else guessed, choices)
        if not is_valid:
            raise UserError(
                "%(file)s has no `%(value)s` for `%(key)s`. Choose from: %(choices)s.",
                file=self.label,
                value=value,
                key=key,
                choices=[*choices],
            )
        return value

    def used_encoding(self) -> str:
        """The encoding that its text is read in. A Word file or a sheet has none."""
        if self.suffix in WORD_SUFFIXES or self.is_sheet:
            return ""
        return self.encoding or user_text.detect_encoding(self.content, self.label, self.declared_encoding)

    def exact_text(self) -> str:
        """With its line ends and any byte-order mark."""
        if encoding := self.used_encoding():
            encoding = self.guess("encoding", Message("Encoding"), encoding)
        text = user_text.decode_as(self.content, self.label, encoding or "utf-8")
        if any(end in text and text.count(end) > MAX_LINES for end in "\n\r"):
            raise UserError(
                "%(file)s has more than %(most)s lines. Split it, and import the parts.",
                file=self.label,
                most=MAX_LINES,
            )
        return text

    def text(self) -> str:
        return self.exact_text().lstrip("\ufeff")


def encoding_notes(files: Iterable[InputFile]) -> list[Message]:
    """A note for each encoding but UTF-8 that was found in these files."""
    labels: dict[str, list[str]] = {}
    for file in files:
        if not file.encoding and (encoding := file.used_encoding()) not in ("", "utf-8"):
            labels.setdefault(encoding, []).append(file.label)
    return [user_text.encoding_note(*each) for each in labels.items()]


@dataclass
class Contents:
    """What a reader found in one file."""

    #: In the file's order. A `Pair` has both sides of a verse.
    segments: Sequence[Labelled | Pair] = ()
    notes: list[Message] = field(default_factory=list)
    #: How many of each kind of thing could not be kept.
    left_out: Counter[Message] = field(default_factory=Counter)
    #: The same segments as each of several annotators labelled them. `segments` then has no spans.
    annotation_sets: dict[str, Sequence[Labelled]] = field(default_factory=dict)

    def numbered(self, file: InputFile) -> "Contents":
        """With each record's place in the file. The first also carries the account of what was left out."""
        segments, left_out = list(self.segments), {what.id: count for what, count in (+self.left_out).items()}
        for index, segment in enumerate(segments):
            if isinstance(segment, Labelled) and segment.records:
                record = segment.records[0]._replace(file=str(file.path), number=index + 1, left_out=left_out)
                segments[index], left_out = segment._replace(records=[record]), {}
        return replace(self, segments=segments)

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
