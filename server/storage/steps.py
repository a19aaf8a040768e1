"""The tables `dismissed_hints` and `idle_steps`: what annotators' steps did outside the `.ann` files."""

from ner.spans import Bounds
from server.storage.database import Table


class DismissedHints(Table):
    """Source spans of which an annotator has said that the translation does not name them."""

    def add(self, document: int, bounds: Bounds, step: str) -> None:
        self._database.insert("dismissed_hints", document=document, start=bounds[0], end=bounds[1], step=step)

    def of(self, document: int) -> set[Bounds]:
        return set(self._database.query("SELECT start, end FROM dismissed_hints WHERE document = ?", document))

    def undo(self, step: str) -> None:
        self._database.query("DELETE FROM dismissed_hints WHERE step = ?", step)


class IdleSteps(Table):
    """Steps that changed no file, and so have no snapshot to say that they were taken."""

    def add(self, document: int, step: str) -> None:
        self._database.insert("idle_steps", step=step, document=document)

    def has(self, document: int, step: str) -> bool:
        return bool(self._database.value("SELECT 1 FROM idle_steps WHERE step = ? AND document = ?", step, document))
