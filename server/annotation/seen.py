"""What a page showed when somebody made a change, and refusing the change if the document has moved on since."""

import zlib
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from brat_plugin.standoff.annotations import SUGGESTED, Annotations
from brat_plugin.standoff.documents import MAX_SIZE
from ner.errors import UserError
from ner.messages import Message
from ner.spans import Bounds, Span
from server.documents.state import DocumentState

Offset = Annotated[int, Field(ge=0, le=MAX_SIZE)]
Status = Literal["pending", "unsure", "settled"]
STEP_ID = "^[0-9a-f]{16}$"


class Disagreement(UserError):
    """A colleague has decided otherwise on these words, unseen. Whoever comes later chooses which decision stands."""

    def __init__(self, message: Message, document: str, bounds: Bounds) -> None:
        super().__init__(message)
        self.document, self.bounds = document, bounds


class Seen(BaseModel):
    """A span as the page showed it. One that the page has only just added has no ID yet."""

    id: str | None = None
    start: Offset
    end: Offset
    type: str
    words: str = Field(min_length=1)
    status: Status | None = None
    #: Only from Brat's dialog, which writes them back: its note, and its attributes as `Name` or `Name value`.
    details: list[str] | None = None
    #: Only in a `spread`, which reaches other documents.
    document: str | None = None
    #: Only in a `spread`, which marks the other spans: this one is no name.
    rejected: bool = False

    @property
    def span(self) -> Span:
        return Span(self.start, self.end, self.type)


def text_checksum(text: str) -> int:
    """CRC-32, which a page can work out for itself: browsers provide their own hashes only over HTTPS."""
    return zlib.crc32(text.encode())


def status_of(annotations: Annotations, identifier: str) -> Status:
    return (
        "unsure" if identifier in annotations.unsure else "pending" if identifier in annotations.pending else "settled"
    )


def check_text(text: str, checksum: int | None) -> None:
    """Refuse a change from a page that shows another text."""
    if checksum not in (None, text_checksum(text)):
        raise UserError("The text has changed since it was shown, so nothing was saved. Read it again first.")


def check_unchanged(state: DocumentState, identifier: str | None, seen: Seen) -> None:
    """Refuse a change to an entity that somebody has removed, corrected or decided on since it was shown."""
    annotations = state.annotations
    if identifier is None or (line := annotations.entities.get(identifier)) is None:
        raise Disagreement(
            Message("Somebody else has removed “%(words)s” meanwhile.", words=seen.words), state.name, seen.span.bounds
        )
    if line.span != seen.span:
        raise Disagreement(
            Message("Somebody else has corrected “%(words)s” meanwhile.", words=seen.words),
            state.name,
            seen.span.bounds,
        )
    status = status_of(annotations, identifier)
    # A source span is accepted along with its translation, which may be this annotator's own last step.
    decided = seen.status not in (None, status) and status != "pending" and state.side(line) == "target"
    if decided or (
        seen.details is not None and _normalise(seen.details) != _normalise(_details(annotations, identifier))
    ):
        raise Disagreement(
            Message("Somebody else has changed “%(words)s” meanwhile.", words=seen.words), state.name, seen.span.bounds
        )


def _details(annotations: Annotations, identifier: str) -> list[str]:
    attributes = (line for line in annotations.lines if line.id[:1] in ("A", "M") and identifier in line.targets)
    found = [" ".join([line.type, *line.content.split()[3:]]) for line in attributes if line.type != SUGGESTED]
    return [*found, note.tail] if (note := annotations.note(identifier)) else found


def _normalise(details: list[str]) -> set[str]:
    return {" ".join(detail.split()) for detail in details} - {""}
