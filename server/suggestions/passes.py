"""The work of the one-shot commands that suggest and tag."""

from typing import NamedTuple

from ner.errors import UserError
from ner.messages import Message
from ner.runtime.cores import map_ahead
from ner.runtime.gc_pause import gc_paused
from ner.suggester import Progress, no_progress
from server.project import Collection
from server.storage.models import ModelRow
from server.suggestions.session import SuggesterSession
from server.suggestions.writer import SuggestionWriter
from server.training.outdated import relearn_if_outdated
from server.training.train import train

_DOCUMENTS_AT_ONCE = 100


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
    busy |= _refresh_all(writer, progress)
    writer.rank()
    writer.save_checkpoint(busy)
    return Pass(model, writer.written, len(busy | writer.failures.keys()))


@gc_paused()
def _refresh_all(writer: SuggestionWriter, progress: Progress) -> set[str]:
    """Write some documents while the suggester works on the next. Returns those that were busy."""
    names, busy = sorted(writer.session.documents), set[str]()
    parts = [names[start : start + _DOCUMENTS_AT_ONCE] for start in range(0, len(names), _DOCUMENTS_AT_ONCE)]
    progress(Message("suggesting"), 0)
    for number, proposals in enumerate(map_ahead(writer.propose, parts), 1):
        busy |= writer.write(proposals)
        progress(Message("suggesting"), number / len(parts))
    return busy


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
