"""The annotations of an `.ann` file, with the lines that we add: `Suggested` and `Unsure` markers, and the stamp.

Those lines are format 1. A stamp of a later format will end in `format N`, and is refused here.
"""

import re
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from brat_plugin import standoff
from brat_plugin.standoff import Line
from ner.spans import Span

SUGGESTED = "Suggested"
UNSURE = "Unsure"
FIRST_ID = 100001
_STAMP_ID = "#100000"
_STAMP = re.compile(r"rev ([0-9]{1,12}) next ([0-9]{1,12})( done)?")
_NUMBER = re.compile(r"[A-Z#]([0-9]{6,12})")
_NOTE = "AnnotatorNotes"


class Stamp(NamedTuple):
    """Which write of ours a file descends from, the next number that is free for an ID, and whether it is done."""

    revision: int = 0
    next_id: int = FIRST_ID
    done: bool = False


class Annotations:
    """The lines of one file. Every change returns a new value and leaves all other lines as they were."""

    def __init__(self, lines: Iterable[Line] = (), next_id: int = FIRST_ID) -> None:
        self.lines = tuple(lines)
        self._least_next_id = next_id

    @classmethod
    def parse(cls, content: bytes, next_id: int = FIRST_ID) -> "Annotations":
        """Read a file. IDs below `next_id` are known to have been used, whatever the file says."""
        return cls(standoff.parse(content), next_id)

    def to_bytes(self) -> bytes:
        return standoff.serialise(self.lines)

    @cached_property
    def stamp(self) -> Stamp | None:
        """None where the stamp is missing or cut short."""
        found = (_STAMP.fullmatch(line.tail.strip()) for line in reversed(self.lines) if line.id == _STAMP_ID)
        return next((Stamp(int(match[1]), int(match[2]), bool(match[3])) for match in found if match), None)

    @property
    def revision(self) -> int:
        return self.stamp.revision if self.stamp else 0

    @property
    def done(self) -> bool:
        return self.stamp is not None and self.stamp.done

    @property
    def too_new(self) -> bool:
        """Whether a later release marked this file in a format that we do not know."""
        return any(line.id == _STAMP_ID and " format " in line.tail for line in self.lines)

    @cached_property
    def next_id(self) -> int:
        used = (int(match[1]) + 1 for line in self.lines if (match := _NUMBER.fullmatch(line.id)))
        return max(self._least_next_id, self.stamp.next_id if self.stamp else FIRST_ID, *used)

    @cached_property
    def entities(self) -> dict[str, Line]:
        """The text-bound lines by ID. Of two with one ID, Brat reads the first."""
        found: dict[str, Line] = {}
        for line in self.lines:
            if line.fragments:
                found.setdefault(line.id, line)
        return found

    @cached_property
    def suggested(self) -> frozenset[str]:
        """The IDs that carry the `Suggested` marker."""
        return frozenset(line.targets[0] for line in self.lines if _is_marker(line, SUGGESTED))

    @cached_property
    def unsure(self) -> frozenset[str]:
        return frozenset(line.targets[0] for line in self.lines if _is_marker(line, UNSURE))

    @cached_property
    def human(self) -> dict[str, Line]:
        return {key: line for key, line in self.entities.items() if key not in self.suggested}

    @cached_property
    def pending(self) -> dict[str, Line]:
        """The suggestions that wait for an annotator; those flagged as unsure wait for the lead instead."""
        return {key: line for key, line in self.entities.items() if key in self.suggested and key not in self.unsure}

    @cached_property
    def replaceable(self) -> dict[str, Line]:
        """The pending suggestions that a model may withdraw: our own, on which no line but the marker depends."""
        used = {key for line in self.lines if not _is_marker(line, SUGGESTED) for key in line.targets}
        return {key: line for key, line in self.pending.items() if key not in used and _NUMBER.fullmatch(key)}

    @property
    def only_suggestions(self) -> bool:
        """Whether it has no line but pending suggestions, their markers and the stamp."""
        return all(
            line.id in self.pending or line.id == _STAMP_ID or _is_marker(line, SUGGESTED) for line in self.lines
        )

    def suggested_from(self, number: int) -> set[str]:
        """The IDs of the replaceable suggestions that were made once `next_id` had reached this number."""
        return {key for key in self.replaceable if int(key[1:]) >= number}

    def note(self, identifier: str) -> Line | None:
        """The annotators' note on an entity."""
        return next((line for line in self.lines if line.type == _NOTE and identifier in line.targets), None)

    def with_lines(self, lines: Iterable[Line]) -> "Annotations":
        """Other lines for the same document, so that IDs that were used stay used."""
        return Annotations(lines, self.next_id)

    def with_suggestions(self, spans: Sequence[Span], text: str) -> "Annotations":
        """With new suggestions, numbered from `next_id`. A file cut after a marker cannot look like an acceptance."""
        lines = list(self.lines)
        for number, span in enumerate(spans, self.next_id):
            marker = standoff.attribute(f"A{number}", SUGGESTED, f"T{number}")
            lines += marker, standoff.text_bound(f"T{number}", span, text)
        return self.with_lines(lines)

    def with_span(self, span: Span, text: str) -> "Annotations":
        """With a new human span, whose number is `next_id`."""
        return self.with_lines([*self.lines, standoff.text_bound(f"T{self.next_id}", span, text)])

    def with_accepted(self, identifiers: Collection[str]) -> "Annotations":
        """With these entities as human work: neither suggested nor unsure."""
        return self.with_lines(
            line for line in self.lines if not (_is_marker(line, SUGGESTED, UNSURE) and line.targets[0] in identifiers)
        )

    def with_replaced(self, new: Line) -> "Annotations":
        """With the line of that ID replaced where it stands, so that all that refers to it survives."""
        old = next(line for line in self.lines if line.id == new.id)
        return self.with_lines(new if line is old else line for line in self.lines)

    def without(self, identifiers: Collection[str]) -> "Annotations":
        """Without these IDs, and the attributes, comments and normalisations that describe them."""
        return self.with_lines(
            line
            for line in self.lines
            if line.id not in identifiers and not (_describes(line) and line.targets[0] in identifiers)
        )

    def links(self, identifier: str) -> list[Line]:
        """The relations, events and equivalences in which an entity takes part."""
        return [line for line in self.lines if identifier in line.targets and not _describes(line)]

    def with_unsure(self, identifier: str, words: str) -> "Annotations":
        """With an entity flagged as unsure, and the words added to its note."""
        number, result = self.next_id, self
        if identifier not in self.unsure:
            result = self.with_lines([*self.lines, standoff.attribute(f"A{number}", UNSURE, identifier)])
        if not words.strip():
            return result
        if note := self.note(identifier):
            return result.with_replaced(standoff.comment(note.id, _NOTE, identifier, f"{note.tail} / {words}"))
        return result.with_lines([*result.lines, standoff.comment(f"#{number}", _NOTE, identifier, words)])

    def without_truncated_line(self) -> "Annotations":
        """Without a last line of ours that was cut short. Half a marker may point at a human's span."""
        last = self.lines[-1].raw if self.lines else "\n"
        if last.endswith("\n"):
            return self
        # Its number is in the line itself or the one before, or else it is the next that is free.
        near = [int(match[1]) for line in self.lines[-2:] if (match := _NUMBER.fullmatch(line.id))]
        numbers = {self.next_id, *near}
        starts = [f"{_STAMP_ID}\t.", *(start for n in numbers for start in (f"A{n}\t{SUGGESTED} T{n}", f"T{n}\t."))]
        cut = any(start.startswith(last) and start != last for start in starts)
        return self.with_lines(self.lines[:-1]) if cut else self

    def unstamped(self) -> "Annotations":
        return self.with_lines(line for line in self.lines if line.id != _STAMP_ID)

    def stamped(self, revision: int, *, done: bool) -> "Annotations":
        words = f"rev {revision} next {self.next_id}" + (" done" if done else "")
        return self.with_lines([*self.unstamped().lines, standoff.comment(_STAMP_ID, "STATUS", _STAMP_ID, words)])


def _is_marker(line: Line, *kinds: str) -> bool:
    return line.type in kinds and line.id[0] in "AM"


def _describes(line: Line) -> bool:
    return bool(line.targets) and line.id[0] in "AMN#"
