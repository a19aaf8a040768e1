"""The pinned test set: documents that no suggester is shown, and on which every model is scored."""

import hashlib
from collections.abc import Iterable
from contextlib import suppress

from ner.documents import Document
from ner.errors import UserError
from ner.evaluation.scores import Score, scores_by_type
from server.documents.recorded import current_documents, recorded_state
from server.project import Collection
from server.storage.documents import DocumentRow
from server.storage.models import ModelRow
from server.suggestions.session import setup_digest, setup_of
from server.training.registry import ModelRegistry


def pinned(collection: Collection) -> list[DocumentRow]:
    """By name, with the source files of pairs."""
    identifiers = collection.ledger.held_out.documents(collection.name)
    return [row for row in collection.documents() if row.id in identifiers] if identifiers else []


def pinned_names(collection: Collection) -> list[str]:
    """As a lead counts them: without source files."""
    return [row.name for row in pinned(collection) if row.reviewable]


def learnable_documents(collection: Collection) -> list[Document]:
    """As `current_documents`, without the test set."""
    documents, hidden = current_documents(collection), {row.name for row in pinned(collection)}
    return [document for document in documents if document.name not in hidden]


def pin(collection: Collection, names: Iterable[str]) -> None:
    """Add the gold documents among these to the test set, each with the other files of its pair."""
    wanted, rows = set(names), collection.documents()
    gold = {row.name for row in rows if row.reviewable and row.exclusion is None}
    if not (chosen := _with_groups(collection, gold & wanted)):
        raise UserError("None of these documents is done, so nothing was pinned.")
    if gold <= {row.name for row in (*chosen, *pinned(collection))}:
        raise UserError("That would pin every done document, and leave none to learn from.")
    collection.ledger.held_out.pin(row.id for row in chosen)


def unpin(collection: Collection, names: Iterable[str]) -> None:
    collection.ledger.held_out.unpin(row.id for row in _with_groups(collection, names))


def has_learnt_test_set(collection: Collection, model: ModelRow) -> bool:
    identifiers = collection.ledger.held_out.documents(collection.name)
    return bool(identifiers) and not ModelRegistry(collection).learnt(model.version).isdisjoint(identifiers)


def needs_fresh_start(collection: Collection, model: ModelRow) -> bool:
    """Whether a model may know something of the test set, so that the next one must not go on from it."""
    times = collection.ledger.held_out.documents(collection.name).values()
    return model.time - model.seconds < max(times, default=0) or has_learnt_test_set(collection, model)


def scores(collection: Collection) -> dict[int, dict[str, Score]]:
    """By type, for each model that has been scored on the test set as it now is. The newest comes first."""
    rows = pinned(collection)
    return collection.ledger.held_out.scores(collection.name, _basis(collection, rows)) if rows else {}


def score_models(collection: Collection) -> None:
    """Score the kept models that have no such scores, unless they have learnt from the test set.

    A suggester of its own does that, which is shown no other document, so that no remembered name helps the model.
    """
    if not (rows := pinned(collection)):
        return
    models, basis, ledger = ModelRegistry(collection), _basis(collection, rows), collection.ledger
    scored = ledger.held_out.scores(collection.name, basis)
    kept = (model for model in models.versions() if model.version not in scored and models.is_kept(model.version))
    if not (unscored := [model.version for model in kept if not has_learnt_test_set(collection, model)]):
        return
    documents = [state.document for row in rows if (state := recorded_state(collection, row.name))]
    if not (gold := [document for document in documents if document.done]):
        return
    suggester = collection.task.suggester(setup_of(collection))
    suggester.observe([document.without_target_decisions() for document in documents])
    for version in unscored:
        with suppress(UserError):  # A damaged model is reported by whatever puts it into service.
            suggester.use(models.load(version))
            proposals = suggester.suggest([document.name for document in gold])
            pairs = (
                (each.on("target", each.spans), each.on("target", (found.span for found in proposal.suggestions)))
                for each, proposal in zip(gold, proposals, strict=True)
            )
            ledger.held_out.add_scores(collection.name, version, basis, scores_by_type(pairs))


def _with_groups(collection: Collection, names: Iterable[str]) -> list[DocumentRow]:
    group_of = collection.task.document_group
    groups = set(map(group_of, names))
    return [row for row in collection.documents() if group_of(row.name) in groups]


def _basis(collection: Collection, rows: Iterable[DocumentRow]) -> str:
    versions = sorted((row.id, row.version, row.exclusion) for row in rows)
    return hashlib.sha256(ascii((setup_digest(collection), versions)).encode()).hexdigest()
