"""Models from before their task changed how it compares words. Their weights belong to keys that no longer occur."""

from contextlib import suppress

from ner.errors import UserError
from ner.model import Model
from ner.suggester import Progress, no_progress
from server.project import Collection
from server.suggestions.session import SuggesterSession
from server.training.registry import ModelRegistry
from server.training.train import train


def relearn_if_outdated(collection: Collection, progress: Progress = no_progress) -> None:
    """Replace an outdated model, whatever `auto_train` says, and first the one that it starts from."""
    if not collection.task.key_version:
        return
    models = ModelRegistry(collection)
    # A model that is missing or damaged is reported by whatever goes on to use it.
    with suppress(UserError):
        if (name := collection.settings.start_from) and _is_outdated(models.parent(), collection):
            parent = collection.project.collection(name)
            _relearn(parent, progress)
            if (model := _in_service(parent)) and not model.is_blank:
                for copy in models.folder.glob("from-*.model"):
                    copy.unlink()
    with suppress(UserError):
        _relearn(collection, progress)


def _relearn(collection: Collection, progress: Progress) -> None:
    if _is_outdated(_in_service(collection), collection):
        train(SuggesterSession(collection), asked=True, progress=progress)


def _in_service(collection: Collection) -> Model | None:
    models = ModelRegistry(collection)
    return models.without_arrays(row.version) if (row := models.in_service()) else None


def _is_outdated(model: Model | None, collection: Collection) -> bool:
    return model is not None and not model.is_blank and model.data.get("keys", "") != collection.task.key_version
