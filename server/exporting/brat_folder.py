"""Documents and configuration as stock Brat would have them, had people done all the work."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate, count

from brat_plugin import standoff
from brat_plugin.config import conf
from brat_plugin.standoff import Line
from brat_plugin.standoff.annotations import FIRST_ID, SUGGESTED, UNSURE
from ner.messages import Message
from ner.spans import Segment, overlap
from server.exporting.selection import SelectedDocument
from server.project import Collection

_OUR_ID = re.compile(r"([A-Z#])([0-9]{6,12})")


def clean_document(
    selected: SelectedDocument, cuts: Sequence[Segment], left_out: Counter[Message]
) -> tuple[str, list[Line]]:
    """The text without the `cuts`, and the lines that remain. Silver data keeps its suggestions, with their marker."""
    state, annotations = selected.state, selected.state.annotations
    removed = {key for key, line in annotations.entities.items() if any(overlap(line.span, cut) for cut in cuts)}
    removed |= annotations.unsure | state.misaligned | (set() if selected.silver else annotations.suggested)
    lines = []
    for line in annotations.unstamped().lines:
        if line.type:
            lines.append(line)
        elif line.content.strip():
            left_out[Message("lines that Brat cannot read")] += 1
    while dependent := [line for line in lines if line.id in removed or not removed.isdisjoint(line.targets)]:
        removed.update(line.id for line in dependent if line.id != "*")
        left_out[Message("links and notes on spans that stayed out")] += sum(
            not line.fragments and line.type not in (SUGGESTED, UNSURE) for line in dependent
        )
        dropped = set(dependent)
        lines = [line for line in lines if line not in dropped]
    starts, ends = [cut.start for cut in cuts], [cut.end for cut in cuts]
    text = "".join(state.text[start:end] for start, end in zip([0, *ends], [*starts, None], strict=True))
    shifts = [0, *accumulate(cut.end - cut.start for cut in cuts)]
    for index, line in enumerate(lines):
        if line.fragments and (shift := shifts[bisect_right(ends, line.span.start)]):
            moved = ((start - shift, end - shift) for start, end in line.fragments)
            lines[index] = standoff.fragmented(line.id, line.type, moved, text)
    return text, lines


def renumber(lines: Sequence[Line]) -> list[Line]:
    """Replace our IDs by the lowest free ones, as Brat numbers its own. All lines end in LF."""
    taken, numbers = {line.id for line in lines}, {letter: count(1) for letter in {line.id[0] for line in lines}}
    new = {}
    for line in lines:
        if (ours := _OUR_ID.fullmatch(line.id)) and int(ours[2]) >= FIRST_ID:
            new[line.id] = next(key for number in numbers[ours[1]] if (key := f"{ours[1]}{number}") not in taken)
    result = []
    for line in lines:
        fields = line.content.removeprefix("\ufeff").split("\t", 2)
        for index in (0,) if line.fragments else (0, 1):
            fields[index] = _OUR_ID.sub(lambda key: new.get(key[0], key[0]), fields[index])
        result.append(line._replace(raw="\t".join(fields) + "\n"))
    return result


def clean_configuration(collection: Collection, documents: Iterable[str], *, silver: bool) -> dict[str, bytes]:
    """The `.conf` files that apply to these documents, by their path in the export, without comments or our markers."""
    markers = (UNSURE,) if silver else (UNSURE, SUGGESTED)
    ours = re.compile(rf"\s*(#|!?({'|'.join(markers)})\s)")
    folders = {collection.folder, *((collection.folder / name).parent for name in documents)}
    files = {}
    for folder in sorted(folders):
        for name in conf.FILES:
            if path := conf.nearest(collection.project.data, folder, name):
                lines = conf.read(path).removeprefix("\ufeff").splitlines(keepends=True)
                inside = path.is_relative_to(collection.folder)
                place = path.relative_to(collection.folder).as_posix() if inside else name
                files[place] = "".join(line for line in lines if not ours.match(line)).lstrip().encode()
    return files
