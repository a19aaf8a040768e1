"""What people decided, read from two states of an `.ann` file."""

from typing import Literal, NamedTuple

from brat_plugin.marks import Annotations
from brat_plugin.standoff import Line

Kind = Literal["accepted", "corrected", "rejected", "added"]


class Decision(NamedTuple):
    kind: Kind
    #: The entity before a correction or a rejection, or else the new one.
    line: Line
    #: Whether it was a suggestion, and not a human span.
    suggested: bool


def decisions(before: Annotations, after: Annotations, text: str) -> list[Decision]:
    """The decisions that lead from one state to the next. A span that only got another ID is none."""
    found = []
    had = {_form(line) for line in before.human.values()}
    has = {_form(line) for line in after.human.values()}
    explained = set()
    for key, old in before.entities.items():
        suggested, new = key in before.suggested, after.human.get(key)
        if (not suggested and _form(old) in has) or (key in after.suggested and key in after.entities):
            continue
        if _form(old) in has:
            found.append(Decision("accepted", old, suggested))
            explained.add(_form(old))
        elif new:
            explained.add(_form(new))
            # Offsets that did not fit the text were mended, which says nothing against them.
            if old.fits(text):
                found.append(Decision("corrected", old, suggested))
        elif old.fits(text):
            found.append(Decision("rejected", old, suggested))
    added = (line for line in after.human.values() if _form(line) not in had and _form(line) not in explained)
    return found + [Decision("added", line, False) for line in added]


def is_lost_write(old: bytes, new: bytes, *, witnessed: bool) -> bool:
    """Whether the file was cut or set back, so that what it lacks is nobody's verdict.

    `witnessed` says that we passed the edit on to Brat ourselves.
    """
    if Annotations.parse(new).revision != Annotations.parse(old).revision:
        return True
    if witnessed or not old.startswith(new) or not old[len(new) :].strip():
        return False
    return not new.endswith(b"\n")


def vanished(before: Annotations, after: Annotations) -> bool:
    """Whether human work of the first state is missing from the second."""
    kept = {line.content for line in after.lines}
    lacks = (line for line in before.without(before.pending).unstamped().lines if line.content not in kept)
    return (before.done and not after.done) or any(line.type for line in lacks)


def _form(line: Line) -> tuple[object, ...]:
    return line.fragments, line.type
