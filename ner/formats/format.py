"""What the registry knows of a file format. Its functions are named as `module:function`, and loaded on first use."""

from dataclasses import dataclass
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Literal

from ner.messages import Message

if TYPE_CHECKING:
    from ner.formats.reading import Contents, InputFile


@dataclass(frozen=True)
class Format:
    #: As `--format` takes it.
    name: str
    title: Message | str
    #: A file with one of these is in this format. Exports get the first.
    suffixes: tuple[str, ...] = ()
    #: A file with one of these is imported from a folder too, but its content tells its format.
    other_suffixes: tuple[str, ...] = ()
    #: `(InputFile) -> bool`: whether a file whose suffix does not tell is in this format.
    recogniser: str = ""
    #: Whether the recogniser judges by the look of the lines. Those that find a signature are asked first.
    heuristic: bool = False
    #: Whether its files have the suffix of a wider format, so that the recogniser is asked before the suffix is.
    shares_suffix: bool = False
    #: Whether it is looked for only in a collection with one language.
    one_language: bool = False
    #: `(InputFile) -> Contents`
    reader: str = ""
    #: What an export is made of: segments of one side (`Labelled`), verses (`Pair`), or documents, in a folder.
    exports: Literal["segments", "pairs", "documents"] | None = None
    #: `(segments or pairs, WriteContext) -> bytes`: one file.
    writer: str = ""
    #: What the export is for, to a lead who chooses one.
    description: Message | str = ""
    #: The export options that apply.
    options: tuple[Literal["split", "tokens", "scheme", "side"], ...] = ()
    #: False for a summary, which is not expected to hold every annotation.
    is_corpus: bool = True
    #: Whether an export gives an imported record back in one piece, with its fields.
    holds_records: bool = False

    @property
    def export_suffix(self) -> str:
        return self.suffixes[0] if self.writer else ""

    @property
    def always_has_tags(self) -> bool:
        return "scheme" in self.options and "tokens" not in self.options

    @property
    def needs_parallel_text(self) -> bool:
        return self.exports == "pairs"

    def recognises(self, file: "InputFile") -> bool:
        return bool(self.recogniser and resolve_name(self.recogniser)(file))

    def read(self, file: "InputFile") -> "Contents":
        contents: Contents = resolve_name(self.reader)(file)
        return contents.numbered(file)
