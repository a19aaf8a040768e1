"""What every format is read into and written from."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ner.spans import Span


class Labelled(NamedTuple):
    """A sentence or one side of a verse, with spans counted from its own start."""

    text: str
    spans: Sequence[Span] = ()
    document: str = ""
    reference: str = ""
    #: Whether no annotator has confirmed that the spans are right and complete.
    silver: bool = False
    #: Whether it came with no labelling at all, which is not the same as holding no name.
    unlabelled: bool = False
    #: In an export, the same spans with the offsets that they have in their document.
    stored: Sequence[Span] = ()


class Pair(NamedTuple):
    """A verse on both sides."""

    source: Labelled
    target: Labelled


def concatenate(parts: Iterable[Labelled], separator: str) -> Labelled:
    """One text with all the spans. It is silver, or unlabelled, if any part is."""
    listed, spans, offset = list(parts), list[Span](), 0
    for part in listed:
        spans += [span.shifted(offset) for span in part.spans]
        offset += len(part.text) + len(separator)
    silver, unlabelled = any(part.silver for part in listed), any(part.unlabelled for part in listed)
    return listed[0]._replace(
        text=separator.join(part.text for part in listed), spans=spans, silver=silver, unlabelled=unlabelled
    )


def lines_of(text: str) -> list[str]:
    """Cut at LF, CRLF or CR only, as an editor numbers them."""
    return text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
