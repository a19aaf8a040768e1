"""The entity types of a collection, and the other names that lexicons and models know them by."""

from collections.abc import Mapping
from dataclasses import dataclass, field

_SYNONYMS = (
    ("per", "person", "pers", "personne", "people"),
    ("loc", "location", "place", "gpe", "lieu"),
    ("org", "organization", "organisation"),
    ("misc", "miscellaneous", "other", "divers"),
)


@dataclass(frozen=True)
class Types:
    """The types that may be suggested. `aliases` maps another name, such as `PER`, to one of them."""

    declared: tuple[str, ...]
    aliases: Mapping[str, str] = field(default_factory=dict)

    def resolve(self, name: str) -> str | None:
        """The declared type that the name stands for, if there is one."""
        name = self.aliases.get(name, name)
        if name in self.declared:
            return name
        folded = name.casefold()
        family = next((names for names in _SYNONYMS if folded in names), ())
        chosen = {alias.casefold(): kind for alias, kind in self.aliases.items() if kind in self.declared}
        known = {kind.casefold(): kind for kind in self.declared} | chosen
        return next((known[synonym] for synonym in (folded, *family) if synonym in known), None)
