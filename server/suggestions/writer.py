"""Asking a collection's suggester, and writing its answers into the documents."""

import hashlib
import json
import logging
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

from ner.errors import UserError
from ner.messages import Message
from ner.ranking import PendingDocument, rank
from ner.spans import Source
from ner.suggester import Proposal
from server.annotation import actions
from server.documents.locking import PATIENCE, LockedDocument, change_document
from server.documents.recorded import recorded_state
from server.documents.records import Action
from server.documents.stable_files import DocumentBusy, DocumentMissing
from server.project import Collection
from server.suggestions import checkpoint
from server.suggestions.imported import with_predictions
from server.suggestions.reconcile import reconcile
from server.suggestions.retracted import retracted_suggestions
from server.suggestions.session import ChangeSet, SuggesterSession

log = logging.getLogger(__name__)

#: A confidence that moves by fewer points is not stored again, nor is a reason that only counts one name more.
_MIN_CONFIDENCE_CHANGE = 10


class _ProposalSummary(NamedTuple):
    """Enough of a proposal to tell whether the next is worth opening its document for."""

    content: str
    percentages: bytes

    @classmethod
    def of(cls, proposal: Proposal, types: tuple[str, ...]) -> "_ProposalSummary":
        spans = [(*each.span, each.source) for each in proposal.suggestions]
        content = hashlib.blake2b(ascii((spans, [*proposal.unmatched], types)).encode(), digest_size=8).hexdigest()
        percentages = bytes(round(100 * each.confidence) for each in proposal.suggestions)
        return cls(content, percentages)

    def is_close_to(self, other: "_ProposalSummary") -> bool:
        pairs = zip(self.percentages, other.percentages, strict=True)
        return self.content == other.content and all(abs(one - two) < _MIN_CONFIDENCE_CHANGE for one, two in pairs)


