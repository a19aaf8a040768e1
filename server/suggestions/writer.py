"""Asking a collection's suggester, and writing its answers into the documents."""

import json
import logging
from collections.abc import Iterable, Sequence
from functools import cache, partial
from typing import NamedTuple

from ner.errors import UserError
from ner.ranking import Pending, rank
from ner.suggester import Proposal
from server.annotation import actions
from server.documents.locking import PATIENCE, DocumentBusy, DocumentMissing, LockedDocument, change_document
from server.documents.records import Action
from server.project import Collection
from server.suggestions.reconcile import reconcile
from server.suggestions.session import ChangeSet, SuggesterSession

log = logging.getLogger(__name__)

#: A confidence that moves by fewer points is not stored again, nor is a reason that only counts one name more.
_NOTICEABLE = 10


class _Gist(NamedTuple):
    """Enough of a proposal to tell whether the next is worth opening its document for."""

    content: int
    percentages: bytes

    @classmethod
    def of(cls, proposal: Proposal, types: tuple[str, ...]) -> "_Gist":
        said = tuple((each.span, each.source) for each in proposal.suggestions)
        percentages = bytes(round(100 * each.confidence) for each in proposal.suggestions)
        return cls(hash((said, tuple(proposal.unmatched), types)), percentages)

    def is_like(self, other: "_Gist") -> bool:
        pairs = zip(self.percentages, other.percentages, strict=True)
        return self.content == other.content and all(abs(one - two) < _NOTICEABLE for one, two in pairs)


class SuggestionWriter:
    """Keeps the suggestions of one collection fresh. One thread uses it."""

    def __init__(self, collection: Collection, *, patience: float = PATIENCE) -> None:
        self.collection = collection
        self.session = SuggesterSession(collection)
        #: Open documents that were spared a withdrawal, to be refreshed once nobody looks at them.
        self.spared: set[str] = set()
        #: Documents that could not be written, and why.
        self.failures: dict[str, str] = {}
        self.written = 0
        self._patience = patience
        #: What was last written into each document that nobody has changed since.
        self._standing: dict[str, _Gist] = {}
        self._pending: dict[str, Pending] = {}

    def sync_documents(self, names: Iterable[str] | None = None) -> ChangeSet:
        """Take in what changed in these documents, or in all."""
        news = self.session.sync_documents(names, patience=self._patience)
        for name in news.changed:
            self._standing.pop(name, None)
        for name in self.failures.keys() - self.session.documents.keys():
            del self.failures[name]
        for name, sources in news.sources.items():
            try:
                actions.confirm_sources(self.collection, sources, Action("review"))
            except UserError as error:
                self._failed(name, error)
        return news

    def refresh(self, names: Sequence[str]) -> set[str]:
        """Bring the suggestions of these documents up to date, and return those to try again shortly."""
        documents = self.session.documents
        left = [name for name in names if name in documents and not documents[name].done]
        types = cache(lambda folder: self.collection.types(f"{folder}/"))
        busy = set()
        for name, proposal in zip(left, self.session.suggester.suggest(left) if left else (), strict=True):
            self._pending[name] = Pending(proposal.uncertainty, documents[name].text.count(" ") + 1)
            declared = types(name.rpartition("/")[0])
            gist = _Gist.of(proposal, declared)
            if name in self._standing and self._standing[name].is_like(gist):
                continue
            self._standing.pop(name, None)
            try:
                change_document(
                    self.collection,
                    name,
                    partial(self._write, proposal=proposal, types=declared),
                    patience=self._patience,
                )
                self.failures.pop(name, None)
                if name not in self.spared:
                    self._standing[name] = gist
            except (DocumentBusy, DocumentMissing):
                busy.add(name)
            except UserError as error:
                self._failed(name, error)
        return busy

    def rank(self) -> None:
        """Store the order in which the documents that are left would teach the most."""
        documents = self.session.documents
        self._pending = {
            name: each for name, each in self._pending.items() if name in documents and not documents[name].done
        }
        ranks = {name: place for place, name in enumerate(rank(self._pending))}
        self.collection.ledger.documents.set_ranks(self.collection.name, ranks)

    def _write(self, locked: LockedDocument, proposal: Proposal, types: Sequence[str]) -> None:
        state = locked.state
        if state.text != self.session.documents[locked.name].text:
            raise DocumentBusy(f"{locked.files.label}.txt has just changed.")
        if state.annotations.done:
            return
        if self.collection.is_blind(locked.record.id):
            proposal = Proposal()
        marks, suggestions = reconcile(state, proposal.suggestions, types, is_open=locked.record.is_open)
        # After a lost write the file gets a new stamp in any case, so that the next loss is recognised too.
        if marks.to_bytes() == locked.record.content and marks.revision == locked.record.revision:
            locked.update_suggestions(suggestions)
        else:
            locked.write(marks, Action("model"), suggestions=suggestions)
            self.written += 1
        locked.update(unmatched=json.dumps([*filter(state.needs_review, proposal.unmatched)]))
        wanted = {suggestion.span for suggestion in proposal.suggestions}
        if locked.record.is_open and any(line.span not in wanted for line in marks.replaceable.values()):
            self.spared.add(locked.name)
        else:
            self.spared.discard(locked.name)

    def _failed(self, name: str, error: UserError) -> None:
        if self.failures.get(name) != str(error):
            log.warning("%s", error)
        self.failures[name] = str(error)
