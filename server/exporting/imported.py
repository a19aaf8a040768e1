"""The records that documents were imported from, found again after a rename or an edit of the text."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from pathlib import Path

from rapidfuzz.distance import Indel

from brat_plugin.standoff.documents import document_names
from ner.formats import records
from ner.formats.records import Record
from ner.spans import Bounds, Span
from server.documents.state import DocumentState
from server.project import Collection

#: Texts are compared by line, what differs by word, and then by character, so that no line borrows another's letters.
_UNITS = (r"[^\n]*\n|[^\n]+", r"\S+\s*|\s+", ".")


class ImportedRecords:
    def __init__(self, collection: Collection) -> None:
        self._collection = collection

    def of(self, state: DocumentState) -> Sequence[Record]:
        """A document's records, where they now stand. Most documents have none."""
        if not self._path(state.name, records.SUFFIX).is_file():
            return self._orphans.get(state.text, ())
        text, found = self._read(state.name)
        return found if text == state.text else list(_follow_edit(found, text, state.text))

    @cached_property
    def _orphans(self) -> dict[str, list[Record]]:
        """By their text, the records that stayed behind when somebody moved only the `.txt` and the `.ann`."""
        names = sorted(document_names(self._collection.folder, suffix=records.SUFFIX))
        return dict(self._read(name) for name in names if not self._path(name, ".txt").exists())

    def _read(self, name: str) -> tuple[str, list[Record]]:
        label = f"{self._collection.name}/{name}{records.SUFFIX}"
        return records.parse(self._path(name, records.SUFFIX).read_bytes(), label)

    def _path(self, name: str, suffix: str) -> Path:
        return self._collection.folder / (name + suffix)


def _follow_edit(found: Sequence[Record], old: str, new: str) -> Iterator[Record]:
    """The records of which half is left, each on whole lines, with the tokens and spans that nothing has touched."""
    moved, done = dict(_surviving(old, new)), 0

    def follow(record: Record, bounds: Bounds, origin: int) -> Bounds | None:
        start, end = (record.start + offset for offset in bounds)
        first, length = moved.get(start, -1), end - start
        is_same = first >= 0 and _in_context(old, start, end) == _in_context(new, first, first + length)
        return (first - origin, first + length - origin) if is_same else None

    for record in found:
        left = [moved[offset] for offset in range(record.start, record.end) if moved.get(offset, -1) >= done]
        if not left or 2 * len(left) < record.length:
            continue
        start = max(new.rfind("\n", 0, left[0]) + 1, done)
        done = start + len(new[start : f"{new}\n".find("\n", left[-1] + 1)].rstrip("\r"))
        tokens = [token for each in record.tokens if (token := follow(record, each, start))]
        spans = [Span(*bounds, span.type) for span in record.spans if (bounds := follow(record, span.bounds, start))]
        yield record._replace(start=start, length=done - start, tokens=tokens, spans=spans)


def _in_context(text: str, start: int, end: int) -> tuple[bool, str, bool]:
    """The words, and whether a letter touches them on either side."""
    return text[max(start - 1, 0) : start].isalnum(), text[start:end], text[end : end + 1].isalnum()


def _surviving(old: str, new: str, units: Sequence[str] = _UNITS) -> Iterator[tuple[int, int]]:
    """The old and the new offset of each character that survives an edit."""
    pieces = [re.findall(units[0], text, re.DOTALL) for text in (old, new)]
    before, after = ([0, *accumulate(map(len, each))] for each in pieces)
    done, new_done = 0, 0
    for block in Indel.opcodes(pieces[0], pieces[1]).as_matching_blocks():
        start, new_start, end = before[block.a], after[block.b], before[block.a + block.size]
        if units[1:] and start > done and new_start > new_done:
            inside = _surviving(old[done:start], new[new_done:new_start], units[1:])
            yield from ((done + offset, new_done + new_offset) for offset, new_offset in inside)
        done, new_done = end, new_start + end - start
        yield from zip(range(start, done), range(new_start, new_done), strict=True)