class SuggestionWriter:
    """Keeps the suggestions of one collection fresh. One thread uses it."""

    def __init__(self, collection: Collection, *, patience: float = PATIENCE) -> None:
        self.session = SuggesterSession(collection)
        #: Open documents that keep outdated suggestions, to be refreshed once nobody has them open.
        self.deferred: set[str] = set()
        #: Documents that could not be written, and why.
        self.failures: dict[str, Message] = {}
        self.written = 0
        self._patience = patience
        #: What was last written into each document that nobody has changed since.
        self._last_written: dict[str, _ProposalSummary] = {}
        self._pending: dict[str, PendingDocument] = {}
        self._may_have_checkpoint = True

    @property
    def collection(self) -> Collection:
        return self.session.collection

    def sync_documents(self, names: Iterable[str] | None = None) -> ChangeSet:
        """Record what changed in these documents, or in all."""
        changes = self.session.sync_documents(names, patience=self._patience)
        for name in changes.changed:
            self._last_written.pop(name, None)
        for name in self.failures.keys() - self.session.documents.keys():
            del self.failures[name]
        for name in changes.sources:
            try:
                self._confirm_sources(name)
            except UserError as error:
                self._record_failure(name, error)
        return changes

    def refresh(self, names: Sequence[str]) -> set[str]:
        """Bring the suggestions of these documents up to date, and return those to try again shortly."""
        return self.write(self.propose(names))

    def propose(self, names: Sequence[str]) -> dict[str, Proposal]:
        """The first half of `refresh`. It may run beside the `write` of other documents."""
        documents = self.session.documents
        unfinished = [name for name in names if name in documents and not documents[name].done]
        return dict(zip(unfinished, self.session.suggester.suggest(unfinished) if unfinished else (), strict=True))

    def write(self, proposals: Mapping[str, Proposal]) -> set[str]:
        """The second half of `refresh`."""
        documents = self.session.documents
        types = cache(lambda folder: self.collection.types(f"{folder}/"))
        busy = set()
        if proposals and self._may_have_checkpoint:
            self._may_have_checkpoint = False
            checkpoint.discard(self.collection)
        for name, proposal in proposals.items():
            self._pending[name] = PendingDocument(proposal.uncertainty, documents[name].text.count(" ") + 1)
            declared = types(name.rpartition("/")[0])
            summary = _ProposalSummary.of(proposal, declared)
            if name in self._last_written and self._last_written[name].is_close_to(summary):
                continue
            self._last_written.pop(name, None)
            try:
                change_document(
                    self.collection,
                    name,
                    partial(self._write, proposal=proposal, types=declared),
                    patience=self._patience,
                )
                self.failures.pop(name, None)
                if name not in self.deferred:
                    self._last_written[name] = summary
            except (DocumentBusy, DocumentMissing):
                busy.add(name)
            except UserError as error:
                self._record_failure(name, error)
        return busy

    def rank(self) -> None:
        """Store the order in which the documents that are left would be most useful to annotate."""
        documents = self.session.documents
        self._pending = {
            name: each for name, each in self._pending.items() if name in documents and not documents[name].done
        }
        ranks = {name: place for place, name in enumerate(rank(self._pending))}
        self.collection.ledger.documents.set_ranks(self.collection.name, ranks)

    def save_checkpoint(self, stale: Iterable[str] = ()) -> None:
        """Let the next writer go on from here. `stale` are the documents that still wait for a refresh."""
        fresh = (self._last_written.keys() & self._pending.keys()).difference(stale)
        summaries = ((name, self._last_written[name]) for name in fresh)
        entries = {name: [each.content, each.percentages.hex(), *self._pending[name]] for name, each in summaries}
        checkpoint.save(self.session, entries)
        self._may_have_checkpoint = True

    def resume(self) -> set[str]:
        """Go on from a checkpoint, after the first sync. Returns the documents that need no refresh."""
        entries = checkpoint.load(self.session)
        for name, (content, percentages, uncertainty, tokens) in entries.items():
            self._last_written[name] = _ProposalSummary(content, bytes.fromhex(percentages))
            self._pending[name] = PendingDocument(uncertainty, tokens)
        return set(entries)

    def _confirm_sources(self, name: str) -> None:
        """Accept the sources of what was accepted in another program, so that one undo takes both back."""
        ledger = self.collection.ledger
        record = ledger.documents.find(self.collection.name, name)
        accepted = ledger.decisions.accepted_outside(record.id) if record else []
        if accepted and (state := recorded_state(self.collection, name)):
            pending = {source for source in actions.accepted_sources(state) if self._is_pending(source)}
            for action, entity in accepted:
                sources = actions.accepted_sources(state, {entity}) & pending
                actions.confirm_sources(self.collection, sources, Action("review", id=action))

    def _is_pending(self, source: Source) -> bool:
        document = self.session.documents.get(source.document)
        return document is not None and source.span not in document.spans

    def _write(self, locked: LockedDocument, proposal: Proposal, types: Sequence[str]) -> None:
        state = locked.state
        if state.text != self.session.documents[locked.name].text:
            raise DocumentBusy("%(document)s.txt has just changed.", document=locked.files.label)
        if state.annotations.done:
            return
        proposal = replace(proposal, suggestions=with_predictions(locked, proposal.suggestions))
        if self.collection.is_blind(locked.record.id):
            proposal = Proposal()
        wanted, is_open = {suggestion.span for suggestion in proposal.suggestions}, locked.record.is_open
        retracted = retracted_suggestions(locked, wanted) if is_open else set()
        annotations, suggestions = reconcile(state, proposal.suggestions, types, is_open=is_open, retracted=retracted)
        # After a lost write the file gets a new stamp in any case, so that the next loss is recognised too.
        if annotations.to_bytes() == locked.record.content and annotations.revision == locked.record.revision:
            locked.update_suggestions(suggestions)
        else:
            locked.write(annotations, Action("model"), suggestions=suggestions)
            self.written += 1
        locked.update(unmatched=json.dumps([*filter(state.needs_review, proposal.unmatched)]))
        if is_open and any(line.span not in wanted for line in annotations.replaceable.values()):
            self.deferred.add(locked.name)
        else:
            self.deferred.discard(locked.name)

    def _record_failure(self, name: str, error: UserError) -> None:
        if self.failures.get(name) != error.message:
            log.warning("%s", error)
        self.failures[name] = error.message
