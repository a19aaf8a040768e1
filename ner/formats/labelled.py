"""What every format is read into and written from."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from ner.formats.records import Record
from ner.spans import Bounds, Span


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
    #: The records of a corpus that this text is made of.
    records: Sequence[Record] = ()
    #: Of the spans that a model made, where the file gives them.
    confidences: Mapping[Span, float] = {}

    def as_record(self, fields: Mapping[str, object] = {}, tokens: Sequence[Bounds] = ()) -> "Labelled":
        """The same text as one record, which an export gives back whole."""
        return self._replace(records=[Record(0, len(self.text), fields, tokens, self.spans)])


class Pair(NamedTuple):
    """A verse on both sides."""

    source: Labelled
    target: Labelled


def concatenate(parts: Iterable[Labelled], separator: str) -> Labelled:
    """One text with all the spans. It is silver, or unlabelled, if any part is."""
    listed, spans, records, offset = list(parts), list[Span](), list[Record](), 0
    confidences: dict[Span, float] = {}
    for part in listed:
        spans += [span.shifted(offset) for span in part.spans]
        confidences |= {span.shifted(offset): value for span, value in part.confidences.items()}
        records += [record._replace(start=record.start + offset) for record in part.records]
        offset += len(part.text) + len(separator)
    silver, unlabelled = any(part.silver for part in listed), any(part.unlabelled for part in listed)
    text = separator.join(part.text for part in listed)
    return listed[0]._replace(
        text=text, spans=spans, silver=silver, unlabelled=unlabelled, records=records, confidences=confidences
    )


def lines_of(text: str) -> list[str]:
    """Cut at LF, CRLF or CR only, as an editor numbers them."""
    return text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
