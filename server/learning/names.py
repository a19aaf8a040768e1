"""The source-side names to which the lead has given a type."""

from collections.abc import Mapping

from ner.errors import UserError
from ner.types import Types
from server.project import Collection


def typed_names(collection: Collection) -> dict[str, str]:
    """Each name's type, which is empty for a word that the lead says is no name."""
    sql = "SELECT name, type FROM names WHERE collection = ? ORDER BY name"
    return {row[0]: row[1] for row in collection.project.database.query(sql, collection.name)}


def type_names(collection: Collection, names: Mapping[str, str | None]) -> None:
    """Give names their types. An empty type says that it is no name; None takes the decision back."""
    database, types = collection.project.database, Types(collection.types())
    if unknown := next((kind for kind in names.values() if kind and not types.resolve(kind)), None):
        raise UserError(f"`{unknown}` is not a type of {collection.name}. Choose one of: {', '.join(types.declared)}.")
    with database.transaction():
        for name, kind in names.items():
            if kind is None:
                database.query("DELETE FROM names WHERE collection = ? AND name = ?", collection.name, name)
            else:
                database.insert("names", collection=collection.name, name=name, type=kind and types.resolve(kind))
