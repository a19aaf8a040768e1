"""A task says how a collection's documents are cut up, and which suggester works on them."""

from abc import ABC, abstractmethod
from collections.abc import Container, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, NamedTuple, Protocol
from unicodedata import normalize

from pydantic import BaseModel, ConfigDict, Field

from ner.documents import Document
from ner.evaluation.ablation import AblationStudy
from ner.messages import Message
from ner.parallel import PairingEditor, UntypedName, Verse
from ner.runtime.conversion import MENKSOFT_WORD, NOT_CONVERTED, Conversion
from ner.spans import Bounds, Segment, Span, stripped
from ner.suggester import Progress, Setup, Suggester
from ner.types import Types

if TYPE_CHECKING:
    from ner.formats.reading import ParallelReader


class Flaw(NamedTuple):
    """Something wrong with a text, where it starts, and a sentence about it for the lead."""

    offset: int
    message: Message


class ClusterReport(NamedTuple):
    """The file that word clusters were saved in, the names of its clusterings, and how many tokens they come from."""

    path: Path
    clusterings: list[str]
    tokens: int


class ClusterBuilder(Protocol):
    """Builds word clusters from a collection's texts and from files of raw text, and saves them in its lists folder."""

    def __call__(
        self,
        texts: Iterable[str],
        raw_text: Sequence[Path],
        folder: Path,
        *,
        w2v: Sequence[int],
        lda: Sequence[int],
        all_sizes: bool,
        progress: Progress,
    ) -> ClusterReport: ...


class Task(BaseModel, ABC):
    """A task's fields are the settings of a collection that has it.

    Modules that define a task import nothing heavy until `suggester` is called, because `status` loads them.
    """

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    #: What a collection with this task holds, for a lead who chooses one.
    title: ClassVar[Message]
    #: Whether its text has a source side beside the target side.
    is_parallel: ClassVar[bool] = False
    #: Changes with the keys by which its models know words. A model that was stored with another is relearnt.
    key_version: ClassVar[str] = ""
    #: Whether its suggester uses the collection's word lists.
    reads_lists: ClassVar[bool] = False

    threshold: float = Field(default=0.5, ge=0, le=1, description="The least confidence at which a name is suggested.")

    @abstractmethod
    def segments(self, name: str, text: str) -> list[Segment]:
        """The segments of a document in text order, without white space or a byte-order mark at their ends."""

    @abstractmethod
    def tokens(self, text: str) -> list[Bounds]:
        """The tokens of one segment, as exports write them."""

    @abstractmethod
    def suggester(self, setup: Setup) -> Suggester:
        """A suggester with no documents and no model."""

    def trim(self, text: str, span: Span) -> Span:
        """The part of an annotator's span that is the name. It may be empty."""
        return stripped(text, span)

    def name_key(self, text: str) -> str:
        """What all spellings of a name have in common. It is for comparing, and has neither its offsets nor its look.

        Words are keyed one by one, so the key of a text contains the key of each run of its words.
        """
        return " ".join(normalize("NFC", text).split())

    def flaws(self, name: str, text: str) -> list[Flaw]:
        """What keeps parts of a document from getting good suggestions."""
        found = MENKSOFT_WORD.search(text)
        return [Flaw(found.start(), NOT_CONVERTED)] if found else []

    def convert(self, text: str) -> Conversion | None:
        """The text in Unicode, if it is in a font's own encoding that the task can read."""
        return None

    def to_unicode(self, text: str) -> str:
        return conversion.text if (conversion := self.convert(text)) else text

    def document_group(self, name: str) -> str:
        """What the documents that belong together, such as the two files of a pair, have in common."""
        return name

    def source_document(self, name: str) -> str | None:
        """The other document that would hold this one's source side. It may not exist."""
        return None

    def verses(self, documents: Iterable[Document]) -> list[Verse]:
        """Every verse of parallel text with its two sides. Nothing else may pair segments."""
        return []

    def pairing_flaws(self, documents: Iterable[Document]) -> Iterable[tuple[str, Flaw]]:
        """The flaws that only neighbouring verses or the other file of a pair show, each with its document."""
        return []

    def untyped_names(self, documents: Iterable[Document], setup: Setup) -> list[UntypedName]:
        """The source's names that nobody has marked, rejected or given a type, those that most need one first."""
        return []

    def conventional_cuts(self, documents: Iterable[Document]) -> Container[tuple[str, int]]:
        """The document and offset of each span that starts inside a word because the team leaves its prefix out."""
        return ()

    def toggle_prefix(self, text: str, span: Span) -> Span | None:
        """The span without its first word's likely prefix, or with it again. None if the word shows no prefix."""
        return None

    def parallel_reader(self) -> "ParallelReader | None":
        """What turns imported files into documents with two sides, if the task is parallel."""
        return None

    def pairing_editor(self) -> PairingEditor | None:
        """What mends the pairing of its verses, if the task is parallel."""
        return None

    def list_contents(self, path: Path, folder: Path, types: Types) -> dict[str, int]:
        """How many entries of each kind a file in the folder of word lists has. Raises if it cannot be read."""
        return {}

    def cluster_builder(self) -> ClusterBuilder | None:
        """What builds its word clusters, if its features use any."""
        return None

    def ablation_study(self, setup: Setup, documents: Sequence[Document], folds: int) -> AblationStudy | None:
        """Its ablation study on these documents, if it has one."""
        return None

    def document(
        self,
        name: str,
        text: str,
        spans: Iterable[Span] = (),
        rejected: Iterable[Bounds] = (),
        *,
        done: bool = False,
        segments: Iterable[Segment] | None = None,
    ) -> Document:
        """Trim a text's spans, and cut it into segments unless they are given."""
        segments = self.segments(name, text) if segments is None else segments
        names = sorted({trimmed for span in spans if (trimmed := self.trim(text, span)).start < trimmed.end})
        refused = {self.trim(text, Span(*bounds, "")).bounds for bounds in rejected} - {span.bounds for span in names}
        return Document(name, text, tuple(segments), tuple(names), frozenset(refused), done)
