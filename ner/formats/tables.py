"""Reading CSV and TSV text as spreadsheets really save it."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from ner.errors import UserError
from ner.messages import Message, Value

# Among delimiters that fit equally well, the one least likely to be part of a cell comes first.
_DELIMITERS = "\t|;,"
#: How many rows tell the delimiter, and how far down the header may be.
_SAMPLE = 50
# A cell may hold a whole article, and the size of a file is limited elsewhere.
csv.field_size_limit(2**31 - 1)
_DECLARATION = re.compile(r'"?sep=(.)"?[,;\t]*(?=[\r\n])', re.IGNORECASE)


class Row(NamedTuple):
    """Cells exactly as written, and the line of the file on which they start."""

    line: int
    cells: list[str]


class Table(NamedTuple):
    """`header` holds the column names, stripped and in lower case. It is empty if the table has none."""

    header: list[str]
    rows: list[Row]


def read_table(text: str, label: Value, is_header: Callable[[list[str]], bool], *, as_written: bool = False) -> Table:
    """The rows of a table, without a byte-order mark, blank rows, repeated headers or a title above the table.

    Cells may be separated by commas, semicolons, tabs or bars, and rows may differ in length. The header is the first
    row near the top that `is_header` accepts, given its cells as `Table.header` holds them. Errors name `label`.
    With `as_written`, the header that is returned keeps its capitals.
    """
    text = text.removeprefix("\ufeff")
    if declared := _DECLARATION.match(text):
        text = text[declared.end() :]
    delimiter = declared[1] if declared else max(_DELIMITERS, key=lambda candidate: _delimiter_score(text, candidate))
    rows = _read_rows(text, label, delimiter)
    for index, row in enumerate(rows[:_SAMPLE]):
        if is_header(header := [cell.strip().lower() for cell in row.cells]):
            header = [cell.strip() for cell in row.cells] if as_written else header
            return Table(header, [other for other in rows[index:] if other.cells != row.cells])
    # With no header, a title is known only by having one cell where most rows have more.
    wide = [sum(bool(cell.strip()) for cell in row.cells) > 1 for row in rows[:_SAMPLE]]
    return Table([], rows[wide.index(True) :] if 2 * sum(wide) > len(wide) else rows)


def _delimiter_score(text: str, delimiter: str) -> int:
    """How many of the first rows the delimiter cuts into the same number of cells; 0 if it leaves most whole."""
    widths: list[int] = []
    try:
        widths.extend(len(row.cells) for row in islice(_rows(text[:200_000], delimiter, strict=False), _SAMPLE))
    except csv.Error:
        return 0
    cut = Counter(width for width in widths if width > 1)
    return max(cut.values()) if cut and 3 * cut.total() >= len(widths) else 0


def _read_rows(text: str, label: Value, delimiter: str) -> list[Row]:
    rows: list[Row] = []
    try:
        rows.extend(_rows(text, delimiter))
    except csv.Error as error:
        if delimiter in ",;":
            where = Message("after line %(line)d", line=rows[-1].line) if rows else Message("in its first row")
            raise UserError(
                "%(file)s cannot be read as a table %(place)s. Check the quotation marks there.",
                file=label,
                place=where,
                terminal=f"({error})",
            ) from None
        # Programs that write tabs or bars, and people who type one name a line, take a quotation mark as plain text.
        lines = enumerate(re.split(r"\r\n?|\n", text), 1)
        return [Row(number, line.split(delimiter)) for number, line in lines if line.replace(delimiter, "").strip()]
    return rows


def _rows(text: str, delimiter: str, *, strict: bool = True) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, strict=strict)
    line = 1
    for cells in reader:
        if "".join(cells).strip():
            yield Row(line, cells)
        line = reader.line_num + 1
