"""The model that a collection starts from."""

from server.project import Collection
from server.training.registry import ModelRegistry


def possible_parents(collection: Collection) -> list[str]:
    """The other collections of its task that have a model."""
    return [
        other.name
        for other in collection.project.collections.values()
        if other.name != collection.name and other.settings.task == collection.settings.task
        if ModelRegistry(other).in_service()
    ]


def copy_parent_model(collection: Collection, parent: str) -> None:
    """Take the other collection's model as it is now, or raise if it has none to start from."""
    collection.paths.parent_model(parent).unlink(missing_ok=True)
    settings = collection.settings.model_copy(update={"start_from": parent})
    ModelRegistry(Collection(collection.project, collection.name, settings)).parent()
