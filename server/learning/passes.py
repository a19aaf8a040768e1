"""The work of the one-shot commands that suggest and tag."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from ner.errors import UserError
from ner.spans import Suggestion
from ner.suggester import Progress, silent
from server.learning.assistant import Assistant
from server.learning.mirror import Mirror
from server.learning.models import Version
from server.learning.training import train
from server.project import Collection

_DOCUMENTS_AT_ONCE = 100
_LINES_AT_ONCE = 20_000


class Pass(NamedTuple):
    model: Version | None
    written: int
    #: How many documents could not be read or written in time.
    failed: int


def suggest_once(collection: Collection, progress: Progress = silent) -> Pass:
    """Record decisions, learn, and write suggestions."""
    assistant = Assistant(collection)
    assistant.mirror.adopt_model()
    progress("reading", 0)
    busy = assistant.catch_up().busy
    model = train(assistant.mirror, progress=progress) if collection.settings.auto_train else None
    busy |= assistant.catch_up().busy
    names = sorted(assistant.mirror.documents)
    for start in range(0, len(names), _DOCUMENTS_AT_ONCE):
        progress("suggesting", start / len(names))
        busy |= assistant.refresh(names[start : start + _DOCUMENTS_AT_ONCE])
    assistant.rank()
    return Pass(model, assistant.written, len(busy | assistant.failures.keys()))


def tagger(collection: Collection) -> Mirror:
    """A mirror that is ready to tag: it has the model in service, and has read no document."""
    mirror = Mirror(collection)
    if mirror.models.in_service() and not mirror.adopt_model():
        raise UserError(f"{collection.name} has no usable model. Run `brat-assist train {collection.name}`.")
    return mirror


def tag(mirror: Mirror, lines: Iterable[str]) -> Iterator[tuple[str, list[Suggestion]]]:
    """Each line with its names, in memory that does not grow with their number."""
    remaining = iter(lines)
    while batch := list(islice(remaining, _LINES_AT_ONCE)):
        yield from zip(batch, mirror.suggester.tag(batch), strict=True)
