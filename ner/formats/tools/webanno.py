"""WebAnno TSV 3, which INCEpTION exports: a token on each line, and a column for each feature of each layer."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from ner.errors import UserError
from ner.formats import offsets
from ner.formats.labelled import Labelled, lines_of
from ner.formats.reading import Contents, InputFile
from ner.formats.tags import locate_tokens
from ner.messages import Message
from ner.spans import Span

_ROW = re.compile(r"(\d{1,9})-\d+(\.\d+)?\t(\d{1,9})-(\d{1,9})\t([^\t]*)\t?(.*)")
#: One of the annotations that a cell stacks with `|`: its value, and the number that it has on all its tokens.
_STACKED = re.compile(r"((?:\\.|[^|\[\\])+)(?:\[(\d+)\])?")
_ESCAPED = re.compile(r"\\(->|[\\\[\]|_;*tnr])")
_NAMES = re.compile(r"name|entit|\bner\b", re.IGNORECASE)
_NO_TYPE = Message("spans with no type")
_OTHER_LAYERS = Message("values of other layers and features, such as relations")


class _Row(NamedTuple):
    sentence: int
    #: Whether it is a part of the token before, which an annotation starts or ends in.
    is_part: bool
    #: In UTF-16 units from the start of the document.
    start: int
    end: int
    token: str
    cells: list[str]
    #: The lines of `#Text=` that stand above it.
    text: str


def is_webanno(file: InputFile) -> bool:
    return file.text().startswith("#FORMAT=WebAnno")


def read_file(file: InputFile) -> Contents:
    """The sentences with their tokens, and the spans of one feature."""
    lines = lines_of(file.text())
    columns, span_columns = _columns(lines)
    rows = list(_rows(lines, len(columns), file.label))
    filled = Counter(index for row in rows for index, cell in enumerate(row.cells) if _has_value(cell))
    # DKPro's layer of named entities has the type in `value`, and a link to a knowledge base in `identifier`.
    ranked = sorted(
        span_columns, key=lambda i: (not filled[i], not _NAMES.search(columns[i]), columns[i].endswith(".identifier"))
    )
    if not ranked:
        return Contents([each._replace(unlabelled=True) for each in _sentences(rows, None, Counter())])
    choices = {columns[index]: columns[index] for index in span_columns}
    column = columns.index(file.guess("layer", Message("Layer of the names"), columns[ranked[0]], choices))
    left_out = Counter({_OTHER_LAYERS: filled.total() - filled[column]})
    notes = [
        Message(
            "%(file)s has several layers. Its names are those of %(layer)s.", file=file.label, layer=columns[column]
        )
    ]
    return Contents(_sentences(rows, column, left_out), notes * (sum(bool(filled[i]) for i in ranked) > 1), left_out)


def _columns(lines: Sequence[str]) -> tuple[list[str], list[int]]:
    """Each column as `Layer.feature`, and which of them belong to spans and not to links."""
    columns, span_columns = list[str](), list[int]()
    for line in lines:
        if line.startswith("#T_"):
            layer, *features = line.rstrip("\t ")[6:].split("|")
            for feature in features or [""]:
                is_link = feature.startswith("ROLE_") or bool(columns and ".ROLE_" in columns[-1])
                if line.startswith("#T_SP=") and not is_link:
                    span_columns.append(len(columns))
                columns.append(f"{layer.rpartition('.')[2]}.{feature}")
    return columns, span_columns


def _rows(lines: Sequence[str], width: int, label: str) -> Iterator[_Row]:
    text: list[str] = []
    for number, line in enumerate(lines, 1):
        if line.startswith("#Text="):
            text.append(_unescape(line[6:].rstrip("\t")))
        elif (row := _ROW.fullmatch(line)) and len(cells := row[6].split("\t")) >= width:
            yield _Row(int(row[1]), bool(row[2]), int(row[3]), int(row[4]), _unescape(row[5]), cells, "\n".join(text))
            text = []
        elif line.strip() and not line.startswith("#"):
            raise UserError(
                "%(file)s, line %(line)d, is not a line of WebAnno TSV 3: %(text)s. Export it again in that format.",
                file=label,
                line=number,
                text=repr(line[:60]),
            )


def _sentences(rows: Sequence[_Row], column: int | None, left_out: Counter[Message]) -> list[Labelled]:
    """Sentences that a name runs across become one."""
    groups: list[list[_Row]] = []
    for _, group in groupby(rows, key=lambda row: row.sentence):
        sentence = list(group)
        if groups and (_numbers(groups[-1][-1], column) & _numbers(sentence[0], column)):
            groups[-1] += sentence
        else:
            groups.append(sentence)
    return [_sentence(group, column, left_out) for group in groups]


def _sentence(rows: Sequence[_Row], column: int | None, left_out: Counter[Message]) -> Labelled:
    words = [row.token for row in rows if not row.is_part]
    text = " ".join(row.text for row in rows if row.text)
    text, tokens = locate_tokens(words, text)
    spans: dict[object, Span] = {}
    places, whole, start, end = iter(tokens), rows[0], 0, 0
    for row in rows:
        if not row.is_part:
            whole, (start, end) = row, next(places)
            span = Span(start, end, "")
        else:
            inside = Span(max(row.start - whole.start, 0), row.end - whole.start, "")
            span = offsets.recount(offsets.Marked(text[start:], [(inside, "")]), offsets.UTF16)[0].shifted(start)
        for kind, number in _annotations(row, column):
            earlier = spans.get(key := number or len(spans), span)
            spans[key] = Span(min(earlier.start, span.start), min(max(earlier.end, span.end), len(text)), kind)
    left_out[_NO_TYPE] += sum(span.type == "*" for span in spans.values())
    typed = [span._replace(type=_unescape(span.type)) for span in spans.values() if span.type != "*"]
    return Labelled(text, typed).as_record(tokens=tokens)


def _annotations(row: _Row, column: int | None) -> list[tuple[str, str]]:
    return [] if column is None or row.cells[column] == "_" else _STACKED.findall(row.cells[column])


def _numbers(row: _Row, column: int | None) -> set[str]:
    return {number for _, number in _annotations(row, column) if number}


def _has_value(cell: str) -> bool:
    return any(value not in ("_", "*") for value, _ in _STACKED.findall(cell))


def _unescape(text: str) -> str:
    return _ESCAPED.sub(lambda match: {"t": "\t", "n": "\n", "r": "\r"}.get(match[1], match[1]), text)
