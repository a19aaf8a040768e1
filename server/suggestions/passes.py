"""The work of the one-shot commands that suggest and tag."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from ner.errors import UserError
from ner.messages import Message
from ner.spans import Suggestion
from ner.suggester import Progress, no_progress
from server.project import Collection
from server.storage.models import ModelRow
from server.suggestions.session import SuggesterSession
from server.suggestions.writer import SuggestionWriter
from server.training.outdated import relearn_if_outdated
from server.training.train import train

_DOCUMENTS_AT_ONCE = 100
_LINES_AT_ONCE = 20_000


class Pass(NamedTuple):
    model: ModelRow | None
    written: int
    #: How many documents could not be read or written in time.
    failed: int


def suggest_once(collection: Collection, progress: Progress = no_progress) -> Pass:
    """Record decisions, learn, and write suggestions."""
    relearn_if_outdated(collection, progress)
    writer = SuggestionWriter(collection)
    writer.session.adopt_model()
    progress(Message("reading"), 0)
    busy = writer.sync_documents().busy
    model = train(writer.session, progress=progress) if collection.settings.auto_train else None
    busy |= writer.sync_documents().busy
    names = sorted(writer.session.documents)
    for start in range(0, len(names), _DOCUMENTS_AT_ONCE):
        progress(Message("suggesting"), start / len(names))
        busy |= writer.refresh(names[start : start + _DOCUMENTS_AT_ONCE])
    writer.rank()
    writer.save_checkpoint(busy)
    return Pass(model, writer.written, len(busy | writer.failures.keys()))


def tagging_session(collection: Collection) -> SuggesterSession:
    """A session that is ready to tag: it has the model in service, and has read no document."""
    relearn_if_outdated(collection)
    session = SuggesterSession(collection)
    if session.models.in_service() and not session.adopt_model():
        raise UserError(
            "%(collection)s has no usable model.",
            collection=collection.name,
            terminal=f"Run `brat-assist train {collection.name}`.",
        )
    return session


def tag(session: SuggesterSession, lines: Iterable[str]) -> Iterator[tuple[str, list[Suggestion]]]:
    """Each line with its names, in memory that does not grow with their number."""
    remaining = iter(lines)
    while batch := list(islice(remaining, _LINES_AT_ONCE)):
        yield from zip(batch, session.suggester.tag(batch), strict=True)
