"""What a snapshot did to a document's spans, in terms that a person can read."""

from typing import Literal, NamedTuple

from brat_plugin.standoff import Line
from brat_plugin.standoff.annotations import Annotations
from server.annotation.history import Change


class Effect(NamedTuple):
    kind: Literal["added", "removed", "changed", "accepted", "suggested", "flagged", "settled"]
    #: The entity, unless it is no longer in the document and this change does not quote it.
    line: Line | None
    #: What it was before it was `changed`.
    before: Line | None = None


def effects(step: Change, known: dict[str, Line]) -> list[Effect]:
    """`known` holds the entities as they stood after this step, and is turned back to how they stood before it."""
    old, new = Annotations(step.removed), Annotations(step.added)
    found = []
    for key, line in new.entities.items():
        kind: Literal["changed", "suggested", "added"]
        kind = "changed" if key in old.entities else "suggested" if key in new.suggested else "added"
        found.append(Effect(kind, line, old.entities.get(key)))
    found += [Effect("removed", line) for key, line in old.entities.items() if key not in new.entities]
    quoted = old.entities.keys() | new.entities.keys()
    found += [Effect("accepted", known.get(key)) for key in sorted(old.suggested - quoted)]
    found += [Effect("suggested", known.get(key)) for key in sorted(new.suggested - quoted)]
    found += [Effect("flagged", known.get(key)) for key in sorted(new.unsure)]
    found += [Effect("settled", known.get(key)) for key in sorted(old.unsure - old.suggested - quoted)]
    known |= old.entities
    return found
