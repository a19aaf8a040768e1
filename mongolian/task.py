"""The `mongolian` task: news in traditional script, Cyrillic or the paper's Latin spelling."""

import re
from typing import Literal

from pydantic import Field

from mongolian.scripts import MENKSOFT, native
from mongolian.suffixes import stem_end, tokenise
from ner.spans import Bounds, Segment, Span, stripped
from ner.suggester import Setup, Suggester
from ner.task import Flaw, Task

Suffixes = Literal["none", "RE", "FE", "SE"]
MENKSOFT_ADVICE = (
    "is in Menksoft's private-use encoding, not Unicode Mongolian, so no names can be found in it. "
    "Convert it to Unicode with a Menksoft converter."
)
# How far around a span to look for letters that tell its spelling.
_CONTEXT = 200


class MongolianTask(Task):
    """The CRF of Wang, Bao and Gao (2016), with further features."""

    suffixes: Suffixes = Field(
        "SE",
        description="What becomes of suffixes in traditional script: SE makes each a token, FE a feature of its stem, "
        "RE removes them, and none leaves them on the word.",
    )

    def segments(self, name: str, text: str) -> list[Segment]:
        return [Segment(*match.span()) for match in re.finditer(r"[^\s\ufeff](?:[^\r\n]*[^\s])?", text)]

    def tokens(self, text: str) -> list[Bounds]:
        return tokenise(text)

    def trim(self, text: str, span: Span) -> Span:
        """The span without trailing suffixes: `[iran]-v`. Cyrillic endings are part of the word, and stay."""
        start, end, kind = stripped(text, span)
        around = max(start - _CONTEXT, 0)
        first = max(text.rfind("\n", around, start) + 1, around)
        line = text[first:end] + text[end : end + _CONTEXT].partition("\n")[0]
        return Span(start, start + stem_end(native(line)[start - first : end - first]), kind)

    def flaws(self, name: str, text: str) -> list[Flaw]:
        found = MENKSOFT.search(text)
        return [Flaw(found.start(), f"This text {MENKSOFT_ADVICE}")] if found else []

    def suggester(self, setup: Setup) -> Suggester:
        raise NotImplementedError
