"""What a snapshot did to a document's spans and text, in terms that a person can read."""

from typing import Literal, NamedTuple

from rapidfuzz.distance import Levenshtein

from brat_plugin.standoff import Line
from brat_plugin.standoff.annotations import Annotations
from server.annotation.history import Change
from server.storage.ledger import Ledger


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
        before = old.entities.get(key)
        if step.edits_text and before and (before.tail, before.type) == (line.tail, line.type):
            continue  # It only moved with its words.
        kind = "changed" if key in old.entities else "suggested" if key in new.suggested else "added"
        found.append(Effect(kind, line, before))
    found += [Effect("removed", line) for key, line in old.entities.items() if key not in new.entities]
    quoted = old.entities.keys() | new.entities.keys()
    found += [Effect("accepted", known.get(key)) for key in sorted(old.suggested - quoted)]
    found += [Effect("suggested", known.get(key)) for key in sorted(new.suggested - quoted)]
    found += [Effect("flagged", known.get(key)) for key in sorted(new.unsure)]
    found += [Effect("settled", known.get(key)) for key in sorted(old.unsure - old.suggested - quoted)]
    known |= old.entities
    return found


def text_changes(ledger: Ledger, document: int, step: Change) -> list[tuple[str, str]]:
    """The runs of words that a step took out of the text, each with those that it put in their place."""
    if not step.edits_text:
        return []
    old, new = ((ledger.texts.find(document, each) or "").split() for each in (step.old_text, step.new_text))
    runs: list[tuple[list[str], list[str]]] = [([], [])]
    for edit in Levenshtein.opcodes(old, new, score_hint=64):
        if edit.tag == "equal":
            runs.append(([], []))
        else:
            runs[-1][0].extend(old[edit.src_start : edit.src_end])
            runs[-1][1].extend(new[edit.dest_start : edit.dest_end])
    return [(" ".join(removed), " ".join(added)) for removed, added in runs if removed or added]
