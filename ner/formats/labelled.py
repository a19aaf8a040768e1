"""What every format is read into and written from."""

from collections.abc import Sequence
from typing import NamedTuple

from ner.spans import Span


class Labelled(NamedTuple):
    """A sentence or one side of a verse, with spans counted from its own start."""

    text: str
    spans: Sequence[Span] = ()
    document: str = ""
    reference: str = ""
    #: Whether nobody has vouched that the spans are right and complete.
    silver: bool = False


class Pair(NamedTuple):
    """A verse on both sides."""

    source: Labelled
    target: Labelled
