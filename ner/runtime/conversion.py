"""Text that was converted to Unicode from a font's own encoding, and where its spans go."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from ner.messages import Message
from ner.spans import Bounds, Span

#: Menksoft's encoding draws traditional Mongolian script with private-use characters.
MENKSOFT = re.compile("[\ue234-\ue34f]")

#: Other fonts put icons there, which seldom come three in a row.
MENKSOFT_WORD = re.compile(f"{MENKSOFT.pattern}{{3}}")
NOT_CONVERTED = Message(
    "This text has private-use characters, which look like Mongolian in Menksoft's encoding and show as boxes. "
    "A collection with the Mongolian task converts them to Unicode."
)


class Conversion(NamedTuple):
    text: str
    #: For each offset in the old text, its end included, the offset in the new one.
    offsets: Sequence[int]

    @classmethod
    def of(cls, pieces: Sequence[str]) -> "Conversion":
        """From what each character of the old text becomes."""
        return cls("".join(pieces), list(accumulate(map(len, pieces), initial=0)))

    def map_bounds(self, bounds: Bounds) -> Bounds:
        """A stretch whose glyphs have become part of the next letter gets that letter."""
        start, end = (self.offsets[min(offset, len(self.offsets) - 1)] for offset in bounds)
        return start, min(end + (start == end and bounds[0] < bounds[1]), len(self.text))

    def map_span(self, span: Span) -> Span:
        return Span(*self.map_bounds(span.bounds), span.type)

    def old_bounds(self, bounds: Bounds) -> Bounds:
        """Where a stretch of the new text stands in the old one."""
        return bisect_left(self.offsets, bounds[0]), bisect_left(self.offsets, bounds[1])

    def old_span(self, span: Span) -> Span:
        return Span(*self.old_bounds(span.bounds), span.type)
