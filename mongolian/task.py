"""The `mongolian` task: news in traditional script, Cyrillic or the paper's Latin spelling."""

from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar, Literal

from pydantic import Field

from mongolian.features.clusters import FILE, Clusters
from mongolian.orthography import menksoft
from mongolian.orthography.scripts import to_native_script
from mongolian.orthography.shapes import VERSION
from mongolian.orthography.suffixes import stem_end, text_key, tokenise
from ner.documents import Document
from ner.evaluation.ablation import AblationStudy
from ner.messages import Message
from ner.runtime.conversion import MENKSOFT, Conversion
from ner.spans import Bounds, Span, stripped
from ner.suggester import Setup, Suggester
from ner.task import ClusterBuilder, Flaw, Task
from ner.text import CrfTask
from ner.types import Types

Suffixes = Literal["none", "RE", "FE", "SE"]
Family = Literal[
    "CXT",
    "ORT",
    "SYN",
    "GAZ",
    "TRS",
    "TIT",
    "POS",
    "W2V",
    "LDA",
    "affixes",
    "shape",
    "phrases",
    "habits",
    "seen",
    "guess",
]
# How far around a span to look for letters that tell its spelling.
_CONTEXT = 200


class MongolianTask(CrfTask):
    """The CRF of Wang, Bao and Gao (2016), with further features."""

    title = Message("Mongolian")
    key_version: ClassVar[str] = VERSION
    reads_lists: ClassVar[bool] = True

    threshold: float = Field(0.3, ge=0, le=1, description=Task.model_fields["threshold"].description)
    suffixes: Suffixes = Field(
        "SE",
        description="What becomes of suffixes in traditional script: SE makes each a token, FE a feature of its stem, "
        "RE removes them, and none leaves them on the word.",
    )
    without: tuple[Family, ...] = Field((), description='Feature families to switch off, such as ["POS", "LDA"].')

    def tokens(self, text: str) -> list[Bounds]:
        return tokenise(text)

    def trim(self, text: str, span: Span) -> Span:
        """The span without trailing suffixes: `[iran]-v`. Cyrillic endings are part of the word, and stay."""
        start, end, kind = stripped(text, span)
        if "\u0400" <= text[end - 1 : end] <= "\u04ff":
            return Span(start, end, kind)
        around = max(start - _CONTEXT, 0)
        first = max(text.rfind("\n", around, start) + 1, around)
        line = text[first:end] + text[end : end + _CONTEXT].partition("\n")[0]
        native = to_native_script(line)[start - first :]
        return Span(start, start + stem_end(native[: end - start], native[end - start :]), kind)

    def name_key(self, text: str) -> str:
        """Traditional script by its shape, however its suffixes are joined. Cyrillic keeps no capitals."""
        return text_key(text)

    def flaws(self, name: str, text: str) -> list[Flaw]:
        found = MENKSOFT.search(text)
        return [Flaw(found.start(), menksoft.CONVERTIBLE)] if found else []

    def convert(self, text: str) -> Conversion | None:
        return menksoft.convert(text)

    def list_contents(self, path: Path, folder: Path, types: Types) -> dict[str, int]:
        from mongolian.lexicons.lexicon import read_lists
        from ner.word_lists import list_files

        if path == folder / FILE or path not in list_files(folder):
            return {}
        # Reversed, so that the copy in the paper's spelling is not the one that is counted.
        return {each.kind: len(each.entries) for each in reversed(read_lists([path], folder, types))}

    def crf(self, setup: Setup) -> Suggester:
        from mongolian.language import Mongolian
        from mongolian.suggester import MongolianSuggester, load_lexicon

        language = Mongolian(
            load_lexicon(setup.lists, setup.types), Clusters.load(setup.lists), self.suffixes, self.without
        )
        return MongolianSuggester(self, language, setup)

    def cluster_builder(self) -> ClusterBuilder:
        from mongolian.features.clustering import build_and_save

        return build_and_save

    def ablation_study(self, setup: Setup, documents: Sequence[Document], folds: int) -> AblationStudy:
        from mongolian.ablation import Ablation

        return Ablation(self, setup, documents, folds)
