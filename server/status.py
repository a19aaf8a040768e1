"""Where a collection stands, for `status`, the dashboard and the API."""

from typing import Any

from ner.scores import Score, total
from server.learning.models import Models
from server.project import Collection
from server.review import catalogue

#: The score is that of the trials on the documents finished last.
RECENT_TRIALS = 20
_NEXT_LISTED = 5


def collection_status(collection: Collection) -> dict[str, Any]:
    """Plain data that JSON can hold, from the ledger alone. Scan first for what changed since."""
    models = Models(collection)
    current = models.in_service()
    recent = sum((total(trial.scores) for trial in models.trials(RECENT_TRIALS) if trial.model), Score())
    return {
        "task": collection.settings.task,
        **counts(collection),
        "decisions": dict.fromkeys(("accepted", "corrected", "rejected", "added"), 0) | _decisions(collection),
        "model": current and {"version": current.version, "documents": current.documents},
        "f1": round(recent.f1, 1) if recent.wanted else None,
        "auto_train": collection.settings.auto_train,
        "next": [entry.name for entry in catalogue.head_of_queue(collection, _NEXT_LISTED)],
        "left_out": catalogue.left_out(collection),
        "problems": [
            {"file": f"{collection.name}/{entry.name}{suffix}", "line": line, "message": message}
            for entry in catalogue.with_problems(collection)
            for suffix, line, message in entry.problems
        ],
    }


def counts(collection: Collection) -> dict[str, int]:
    sql = """
        SELECT sum(reviewable) AS documents, sum(reviewable * done) AS done, sum(reviewable * spans) AS spans,
               sum(reviewable AND exclusion IS NULL) AS gold, sum(reviewable * pending) AS pending,
               sum(unsure) AS unsure
        FROM documents WHERE collection = ? AND signature != ''
    """
    (sums,) = collection.project.database.query(sql, collection.name)
    return {name: number or 0 for name, number in dict(sums).items()}


def _decisions(collection: Collection) -> dict[str, int]:
    sql = """
        SELECT kind, count(*) FROM decisions JOIN documents ON documents.id = document
        WHERE collection = ? AND signature != '' AND NOT undone GROUP BY kind
    """
    return {row[0]: row[1] for row in collection.project.database.query(sql, collection.name)}
