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
from ner.spans import Bounds
from ner.suggester import Progress, no_progress
from server.documents import scanning
from server.documents.locking import LockedDocument, change_document
from server.documents.offsets import TextEdit
from server.documents.records import Action
from server.documents.state import DocumentState
from server.project import Collection

_EDITED = "the text was edited after it was annotated"
#: Other ways to count, as the length that each gives to a letter with its marks, or to a line end.
_COUNTINGS: dict[str, Callable[[str], int]] = {
    "the offsets were counted with CRLF line ends, and the text now has LF": lambda unit: len(unit) + (unit == "\n"),
    "the offsets were counted with LF line ends, and the text now has CRLF": lambda unit: len(unit) - (unit == "\r\n"),
    "the offsets count UTF-16 units, in which an emoji is two": lambda unit: len(unit.encode("utf-16-le")) // 2,
    "the offsets count bytes, not characters": lambda unit: len(unit.encode()),
    "the offsets were counted with composed letters (NFC)": lambda unit: len(normalize("NFC", unit)),
    "the offsets were counted with decomposed letters (NFD)": lambda unit: len(normalize("NFD", unit)),
}
_UNIT = regex.compile(r"\r\n|\n|.\p{M}*")
_MARK = "a byte-order mark was added or removed"


class Misfit(NamedTuple):
    """The likely cause, and the line as it should be, if that is certain."""

    cause: str
    mended: Line | None = None


@dataclass
class RepairReport:
    documents: int = 0
    moved: int = 0
    #: A sentence for each span that was left as it is, and for each document that could not be written.
    left: list[str] = field(default_factory=list)


def repair(
    collection: Collection, names: Iterable[str] | None = None, author: str = "", progress: Progress = no_progress
) -> RepairReport:
    """Move spans that are astray back onto their words, in these documents or in all. `history` can undo it."""
    scanning.scan(collection)
    action, report = Action("repair", author), RepairReport()
    chosen = [entry.name for entry in collection.documents() if entry.read_problems()] if names is None else [*names]

    def mend(locked: LockedDocument) -> dict[str, Misfit]:
        found, marks = misfits(locked.state, locked.texts), locked.state.annotations
        if mended := {marks.entities[key]: each.mended for key, each in found.items() if each.mended}:
            # Offers move along, or a suggestion that was only moved would look like one that a person corrected.
            suggestions = dict(locked.state.suggestions)
            for old, new in mended.items():
                if old.id in suggestions and suggestions[old.id].span == old.span:
                    suggestions[old.id] = suggestions[old.id]._replace(span=new.span)
            locked.write(
                marks.with_lines(mended.get(line, line) for line in marks.lines), action, suggestions=suggestions
            )
        return found

    for index, name in enumerate(chosen):
        progress("repairing", index / len(chosen))
        try:
            found = change_document(collection, name, mend)
        except UserError as error:
            report.left.append(str(error))
            continue
        left = [f"{collection.name}/{name}.ann: {key} was left: {x.cause}." for key, x in found.items() if not x.mended]
        report.left += left
        report.moved += len(found) - len(left)
        report.documents += len(found) > len(left)
    return report


def misfits(state: DocumentState, wordings: Callable[[], Sequence[str]]) -> dict[str, Misfit]:
    """The spans that are astray, by ID. `wordings` gives the texts that the document has had, newest first."""
    lines = [line for key, line in state.annotations.entities.items() if key in state.misaligned_human]
    if not lines:
        return {}
    text = state.text
    found = _recounted(lines, text)
    for old in wordings():
        if fitted := [line for line in lines if line.id not in found and line.fits(old)]:
            edit = TextEdit(old, text)
            for line in fitted:
                mended = _placed(line, map(edit.moved, line.fragments), text)
                found[line.id] = Misfit(_EDITED if mended else "its own words were changed in the text", mended)
    found |= _searched([line for line in lines if line.id not in found], text)
    return {line.id: found[line.id] for line in lines} | _displaced(state, found, wordings)


def _displaced(
    state: DocumentState, found: Mapping[str, Misfit], wordings: Callable[[], Sequence[str]]
) -> dict[str, Misfit]:
    """Spans that fit only by chance: a moved span lands on each, as an edit put the same name where it stood."""
    marks = state.annotations
    standing = {line.span: line for key, line in marks.entities.items() if not (key in found or key in marks.pending)}
    landed, displaced = [each.mended for each in found.values() if each.mended], {}
    while landed:
        if line := standing.pop(landed.pop().span, None):
            edits = (TextEdit(old, state.text) for old in wordings() if old != state.text and line.fits(old))
            if (edit := next(edits, None)) and (mended := _placed(line, map(edit.moved, line.fragments), state.text)):
                displaced[line.id] = Misfit(_EDITED, mended)
                landed.append(mended)
    return displaced


def _placed(line: Line, fragments: Iterable[Bounds | None], text: str) -> Line | None:
    """The line with other offsets, if they hold the words that it quotes."""
    bounds = [fragment for fragment in fragments if fragment and 0 <= fragment[0] <= fragment[1] <= len(text)]
    if len(bounds) < len(line.fragments):
        return None
    moved = standoff.fragmented(line.id, line.type, bounds, text)
    same = normalize("NFC", moved.tail).rstrip(" ") == normalize("NFC", line.tail).rstrip(" ")
    return moved if same and line.tail.strip() else None


def _recounted(lines: Sequence[Line], text: str) -> dict[str, Misfit]:
    """What the best other way to count explains, if that is most of the lines: one alone may fit by chance."""
    best: dict[str, Misfit] = {}
    for cause, offsets in _countings(text):
        found = {}
        for line in lines:
            fragments = ((offsets.get(start, -1), offsets.get(end, -1)) for start, end in line.fragments)
            if mended := _placed(line, fragments, text):
                found[line.id] = Misfit(cause, mended)
        best = max(best, found, key=len)
        if len(best) == len(lines):
            break
    return best if 2 * len(best) > len(lines) else {}


def _countings(text: str) -> Iterator[tuple[str, dict[int, int]]]:
    """Each cause, with the offset in this text for each offset as it was counted."""
    units = _UNIT.findall(text)
    here = [0, *accumulate(map(len, units))]
    mark = -1 if text.startswith("\ufeff") else 1
    for cause, length in _COUNTINGS.items():
        yield cause, dict(zip(accumulate(map(length, units), initial=0), here, strict=True))
    yield _MARK, {offset + mark: offset for offset in here}
    for cause, length in list(_COUNTINGS.items())[:2]:
        yield f"{cause}, and {_MARK}", dict(zip(accumulate(map(length, units), initial=mark), here, strict=True))


def _searched(lines: Sequence[Line], text: str) -> dict[str, Misfit]:
    """With no earlier wording to go by: words that occur once, and spans that moved as far as such a neighbour."""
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
        places = {placed for fragments in shifted if (placed := _placed(line, fragments, text))}
        if len(places) == 1:
            found[line.id] = Misfit(f"{_EDITED}, it seems", places.pop())
        elif _is_cut_short(line, text):
            found[line.id] = Misfit("the line seems to be cut short")
        else:
            why = "it is unclear where its words now stand" if line.tail in text else "its words are not in the text"
            found[line.id] = Misfit(why)
    return found


def _is_cut_short(line: Line, text: str) -> bool:
    return " ".join(text[start:end] for start, end in line.fragments).startswith(line.tail)
