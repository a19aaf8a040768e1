"""One round of learning: try the model in service on what is newly done, train, and check the result."""

import time
from collections.abc import Sequence

from ner.documents import Document
from ner.model import Model
from ner.scores import Score, scores_by_type, total
from ner.suggester import Progress, silent
from server.learning.mirror import Mirror
from server.learning.models import Trial, Version
from server.review import catalogue

#: A new model is refused if it loses this many F1 points on documents that the one in service had learnt too.
_CLEARLY_WORSE = 15
_CHECKED_DOCUMENTS = 12
_ENOUGH_SPANS = 30


def train(mirror: Mirror, *, full: bool = False, asked: bool = False, progress: Progress = silent) -> Version | None:
    """Learn what is new and return the model that results, or None if nothing was new.

    Unless somebody `asked`, the same documents are not learnt again after a refusal or a roll-back.
    """
    collection = mirror.collection
    with collection.project.locks.hold(f"training {collection.name}"):
        mirror.adopt_model()
        mirror.catch_up()
        current, latest = mirror.models.in_service(), mirror.models.latest()
        healthy = current is not None and mirror.model == current.version
        full |= asked and mirror.suggester.needs_full_learning()
        settled = not asked and latest is not None and latest.basis == mirror.basis() and (healthy or current is None)
        if not full and not (asked and not healthy) and (settled or not mirror.suggester.needs_learning()):
            return None

        started = time.perf_counter()
        listed = catalogue.entries(collection)
        done = {each.id: found for each in listed if (found := mirror.documents.get(each.name)) and found.done}
        _try_on_new(mirror, done)
        content = mirror.suggester.learn(full=full, progress=progress).to_bytes()
        progress("checking the model", 1)
        refusal = _objection(mirror, Model.from_bytes(content, "just trained"), done)
        version = mirror.models.add(
            content,
            done,
            seconds=time.perf_counter() - started,
            full=full or not healthy,
            basis=mirror.basis(),
            refusal=refusal,
        )
        mirror.note_model(version.version)
        mirror.adopt_model()
        return version


def _try_on_new(mirror: Mirror, done: dict[int, Document]) -> None:
    """Score the model in service on the done documents that no model has met."""
    met = {trial.document for trial in mirror.models.trials()} | mirror.models.learnt(mirror.model)
    new = sorted(done.keys() - met)
    scores = _scores(mirror, [done[key] for key in new])
    blind = mirror.collection.is_blind
    mirror.models.add_trials(Trial(key, mirror.model, blind(key), each) for key, each in zip(new, scores, strict=True))


def _objection(mirror: Mirror, new: Model, done: dict[int, Document]) -> str:
    """Put a new model in use, and say why it should not go into service, if there is a reason."""
    shared = sorted(done.keys() & mirror.models.learnt(mirror.model), key=lambda key: -len(done[key].spans))
    sample = [done[key] for key in shared[:_CHECKED_DOCUMENTS]]
    before = sum(map(total, _scores(mirror, sample)), Score())
    try:
        mirror.suggester.use(new)
        after = sum(map(total, _scores(mirror, sample)), Score())
        if not sample:
            mirror.suggester.suggest(list(mirror.documents)[:1])
    except Exception as error:  # Whatever breaks here would break every pass with this model.
        return f"it failed its smoke test ({type(error).__name__}: {error})"
    if before.wanted < _ENOUGH_SPANS or after.f1 > before.f1 - _CLEARLY_WORSE:
        return ""
    return (
        f"its F1 on documents done earlier fell from {before.f1:.0f} to {after.f1:.0f}; "
        "look for documents that were marked done without their names"
    )


def _scores(mirror: Mirror, documents: Sequence[Document]) -> list[dict[str, Score]]:
    """How the suggester does on done documents when it is not shown their answers."""
    if not documents:
        return []
    mirror.suggester.observe([document.unworked() for document in documents])
    try:
        proposals = mirror.suggester.suggest([document.name for document in documents])
    finally:
        mirror.suggester.observe(documents)
    offered = ([suggestion.span for suggestion in proposal.suggestions] for proposal in proposals)
    return [
        scores_by_type([(document.on("target", document.spans), document.on("target", spans))])
        for document, spans in zip(documents, offered, strict=True)
    ]
