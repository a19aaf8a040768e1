"""The CRF with Mongolian's features, the lead's lists and clusters."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

from mongolian.features.clusters import FILE
from mongolian.lexicons.lexicon import Lexicon, read_lists
from mongolian.orthography.menksoft import convert
from ner.crf.suggester import CrfSuggester
from ner.spans import Suggestion
from ner.types import Types
from ner.word_lists import list_files

#: Nothing changes a lexicon, so the collections that have no lists share one.
_starter_lexicon = cache(Lexicon)


def load_lexicon(folder: Path | None, types: Types) -> Lexicon:
    """The starter lexicons with every list in the folder."""
    if folder and (paths := [path for path in list_files(folder) if path != folder / FILE]):
        return Lexicon(read_lists(paths, folder, types))
    return _starter_lexicon()


class MongolianSuggester(CrfSuggester):
    def tag(self, lines: Sequence[str]) -> list[list[Suggestion]]:
        """Text in Menksoft's encoding is read as Unicode. Offsets are those of the lines that were given."""
        conversions = [*map(convert, lines)]
        tagged = super().tag([new.text if new else line for line, new in zip(lines, conversions, strict=True)])
        return [
            [each._replace(span=conversion.old_span(each.span)) for each in found] if conversion else found
            for found, conversion in zip(tagged, conversions, strict=True)
        ]
