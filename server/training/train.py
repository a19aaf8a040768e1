"""One round of learning: score the model in service on what is newly done, train, and check the result."""

import time
from collections.abc import Sequence

from ner.documents import Document
from ner.errors import UserError
from ner.evaluation.scores import Score, scores_by_type, total
from ner.messages import Message
from ner.model import Model
from ner.suggester import Progress, no_progress
from server.storage.models import ModelRow, Trial
from server.suggestions.session import SuggesterSession

#: A new model is refused if it loses this many F1 points on documents that the one in service had learnt too.
_MAX_F1_DROP = 15
_CHECKED_DOCUMENTS = 12
_MIN_GOLD_SPANS = 30


def train(
    session: SuggesterSession, *, full: bool = False, asked: bool = False, progress: Progress = no_progress
) -> ModelRow | None:
    """Learn what is new and return the model that results, or None if nothing was new.

    Unless somebody `asked`, the same documents are not learnt again after a refusal or a roll-back.
    """
    collection = session.collection
    with collection.project.locks.hold(f"training {collection.name}"):
        session.adopt_model()
        session.sync_documents()
        current, latest = session.models.in_service(), session.models.latest()
        is_loaded = current is not None and session.model == current.version
        full |= asked and session.suggester.needs_full_learning()
        up_to_date = (
            not asked and latest is not None and latest.basis == session.basis() and (is_loaded or current is None)
        )
        if not full and not (asked and not is_loaded) and (up_to_date or not session.suggester.needs_learning()):
            return None

        started = time.perf_counter()
        rows = collection.documents()
        done = {row.id: found for row in rows if (found := session.documents.get(row.name)) and found.done}
        _score_new_documents(session, done)
        content = session.suggester.learn(full=full, progress=progress).to_bytes()
        progress(Message("checking the model"), 1)
        refusal = _check_model(session, Model.from_bytes(content, "just trained"), done)
        version = session.models.add(
            content,
            done.keys(),
            seconds=time.perf_counter() - started,
            full=full or not is_loaded,
            basis=session.basis(),
            refusal=refusal,
        )
        session.note_model(version.version)
        session.adopt_model()
        return version


def _score_new_documents(session: SuggesterSession, done: dict[int, Document]) -> None:
    """Score the model in service on the done documents that no model was scored or trained on."""
    known = {trial.document for trial in session.models.trials()} | session.models.learnt(session.model)
    new = sorted(done.keys() - known)
    scores = _scores(session, [done[key] for key in new])
    blind = session.collection.is_blind
    session.collection.ledger.trials.add(
        Trial(key, session.model, blind(key), each) for key, each in zip(new, scores, strict=True)
    )


def _check_model(session: SuggesterSession, new: Model, done: dict[int, Document]) -> Message | None:
    """Put a new model in use, and say why it should not go into service, if there is a reason."""
    shared = sorted(done.keys() & session.models.learnt(session.model), key=lambda key: -len(done[key].spans))
    sample = [done[key] for key in shared[:_CHECKED_DOCUMENTS]]
    before = sum(map(total, _scores(session, sample)), Score())
    try:
        session.suggester.use(new)
        after = sum(map(total, _scores(session, sample)), Score())
        if not sample:
            session.suggester.suggest(list(session.documents)[:1])
    except Exception as error:  # Whatever breaks here would break every pass with this model.
        return Message(
            "it failed its smoke test (%(error)s)", error=error.message if isinstance(error, UserError) else repr(error)
        )
    if before.gold < _MIN_GOLD_SPANS or after.f1 > before.f1 - _MAX_F1_DROP:
        return None
    return Message(
        "its F1 on documents done earlier fell from %(before).0f to %(after).0f; "
        "look for documents that were marked done without their names",
        before=before.f1,
        after=after.f1,
    )


def _scores(session: SuggesterSession, documents: Sequence[Document]) -> list[dict[str, Score]]:
    """How the suggester does on done documents when it is not shown their gold spans."""
    if not documents:
        return []
    session.suggester.observe([document.without_target_decisions() for document in documents])
    try:
        proposals = session.suggester.suggest([document.name for document in documents])
    finally:
        session.suggester.observe(documents)
    predicted = ([suggestion.span for suggestion in proposal.suggestions] for proposal in proposals)
    return [
        scores_by_type([(document.on("target", document.spans), document.on("target", spans))])
        for document, spans in zip(documents, predicted, strict=True)
    ]
