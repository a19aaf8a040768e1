"""The steps that annotators take with the plugin's keys.

A step may arrive late, from a page that was cut off for hours, or twice, when its answer was lost. So it quotes the
words that it is about, and its ID is that of its action in the ledger.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from typing import Literal

from pydantic import BaseModel, Field

from ner.errors import UserError
from ner.spans import Source, Span, overlap
from server.annotation import actions, history, places
from server.annotation.seen import Offset, Seen, check_text, check_unchanged, status_of
from server.documents.locking import LockedDocument, lock_document
from server.documents.records import Action
from server.documents.stable_files import DocumentMissing
from server.documents.state import DocumentState
from server.project import Collection

#: How long a page is kept waiting for a file that something else keeps writing, in seconds.
PATIENCE = 5


class Step(BaseModel):
    id: str = Field(pattern="^[0-9a-f]{16}$")
    kind: Literal["accept", "reject", "correct", "add", "doubt", "spread", "undo", "done", "next", "reopen"]
    #: What is decided on.
    spans: list[Seen] = []
    #: The result of `correct` or `add`.
    to: Seen | None = None
    #: The names that the page showed under new bounds, and whether they may stay inside or around them.
    overlapped: list[Seen] = []
    nested: bool = False
    #: The checksum of the text that a `done` vouches for.
    checksum: int | None = None
    note: str = Field(default="", max_length=2000)
    leftovers: actions.Leftovers | None = None
    #: The hints that it dismisses, whatever its kind.
    hints: list[tuple[Offset, Offset]] = []
    #: The ID of the step that an `undo` takes back.
    undoes: str = ""


class StepBatch:
    """The steps of one request, each applied once however often it is sent.

    One document is locked at a time, and stays locked until a step needs another. So a run of decisions reads its
    document once, and then the other file of its pair once.
    """

    def __init__(self, collection: Collection, name: str, author: str, *, mark_open: bool) -> None:
        self._collection, self._name, self._author, self._mark_open = collection, name, author, mark_open
        #: Why each refused step was refused, by its ID.
        self.refusals: dict[str, UserError] = {}
        #: The names of the documents that the steps were applied to.
        self.reached: set[str] = set()
        #: The documents whose state is known, as the steps left them. They are no longer locked when `apply` returns.
        self.documents: dict[str, LockedDocument] = {}
        self._lock = ExitStack()
        self._locked: LockedDocument | None = None
        #: The source spans that are still to be accepted in other documents, with the action that accepts them.
        self._sources: list[tuple[set[Source], Action]] = []

    def apply(self, steps: Iterable[Step]) -> None:
        """The caller must hold no document lock."""
        with self._lock:
            for step in steps:
                if step.kind in ("undo", "done"):
                    self._accept_sources()
                if step.kind == "done" and self.refusals:
                    # It would vouch for a document that lacks one of the annotator's decisions.
                    self.refusals[step.id] = next(iter(self.refusals.values()))
                elif step.kind == "undo":
                    self._undo(step)
                elif step.kind != "next":
                    self._decide(step)
            self._accept_sources()

    def _undo(self, step: Step) -> None:
        self._unlock()
        with self._recording_refusal(step.id):
            self.documents.clear()
            history.undo_action(self._collection, step.undoes, self._author)
            self._collection.ledger.dismissed_hints.undo(step.undoes)
            self.reached.add(self._name)

    def _decide(self, step: Step) -> None:
        action = Action("review", self._author, bulk=len(step.spans) > 1, id=step.id)
        by_document: dict[str, list[Seen]] = {} if step.kind == "spread" else {self._name: []}
        for seen in step.spans:
            by_document.setdefault((step.kind == "spread" and seen.document) or self._name, []).append(seen)
        for name, spans in by_document.items():
            with self._recording_refusal(step.id):
                locked = self._change(name, partial(_apply_once, step=step, spans=spans, action=action))
                self.reached.add(name)
                sources = actions.accepted_sources(locked.state)
                self._change(name, partial(actions.accept_sources, sources=sources, action=action))
                self._sources.append(({source for source in sources if source.document != name}, action))

    def _accept_sources(self) -> None:
        for sources, action in self._sources:
            for name in {source.document for source in sources}:
                with self._recording_refusal(action.id), suppress(DocumentMissing):
                    self._change(name, partial(actions.accept_sources, sources=sources, action=action))
        self._sources.clear()

    def _change(self, name: str, change: Callable[[LockedDocument], None]) -> LockedDocument:
        """If another writer comes first, the change is made again on what they wrote."""
        if self._locked is None or self._locked.name != name:
            self._unlock()
            self._locked = self._lock.enter_context(lock_document(self._collection, name, patience=PATIENCE))
            if self._mark_open and name == self._name:
                self._locked.mark_open(self._author)
            self.documents[name] = self._locked
        self._locked.change(change)
        return self._locked

    def _unlock(self) -> None:
        self._locked = None
        self._lock.close()

    @contextmanager
    def _recording_refusal(self, step: str) -> Iterator[None]:
        try:
            yield
        except UserError as error:
            self.refusals.setdefault(step, error)
            # The step may have stopped half-way through a write, so what was read can no longer be trusted.
            self._unlock()
            self.documents.clear()


def apply_steps(collection: Collection, name: str, steps: Iterable[Step], author: str) -> StepBatch:
    """Apply the steps of a page that has the document open. The caller must hold no document lock."""
    batch = StepBatch(collection, name, author, mark_open=True)
    batch.apply(steps)
    return batch


def apply_step(collection: Collection, name: str, step: Step, author: str) -> set[str]:
    """Apply one step or raise its refusal, and name the documents it reached. The caller must hold no document lock."""
    batch = StepBatch(collection, name, author, mark_open=False)
    batch.apply([step])
    if batch.refusals:
        raise batch.refusals[step.id]
    return batch.reached


def claim_next(collection: Collection, after: str, author: str) -> str | None:
    """Open the most useful unfinished document that nobody else has open. The caller must hold no document lock."""
    for row in collection.ledger.documents.queue(collection.name):
        if row.name == after or (row.is_open and row.opened_by != author):
            continue
        try:
            with lock_document(collection, row.name, patience=0) as locked:
                if not locked.state.annotations.done and (
                    not locked.record.is_open or locked.record.opened_by == author
                ):
                    locked.mark_open(author)
                    return row.name
        except UserError:
            continue
    return None


def _apply_once(locked: LockedDocument, step: Step, spans: list[Seen], action: Action) -> None:
    ledger, document = locked.ledger, locked.record.id
    if ledger.idle_steps.has(document, step.id):
        return
    undone = min((snapshot.undone for snapshot in ledger.snapshots.of_action(document, step.id)), default=None)
    # A step on many spans may have got only half-way, and does no harm the second time.
    if undone or (undone is not None and (step.kind == "done" or not action.bulk)):
        return
    for seen in filter(None, (*spans, step.to)):
        if locked.state.text[seen.start : seen.end] != seen.words:
            raise UserError("The text has changed, and “%(words)s” is no longer where it was.", words=seen.words)
    _dispatch(locked, step, spans, action)
    for bounds in step.hints:
        ledger.dismissed_hints.add(document, bounds, step.id)
    if not ledger.snapshots.of_action(document, step.id):
        ledger.idle_steps.add(document, step.id)


def _dispatch(locked: LockedDocument, step: Step, spans: list[Seen], action: Action) -> None:
    keys = [find_shown(locked.state, seen) for seen in spans]
    intent = actions.Intent(step.nested, [seen.span for seen in step.overlapped])
    if step.kind == "accept":
        _accept(locked, spans, keys, action)
    elif step.kind == "reject":
        _reject(locked, spans, keys, action)
    elif step.kind == "correct" and step.to and spans:
        _correct(locked, spans[0], keys[0], step.to.span, action, intent)
    elif step.kind in ("correct", "add") and step.to:
        actions.add(locked, step.to.span, action, intent)
    elif step.kind == "doubt" and spans:
        actions.flag_unsure(locked, keys[0] or spans[0].span, step.note, action, intent)
    elif step.kind == "spread":
        places.mark(locked, [actions.validate_span(locked, seen.span) for seen in spans], action)
    elif step.kind == "done":
        check_text(locked.state.text, step.checksum)
        _finish(locked, step.leftovers, spans, keys, action)
    elif step.kind == "reopen":
        actions.reopen(locked, action)
    else:
        raise UserError("This `%(kind)s` step names no span.", kind=step.kind)


def find_shown(state: DocumentState, seen: Seen) -> str | None:
    """The entity that the page showed, or else the one that stands for the same span now. rules.js repeats this."""
    entities = state.annotations.entities
    # Brat hands a low ID out again, so the line of that ID may be about other words by now.
    if seen.id in entities and overlap(entities[seen.id].span, seen.span):
        return seen.id
    return next((key for key, line in entities.items() if line.span == seen.span), None)


def _accept(locked: LockedDocument, spans: Sequence[Seen], keys: Sequence[str | None], action: Action) -> None:
    """A suggestion that a model has withdrawn meanwhile is accepted all the same. What a person decided stands."""
    annotations = locked.state.annotations
    if len(spans) == 1 and keys[0] and not _is_settled_as(locked.state, keys[0], spans[0].span):
        check_unchanged(locked.state, keys[0], spans[0])
    # Accepting many must not settle one that a colleague has just flagged for the lead.
    actions.accept(locked, {key for key in keys if key and not (action.bulk and key in annotations.unsure)}, action)
    withdrawn = _withdrawn_spans(locked.state, spans, keys)
    for span in withdrawn:
        actions.add(locked, span, action)
    if None in keys and not (withdrawn or action.bulk):
        check_unchanged(locked.state, None, spans[0])


def _correct(
    locked: LockedDocument, seen: Seen, key: str | None, to: Span, action: Action, intent: actions.Intent
) -> None:
    if _withdrawn_spans(locked.state, [seen], [key]):
        actions.add(locked, to, action, intent)
    elif not (key and _is_settled_as(locked.state, key, to)):
        check_unchanged(locked.state, key, seen)
        assert key
        actions.correct(locked, key, to, action, intent)


def _is_settled_as(state: DocumentState, key: str, span: Span) -> bool:
    """Whether a colleague has made the very same decision, which is no conflict."""
    return state.annotations.entities[key].span == span and status_of(state.annotations, key) == "settled"


def _withdrawn_spans(state: DocumentState, spans: Sequence[Seen], keys: Sequence[str | None]) -> list[Span]:
    """The shown suggestions that a model has withdrawn: they are gone, and no person has decided on their words."""
    gone = (seen.span for seen, key in zip(spans, keys, strict=True) if key is None)
    return [
        span
        for span in gone
        if span.bounds not in state.rejected and not any(overlap(span, human) for human in state.spans)
    ]


def _reject(locked: LockedDocument, spans: Sequence[Seen], keys: Sequence[str | None], action: Action) -> None:
    """A suggestion that a model has withdrawn meanwhile is put back first, so that its rejection is on record."""
    annotations = locked.state.annotations
    for seen, key in zip(spans, keys, strict=True):
        if key:
            check_unchanged(locked.state, key, seen)
    if not annotations.done and (withdrawn := _withdrawn_spans(locked.state, spans, keys)):
        locked.write(
            annotations.with_suggestions(
                [actions.validate_span(locked, span) for span in withdrawn], locked.state.text
            ),
            Action("model"),
        )
    actions.reject(locked, {key for seen in spans if (key := find_shown(locked.state, seen))}, action)


def _finish(
    locked: LockedDocument,
    leftovers: actions.Leftovers | None,
    spans: Sequence[Seen],
    keys: Sequence[str | None],
    action: Action,
) -> None:
    shown = set(filter(None, keys))
    if set(locked.state.pending_on("target")) - (shown if leftovers else set()):
        raise UserError("New suggestions have just arrived. Review them, then finish the document.")
    for span in _withdrawn_spans(locked.state, spans, keys) if leftovers == "accept" else ():
        # An action of its own, or a step that got only this far would count as taken when it is sent again.
        actions.add(locked, span, Action("review", action.author, bulk=True))
    if locked.record.reviewable:
        actions.finish(locked, action, leftovers, shown)
