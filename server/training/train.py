"""One round of learning: score the model in service on what is newly done, train, and check the result."""

import time
from collections.abc import Mapping

from ner.documents import Document
from ner.messages import Message
from ner.model import Model
from ner.suggester import Progress, no_progress
from server.project import Collection
from server.storage.models import ModelRow, Trial
from server.storage.texts import digest
from server.suggestions.session import SuggesterSession
from server.training import held_out
from server.training.judging import judge, predict
from server.training.registry import target_scores


def train(
    session: SuggesterSession, *, full: bool = False, asked: bool = False, progress: Progress = no_progress
) -> ModelRow | None:
    """Learn what is new and return the model that results, or None if nothing was new.

    Unless somebody `asked`, the same documents are not learnt again after a refusal or a roll-back.
    """
    collection = session.collection
    with collection.project.locks.hold(f"training {collection.name}"):
        model = _learn(session, full=full, asked=asked, progress=progress)
        held_out.score_models(collection)
        return model


def _learn(session: SuggesterSession, *, full: bool, asked: bool, progress: Progress) -> ModelRow | None:
    collection = session.collection
    session.adopt_model()
    session.sync_documents()
    current, latest = session.models.in_service(), session.models.latest()
    is_loaded = current is not None and session.model == current.version
    full |= asked and session.suggester.needs_full_learning()
    up_to_date = not asked and latest is not None and latest.basis == session.basis() and (is_loaded or current is None)
    full |= current is not None and not up_to_date and held_out.needs_fresh_start(collection, current)
    if not full and not (asked and not is_loaded) and (up_to_date or not session.suggester.needs_learning()):
        return None

    started = time.perf_counter()
    rows = collection.documents()
    done = {row.id: found for row in rows if (found := session.documents.get(row.name)) and found.done}
    _score_new_documents(session, done)
    content = session.suggester.learn(full=full, progress=progress).to_bytes()
    progress(Message("checking the model"), 1)
    verdict = judge(session, Model.from_bytes(content, "just trained"), done)
    version = session.models.add(
        content,
        done.keys(),
        seconds=time.perf_counter() - started,
        full=full or not is_loaded,
        basis=session.basis(),
        **verdict._asdict(),
    )
    session.note_model(version.version)
    session.adopt_model()
    return version


def _score_new_documents(session: SuggesterSession, done: Mapping[int, Document]) -> None:
    """Score the model in service on the done documents that it has not learnt, and that have no trial yet."""
    collection = session.collection
    collection.ledger.trials.drop_outdated(collection.name)
    trials, versions = session.models.trials(), dict(session.versions.values())
    new = sorted(done.keys() - {trial.document for trial in trials} - session.models.learnt(session.model))
    outdated = [trial for trial in trials if trial.document in done and trial.version != versions[trial.document]]
    unscored = [trial for trial in outdated if trial.digest == digest(done[trial.document].text)] + [
        Trial(key, session.model, _was_blind(collection, key), {}, predicted, digest(done[key].text))
        for key, predicted in zip(new, predict(session, [done[key] for key in new]), strict=True)
    ]
    collection.ledger.trials.add(
        trial._replace(
            scores=target_scores(done[trial.document], trial.predicted or ()), version=versions[trial.document]
        )
        for trial in unscored
    )


def _was_blind(collection: Collection, document: int) -> bool:
    return collection.is_blind(document) and not collection.ledger.sets.saw_suggestions(document)
