"""The source-side names to which the lead has given a type."""

from collections.abc import Mapping

from ner.errors import UserError
from ner.types import Types
from server.project import Collection


def typed_names(collection: Collection) -> dict[str, str]:
    """Each name's type, which is empty for a word that the lead says is no name."""
    return collection.ledger.typed_names.of(collection.name)


def type_names(collection: Collection, names: Mapping[str, str | None]) -> None:
    """Give names their types. An empty type says that it is no name; None takes the decision back."""
    types = Types(collection.types())
    if unknown := next((kind for kind in names.values() if kind and not types.resolve(kind)), None):
        raise UserError(
            "`%(type)s` is not a type of %(collection)s. Choose one of: %(types)s.",
            type=unknown,
            collection=collection.name,
            types=list(types.declared),
        )
    resolved = {name: kind and types.resolve(kind) for name, kind in names.items()}
    collection.ledger.typed_names.update(collection.name, resolved)
