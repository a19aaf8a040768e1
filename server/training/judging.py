"""Whether a new model may go into service, judged against the best one so far."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from ner.documents import Document
from ner.errors import UserError
from ner.evaluation.scores import Score, total
from ner.messages import Message, first_few
from ner.model import Model
from ner.spans import Span
from server.storage.models import ModelRow
from server.suggestions.session import SuggesterSession
from server.training import held_out
from server.training.registry import target_scores

#: In F1 points on documents that both have learnt: the loss at which a model is refused, or is not the new best.
_MAX_F1_DROP, _MAX_DECLINE = 15, 5
#: After documents that look unread, a model is refused if it finds less than this share of the best one's names.
_LEAST_NAMES_FOUND = 0.9
_CHECKED_DOCUMENTS = 12
_CHECKED_SEGMENTS = 500
#: Fewer names than this decide nothing.
_MIN_NAMES = 30


class Verdict(NamedTuple):
    """The fields of `ModelRow` that say how a new model compares."""

    refusal: Message | None = None
    is_best: bool = False
    decline: float = 0.0


def judge(session: SuggesterSession, new: Model, done: Mapping[int, Document]) -> Verdict:
    """Compare a new model with the best, and leave the new one in use."""
    best, unread = _use_best(session), session.models.unread()
    shared = done.keys() & session.models.learnt(best.version if best else 0)
    sample = sorted((done[key] for key in sorted(shared)), key=lambda each: -len(each.spans))[:_CHECKED_DOCUMENTS]
    lines = _unfinished_lines(session) if unread else []
    before, found_before = _measure(session, sample, lines)
    try:
        session.suggester.use(new)
        after, found_after = _measure(session, sample, lines)
        if not sample:
            session.suggester.suggest(list(session.documents)[:1])
    except Exception as error:  # Whatever breaks here would break every pass with this model.
        cause = error.message if isinstance(error, UserError) else repr(error)
        return Verdict(Message("it failed its smoke test (%(error)s)", error=cause))
    if best is None or held_out.has_learnt_test_set(session.collection, best):
        return Verdict(is_best=True)
    drop = before.f1 - after.f1 if before.gold >= _MIN_NAMES else 0
    if drop >= _MAX_F1_DROP:
        loss = Message(
            "its F1 on documents done earlier fell from %(before).0f to %(after).0f", before=before.f1, after=after.f1
        )
    elif found_before >= _MIN_NAMES and found_after < _LEAST_NAMES_FOUND * found_before:
        loss = Message(
            "it finds %(after)s names in new text where model %(best)d finds %(before)s",
            after=found_after,
            best=best.version,
            before=found_before,
        )
    else:
        decline = max(best.decline + drop, 0)
        return Verdict(None, not unread and decline < _MAX_DECLINE and len(done) >= best.documents, decline)
    if unread:
        advice = Message(
            "these seem to be marked done without their names: %(documents)s", documents=first_few(unread, 5)
        )
    else:
        advice = Message("look for documents that were marked done without their names")
    return Verdict(Message("%(loss)s; %(advice)s", loss=loss, advice=advice))


def predict(session: SuggesterSession, documents: Sequence[Document]) -> list[list[Span]]:
    """What the suggester finds in done documents when it is not shown their gold spans."""
    if not documents:
        return []
    session.suggester.observe([document.without_target_decisions() for document in documents])
    try:
        proposals = session.suggester.suggest([document.name for document in documents])
    finally:
        session.suggester.observe(documents)
    return [[suggestion.span for suggestion in proposal.suggestions] for proposal in proposals]


def _use_best(session: SuggesterSession) -> ModelRow | None:
    """Put the best model in use. If its file is damaged, the new one has nothing to be compared with."""
    if best := session.models.best():
        with suppress(UserError):
            if best.version != session.model:
                session.suggester.use(session.models.load(best.version))
            return best
    return None


def _unfinished_lines(session: SuggesterSession) -> list[str]:
    documents = (document for _, document in sorted(session.documents.items()) if not document.done)
    lines = (each.text[start:end] for each in documents for start, end, side, _ in each.segments if side == "target")
    return list(islice(lines, _CHECKED_SEGMENTS))


def _measure(session: SuggesterSession, sample: Sequence[Document], lines: Sequence[str]) -> tuple[Score, int]:
    """The score of the model in use on the documents, and how many names it finds in the lines."""
    score = sum(map(total, map(target_scores, sample, predict(session, sample))), Score())
    return score, sum(map(len, session.suggester.tag(lines))) if lines else 0
