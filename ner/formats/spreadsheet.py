"""CSV that a spreadsheet opens with every letter intact, and without running any of it."""

import csv
import io
from collections.abc import Iterable


def write(rows: Iterable[Iterable[object]]) -> str:
    """With the byte-order mark by which Excel knows UTF-8. A cell that could be a formula gets a leading apostrophe."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_escape_formula, row) for row in rows)
    return "\ufeff" + text.getvalue()


def _escape_formula(cell: object) -> object:
    risky = isinstance(cell, str) and (cell.lstrip().startswith(tuple("=+-@＝＋－＠")) or cell.startswith(("\t", "\r")))
    return f"'{cell}" if risky else cell
