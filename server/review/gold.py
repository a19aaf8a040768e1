"""Whether a document is gold: fit to export, train on and score against. Nothing else decides that."""

from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from server.review.state import State

#: Why a document is not gold. The ledger lists `conflict` and `unreadable` for files that cannot be read at all.
Exclusion = Literal["not_done", "lost", "new_words", "misplaced", "pending", "conflict", "unreadable"]

#: For each exclusion that a lead should hear of.
EXPLANATIONS: dict[Exclusion, str] = {
    "lost": "Human work vanished from it. Restore that from its history, or dismiss the report.",
    "new_words": "Its text gained words after it was done. Review those, and mark it done again.",
    "misplaced": "Its spans no longer fit its text, or share an ID. The list of problems says why.",
    "pending": "It has suggestions again. Review them, and mark it done once more.",
    "conflict": "It is part of a merge or sync conflict. The list of problems says what to do.",
    "unreadable": "Its files cannot be read. The list of problems says why.",
}


def exclusion(state: "State") -> Exclusion | None:
    """Why the document is not gold, or None if it is."""
    if state.lost:
        return "lost"
    if not state.annotations.done and not state.unread:
        return "not_done"
    if not state.sound:
        return "misplaced"
    if state.unread:
        return "new_words"
    return "pending" if state.pending_on("target") else None
