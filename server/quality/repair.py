"""Why spans no longer fit their text, and moving those whose right place is certain."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import NamedTuple
from unicodedata import normalize

import regex

from brat_plugin import standoff
from brat_plugin.standoff import Line
from ner.errors import UserError
from ner.messages import Message
from ner.spans import Bounds
from ner.suggester import Progress, no_progress
from server.annotation.stepping import OpenStep, take_step
from server.annotation.text_edits import moved_line, with_moved_lines
from server.documents import scanning
from server.documents.locking import LockedDocument
from server.documents.offsets import TextEdit
from server.documents.records import Action
from server.documents.state import DocumentState
from server.project import Collection

_EDITED = Message("the text was edited after it was annotated")
#: Other ways to count offsets, as the length that each gives to a letter with its diacritics, or to a line end.
_COUNTINGS: dict[Message, Callable[[str], int]] = {
    Message("the offsets were counted with CRLF line ends, and the text now has LF"): lambda unit: (
        len(unit) + (unit == "\n")
    ),
    Message("the offsets were counted with LF line ends, and the text now has CRLF"): lambda unit: (
        len(unit) - (unit == "\r\n")
    ),
    Message("the offsets count UTF-16 units, in which an emoji is two"): lambda unit: (
        len(unit.encode("utf-16-le")) // 2
    ),
    Message("the offsets count bytes, not characters"): lambda unit: len(unit.encode()),
    Message("the offsets were counted with composed letters (NFC)"): lambda unit: len(normalize("NFC", unit)),
    Message("the offsets were counted with decomposed letters (NFD)"): lambda unit: len(normalize("NFD", unit)),
}
_UNIT = regex.compile(r"\r\n|\n|.\p{M}*")
_BOM_CHANGED = Message("a byte-order mark was added or removed")


class Misalignment(NamedTuple):
    """The likely cause, and the line as it should be, if that is certain."""

    cause: Message
    repaired: Line | None = None
    #: Whether the offsets were counted in another way, and the text itself was not edited.
    is_miscounted: bool = False
    #: Whether an edit of the text is known or likely to be the cause.
    is_edited: bool = False


@dataclass
class RepairReport:
    action: Action
    documents: int = 0
    moved: int = 0
    #: A sentence for each span that was left as it is, and for each document that could not be written.
    left: list[Message] = field(default_factory=list)
    refusals: list[Message] = field(default_factory=list)


def repair(
    collection: Collection, names: Iterable[str] | None = None, author: str = "", progress: Progress = no_progress
) -> RepairReport:
    """Move misaligned spans back onto their words, in these documents or in all. `history` can undo it."""
    scanning.scan(collection)
    chosen = [row.name for row in collection.documents() if row.read_problems()] if names is None else [*names]
    with take_step(collection, author, Message("moving spans back onto their words"), cause="repair") as step:
        return _repair_all(step, chosen, progress)


def _repair_all(step: OpenStep, names: Sequence[str], progress: Progress) -> RepairReport:
    collection, report = step.collection, RepairReport(step.action)

    def repair_document(locked: LockedDocument) -> dict[str, Misalignment]:
        found, entities = find_misalignments(locked.state, locked.texts), locked.state.annotations.entities
        if repaired := {entities[key]: each.repaired for key, each in found.items() if each.repaired}:
            annotations, suggestions = with_moved_lines(locked.state, repaired)
            locked.write(annotations, step.action, suggestions=suggestions)
        return found

    for index, name in enumerate(names):
        progress(Message("repairing"), index / len(names))
        try:
            found = step.change(name, repair_document)
        except UserError as error:
            report.refusals.append(error.message)
            continue
        file, entities = f"{collection.name}/{name}.ann", step.documents[name].state.annotations.entities
        left = [
            Message(
                "%(file)s: “%(words)s” was left: %(cause)s.",
                file=file,
                words=entities[entity].tail[:60],
                cause=each.cause,
            )
            for entity, each in found.items()
            if not each.repaired
        ]
        report.left += left
        report.moved += len(found) - len(left)
        report.documents += len(found) > len(left)
    return report


def find_misalignments(state: DocumentState, text_versions: Callable[[], Sequence[str]]) -> dict[str, Misalignment]:
    """The misaligned spans, by ID. `text_versions` gives the texts that the document has had, newest first."""
    lines = [line for key, line in state.annotations.entities.items() if key in state.misaligned_human]
    if not lines:
        return {}
    text = state.text
    found = _match_by_counting(lines, text)
    for old in text_versions():
        if fitted := [line for line in lines if line.id not in found and line.fits(old)]:
            edit = TextEdit(old, text)
            for line in fitted:
                repaired = moved_line(line, edit.map_bounds, text)
                found[line.id] = Misalignment(
                    _EDITED if repaired else Message("its own words were changed in the text"), repaired, is_edited=True
                )
    found |= _match_by_search([line for line in lines if line.id not in found], text)
    return {line.id: found[line.id] for line in lines} | _find_displaced(state, found, text_versions)


def _find_displaced(
    state: DocumentState, found: Mapping[str, Misalignment], text_versions: Callable[[], Sequence[str]]
) -> dict[str, Misalignment]:
    """Spans that fit only by chance: a moved span lands on each, as an edit put the same name where it stood."""
    annotations = state.annotations
    standing = {
        line.span: line
        for key, line in annotations.entities.items()
        if not (key in found or key in annotations.pending)
    }
    landed, displaced = [each.repaired for each in found.values() if each.repaired], {}
    while landed:
        if line := standing.pop(landed.pop().span, None):
            edits = (TextEdit(old, state.text) for old in text_versions() if old != state.text and line.fits(old))
            if (edit := next(edits, None)) and (repaired := moved_line(line, edit.map_bounds, state.text)):
                displaced[line.id] = Misalignment(_EDITED, repaired, is_edited=True)
                landed.append(repaired)
    return displaced


def _with_offsets(line: Line, fragments: Iterable[Bounds | None], text: str) -> Line | None:
    """The line with other offsets, if they hold the words that it quotes."""
    bounds = [fragment for fragment in fragments if fragment and 0 <= fragment[0] <= fragment[1] <= len(text)]
    if len(bounds) < len(line.fragments):
        return None
    moved = standoff.fragmented(line.id, line.type, bounds, text)
    same = normalize("NFC", moved.tail).rstrip(" ") == normalize("NFC", line.tail).rstrip(" ")
    return moved if same and line.tail.strip() else None


def _match_by_counting(lines: Sequence[Line], text: str) -> dict[str, Misalignment]:
    """What the best other way to count explains, if that is most of the lines: one alone may fit by chance."""
    best: dict[str, Misalignment] = {}
    for cause, offsets in _offset_maps(text):
        found = {}
        for line in lines:
            fragments = ((offsets.get(start, -1), offsets.get(end, -1)) for start, end in line.fragments)
            if repaired := _with_offsets(line, fragments, text):
                found[line.id] = Misalignment(cause, repaired, is_miscounted=True)
        best = max(best, found, key=len)
        if len(best) == len(lines):
            break
    return best if 2 * len(best) > len(lines) else {}


def _offset_maps(text: str) -> Iterator[tuple[Message, dict[int, int]]]:
    """Each cause, with the offset in this text for each offset as it was counted."""
    units = _UNIT.findall(text)
    here = [0, *accumulate(map(len, units))]
    bom = -1 if text.startswith("\ufeff") else 1
    for cause, length in _COUNTINGS.items():
        yield cause, dict(zip(accumulate(map(length, units), initial=0), here, strict=True))
    yield _BOM_CHANGED, {offset + bom: offset for offset in here}
    for cause, length in list(_COUNTINGS.items())[:2]:
        both = Message("%(cause)s, and %(other)s", cause=cause, other=_BOM_CHANGED)
        yield both, dict(zip(accumulate(map(length, units), initial=bom), here, strict=True))


def _match_by_search(lines: Sequence[Line], text: str) -> dict[str, Misalignment]:
    """With no earlier text version to go by: words that occur once, and spans that moved as far as such a neighbour."""
    quotes = Counter(line.tail for line in lines)
    shifts = {}
    for line in lines:
        if quotes[line.tail] == 1 and not _is_cut_short(line, text) and text.count(line.tail) == 1:
            start = text.index(line.tail)
            if not re.search(r"\w", text[max(start - 1, 0) : start] + text[start + len(line.tail) :][:1]):
                shifts[line.span.start] = start - line.span.start
    anchors, found = sorted(shifts), {}
    for line in lines:
        index = bisect_left(anchors, line.span.start)
        near = {shifts[anchor] for anchor in anchors[max(index - 1, 0) : index + 1]}
        shifted = ([(start + by, end + by) for start, end in line.fragments] for by in near)
        places = {placed for fragments in shifted if (placed := _with_offsets(line, fragments, text))}
        if len(places) == 1:
            found[line.id] = Misalignment(Message("%(cause)s, it seems", cause=_EDITED), places.pop(), is_edited=True)
        elif _is_cut_short(line, text):
            found[line.id] = Misalignment(Message("the line seems to be cut short"))
        elif line.tail in text:
            found[line.id] = Misalignment(Message("it is unclear where its words now stand"))
        else:
            found[line.id] = Misalignment(Message("its words are not in the text"))
    return found


def _is_cut_short(line: Line, text: str) -> bool:
    return " ".join(text[start:end] for start, end in line.fragments).startswith(line.tail)
