"""The `projection` task: parallel text whose source side is annotated first."""

from collections import Counter
from collections.abc import Container, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from pydantic import Field

from ner.documents import Document
from ner.messages import Message
from ner.parallel import UntypedName, Verse
from ner.spans import Bounds, Segment, Span
from ner.suggester import Setup, Suggester
from ner.task import Flaw, Task
from ner.tokens import tokenise
from ner.types import Types
from projector.corpus import layouts, pairing, prefixes

if TYPE_CHECKING:
    from ner.formats.reading import ParallelReader
    from ner.parallel import PairingEditor


class ProjectionTask(Task):
    """Names marked in the source are projected onto its translation."""

    title = Message("Parallel text")
    is_parallel = True
    reads_lists = True

    threshold: float = Field(0.35, ge=0, le=1, description=Task.model_fields["threshold"].description)
    source_language: str = Field(
        "en",
        pattern=r"^[A-Za-z]{2,3}([-_][A-Za-z0-9]{2,8})?$",
        description="In paired files, the code of the annotated language: `en` for acts1.en.txt.",
    )
    method: Literal["ranker", "network"] = Field(
        "ranker", description="`ranker` is the default projector; `network` is the paper's, and needs torch."
    )
    source_tagger: str | None = Field(
        None, description="A pretrained tagger for the source side: a Hugging Face name, or a folder's full path."
    )

    def segments(self, name: str, text: str) -> list[Segment]:
        return layouts.segments(name, text, self.source_language)

    def tokens(self, text: str) -> list[Bounds]:
        return tokenise(text)

    def flaws(self, name: str, text: str) -> list[Flaw]:
        message = Message(
            "This verse is too long to project onto: it has over %(most)s words. Split it.", most=layouts.LONGEST_VERSE
        )
        long = [
            Flaw(start, message)
            for start, end, *_ in self.segments(name, text)
            if end - start > layouts.LONGEST_VERSE and len(tokenise(text[start:end])) > layouts.LONGEST_VERSE
        ]
        found = [*super().flaws(name, text), *layouts.flaws(name, text, self.source_language), *long]
        return sorted(found, key=lambda flaw: flaw.offset)

    def document_group(self, name: str) -> str:
        return pairing.document_group(name)

    def source_document(self, name: str) -> str | None:
        stem, language = layouts.stem_and_language(name)
        return None if language in ("", self.source_language.lower()) else f"{stem}.{self.source_language}"

    def verses(self, documents: Iterable[Document]) -> list[Verse]:
        return pairing.verses(documents)

    def pairing_flaws(self, documents: Iterable[Document]) -> Iterable[tuple[str, Flaw]]:
        from projector.corpus.pairing_flaws import pairing_flaws

        return pairing_flaws(documents)

    def untyped_names(self, documents: Iterable[Document], setup: Setup) -> list[UntypedName]:
        from projector.names.untyped_names import untyped_names

        return untyped_names(documents, setup)

    def list_contents(self, path: Path, folder: Path, types: Types) -> dict[str, int]:
        from ner.word_lists import list_files
        from projector.names.lists import own_names

        return Counter(kind for _, kind in own_names(path, folder, types)) if path in list_files(folder) else {}

    def conventional_cuts(self, documents: Iterable[Document]) -> Container[tuple[str, int]]:
        from projector.conventions import conventional_cuts

        return conventional_cuts(documents)

    def toggle_prefix(self, text: str, span: Span) -> Span | None:
        return prefixes.toggle_prefix(text, span)

    def parallel_reader(self) -> "ParallelReader":
        from projector.formats.parallel import ParallelTextReader

        return ParallelTextReader()

    def pairing_editor(self) -> "PairingEditor":
        from projector.versification.editor import ChapterEditor

        return ChapterEditor()

    def suggester(self, setup: Setup) -> Suggester:
        if self.method == "network":
            from projector.paper.suggester import NetworkSuggester

            return NetworkSuggester(self, setup)
        from projector.suggester import ProjectionSuggester

        return ProjectionSuggester(self, setup, self.source_tagger)
