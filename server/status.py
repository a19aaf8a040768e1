"""Where a collection stands, for `status`, the dashboard and the API."""

from typing import Any, get_args

from ner.evaluation.scores import Score, total
from server.documents import scanning
from server.project import Collection
from server.quality.removals import removals
from server.storage.decisions import DecisionKind
from server.training.registry import ModelRegistry, training_outcome

#: The score is that of the trials on the documents finished last.
RECENT_TRIALS = 20
_NEXT_LISTED = 5


def collection_status(collection: Collection) -> dict[str, Any]:
    """Plain data and messages, from the ledger alone. Scan first for what changed since."""
    models = ModelRegistry(collection)
    current = models.in_service()
    recent = sum((total(trial.scores) for trial in models.trials(RECENT_TRIALS) if trial.model), Score())
    ledger, decisions = collection.ledger, dict.fromkeys(get_args(DecisionKind), 0)
    for count in ledger.decisions.counts(collection.name):
        decisions[count.kind] += count.total
    return {
        "task": collection.settings.task,
        **ledger.documents.counts(collection.name)._asdict(),
        "decisions": decisions,
        "model": current and {"version": current.version, "documents": current.documents},
        "rolled_back": bool(current and current.is_pinned),
        "held_back": (refused := models.held_back()) and training_outcome(refused),
        "f1": round(recent.f1, 1) if recent.gold else None,
        "auto_train": collection.settings.auto_train,
        "next": [row.name for row in ledger.documents.queue(collection.name, _NEXT_LISTED)],
        "left_out": scanning.left_out(collection),
        "problems": [
            {"file": f"{collection.name}/{row.name}{suffix}", "line": line, "message": message}
            for row in collection.ledger.documents.with_problems(collection.name)
            for suffix, line, message in scanning.problems_of(row)
        ]
        + [
            {"file": f"{collection.name}/{each.document}.ann", "line": 0, "message": each.message}
            for each in removals(collection)
        ],
    }
