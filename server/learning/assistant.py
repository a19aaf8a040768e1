"""Asking a collection's suggester, and writing its answers into the documents."""

import json
import logging
from collections.abc import Iterable, Sequence
from functools import cache, partial

from ner.errors import UserError
from ner.ranking import Pending, rank
from ner.suggester import Proposal
from server.learning.mirror import Mirror, News
from server.project import Collection
from server.review import actions, catalogue
from server.review.held import PATIENCE, Busy, Held, Missing, change
from server.review.ledger import Action
from server.review.reconcile import reconcile

log = logging.getLogger(__name__)


class Assistant:
    """Keeps the suggestions of one collection fresh. One thread uses it."""

    def __init__(self, collection: Collection, *, patience: float = PATIENCE) -> None:
        self.collection = collection
        self.mirror = Mirror(collection)
        #: Open documents that were spared a withdrawal, to be refreshed once nobody looks at them.
        self.spared: set[str] = set()
        #: Documents that could not be written, and why.
        self.failures: dict[str, str] = {}
        self.written = 0
        self._patience = patience
        self._pending: dict[str, Pending] = {}

    def catch_up(self, names: Iterable[str] | None = None) -> News:
        """Take in what changed in these documents, or in all."""
        news = self.mirror.catch_up(names, patience=self._patience)
        for state in news.changed.values():
            try:
                actions.confirm_sources(self.collection, state, Action("review"))
            except UserError as error:
                self._failed(state.name, error)
        return news

    def refresh(self, names: Sequence[str]) -> set[str]:
        """Bring the suggestions of these documents up to date, and return those to try again shortly."""
        documents = self.mirror.documents
        left = [name for name in names if name in documents and not documents[name].done]
        types = cache(lambda folder: self.collection.types(f"{folder}/"))
        busy = set()
        for name, proposal in zip(left, self.mirror.suggester.suggest(left) if left else (), strict=True):
            self._pending[name] = Pending(proposal.doubts, documents[name].text.count(" ") + 1)
            step = partial(self._write, proposal=proposal, types=types(name.rpartition("/")[0]))
            try:
                change(self.collection, name, step, patience=self._patience)
                self.failures.pop(name, None)
            except (Busy, Missing):
                busy.add(name)
            except UserError as error:
                self._failed(name, error)
        return busy

    def rank(self) -> None:
        """Store the order in which the documents that are left would teach the most."""
        documents = self.mirror.documents
        self._pending = {
            name: each for name, each in self._pending.items() if name in documents and not documents[name].done
        }
        catalogue.store_ranks(self.collection, rank(self._pending))

    def _write(self, held: Held, proposal: Proposal, types: Sequence[str]) -> None:
        state = held.state
        if state.text != self.mirror.documents[held.name].text:
            raise Busy(f"{held.files.label}.txt has just changed.")
        if state.annotations.done:
            return
        if self.collection.is_blind(held.record.id):
            proposal = Proposal()
        marks, offers = reconcile(state, proposal.suggestions, types, is_open=held.is_open)
        # After a lost write the file gets a new stamp in any case, so that the next loss is recognised too.
        if marks.to_bytes() == held.record["content"] and marks.revision == held.record["revision"]:
            held.keep_offers(offers)
        else:
            held.write(marks, Action("model"), offers=offers)
            self.written += 1
        held.record.set(unmatched=json.dumps(proposal.unmatched))
        wanted = {suggestion.span for suggestion in proposal.suggestions}
        if held.is_open and any(line.span not in wanted for line in marks.replaceable.values()):
            self.spared.add(held.name)
        else:
            self.spared.discard(held.name)

    def _failed(self, name: str, error: UserError) -> None:
        if self.failures.get(name) != str(error):
            log.warning("%s", error)
        self.failures[name] = str(error)
