"""The table `names`: the source-side names to which the lead has given a type."""

from collections.abc import Mapping

from server.storage.database import Table


class TypedNames(Table):
    def of(self, collection: str) -> dict[str, str]:
        """Each name's type, which is empty for a word that the lead says is no name."""
        return dict(self._database.query("SELECT name, type FROM names WHERE collection = ? ORDER BY name", collection))

    def update(self, collection: str, types: Mapping[str, str | None]) -> None:
        """None forgets a name."""
        with self._database.transaction():
            for name, kind in types.items():
                if kind is None:
                    self._database.query("DELETE FROM names WHERE collection = ? AND name = ?", collection, name)
                else:
                    self._database.insert("names", collection=collection, name=name, type=kind)
