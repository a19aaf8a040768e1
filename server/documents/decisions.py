"""What people decided, read from two states of an `.ann` file."""

from collections.abc import Mapping
from typing import NamedTuple

from brat_plugin.standoff import Line
from brat_plugin.standoff.annotations import Annotations
from ner.spans import Source, Suggestion, overlap
from server.storage.decisions import DecisionKind

#: An outside change that removes this many human spans, and at least half of them, is reported as a loss.
_MANY_SPANS = 5


class Decision(NamedTuple):
    kind: DecisionKind
    #: The entity before a correction or a rejection, or else the new one.
    line: Line
    #: Whether it was a suggestion, and not a human span.
    suggested: bool


def decisions(before: Annotations, after: Annotations, text: str) -> list[Decision]:
    """The decisions that lead from one state to the next. A span that only got another ID is none."""
    found = []
    before_keys = {_span_key(line) for line in before.human.values()}
    after_keys = {_span_key(line) for line in after.human.values()}
    explained = set()
    arrived = {line.fragments: line for line in after.human.values() if _span_key(line) not in before_keys}
    for key, old in before.entities.items():
        suggested, new = key in before.suggested, after.human.get(key)
        if suggested and not new:  # A name on its very words corrects it, whatever ID that has.
            new = arrived.get(old.fragments)
        if (not suggested and _span_key(old) in after_keys) or (key in after.suggested and key in after.entities):
            continue
        if _span_key(old) in after_keys:
            found.append(Decision("accepted", old, suggested))
            explained.add(_span_key(old))
        # Stock Brat gives the ID of a span that was just deleted to the next new one.
        elif new and (suggested or overlap(old.span, new.span) or not old.fits(text)):
            explained.add(_span_key(new))
            # Offsets that did not fit the text were mended, which says nothing against them.
            if old.fits(text):
                found.append(Decision("corrected", old, suggested))
        elif old.fits(text):
            found.append(Decision("rejected", old, suggested))
    added = (
        line for line in after.human.values() if _span_key(line) not in before_keys and _span_key(line) not in explained
    )
    return found + [Decision("added", line, False) for line in added]


def without_sources(decided: list[Decision], name: str, suggestions: Mapping[str, Suggestion]) -> list[Decision]:
    """Without the source spans that were accepted along with their translations, in the document of that name."""
    sources = {
        suggestions[line.id].source for kind, line, _ in decided if kind != "rejected" and line.id in suggestions
    }
    return [each for each in decided if each.kind != "accepted" or Source(name, each.line.span) not in sources]


def is_lost_write(old: bytes, new: bytes) -> bool:
    """Whether a file that another program changed was cut or set back, so that what it lacks is no rejection."""
    before, after = Annotations.parse(old), Annotations.parse(new)
    if before.revision != after.revision:
        return True
    cut_in_a_line = old.startswith(new) and bool(old[len(new) :].strip()) and not new.endswith(b"\n")
    # With no stamp to go missing, or only lines after it, the size of the loss is all that tells.
    kept = {_span_key(line) for line in after.entities.values()}
    gone = sum(key not in after.entities and _span_key(line) not in kept for key, line in before.human.items())
    # A stock Brat appends and keeps the stamp, so an older copy lacks the newest spans and has none of its own.
    newest = list(before.human)[len(before.human) - gone :]
    set_back = gone > 1 and after.human.keys() <= before.human.keys() and after.entities.keys().isdisjoint(newest)
    return cut_in_a_line or set_back or gone >= max(_MANY_SPANS, len(before.human) / 2)


def vanished(before: Annotations, after: Annotations) -> bool:
    """Whether human work of the first state is missing from the second."""
    kept = {line.content for line in after.lines}
    missing = (line for line in before.without(before.pending).unstamped().lines if line.content not in kept)
    pending_again = not after.suggested.isdisjoint(before.human)
    return (before.done and not after.done) or pending_again or any(line.type for line in missing)


def _span_key(line: Line) -> tuple[object, ...]:
    """What identifies an entity apart from its ID."""
    return line.fragments, line.type
