"""Whether a document is gold: fit to export, train on and score against. Nothing else decides that."""

from typing import TYPE_CHECKING

from ner.messages import Message
from server.storage.documents import Exclusion

if TYPE_CHECKING:
    from server.documents.state import DocumentState

#: For each exclusion that a lead should hear of.
EXPLANATIONS: dict[Exclusion, Message] = {
    "lost": Message("Human work vanished from it. Restore that from its history, or dismiss the report."),
    "new_words": Message("Its text gained words after it was done. Review those, and mark it done again."),
    "misplaced": Message("Its spans no longer fit its text, or share an ID. The list of problems says why."),
    "pending": Message("It has suggestions again. Review them, and mark it done once more."),
    "conflict": Message("It is part of a merge or sync conflict. The list of problems says what to do."),
    "unreadable": Message("Its files cannot be read. The list of problems says why."),
}


def exclusion(state: "DocumentState") -> Exclusion | None:
    """Why the document is not gold, or None if it is."""
    if state.lost:
        return "lost"
    if not state.annotations.done and not state.unread:
        return "not_done"
    if not state.is_aligned:
        return "misplaced"
    if state.unread:
        return "new_words"
    return "pending" if state.pending_on("target") else None
