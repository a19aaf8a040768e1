"""Verses in tables: a reference and a text on each line, or a column for each side."""

import re
from collections.abc import Sequence

from ner.errors import UserError
from ner.formats.labelled import Labelled, lines_of
from ner.formats.reading import InputFile
from ner.formats.tables import Row, Table, read_table
from ner.messages import Message
from projector.formats import TABLE, columns, references
from projector.formats.columns import cell
from projector.formats.references import Reference, VerseText

_QUOTED_CELL = re.compile(r'(?<![^\t\r\n])"(?:[^"\t]|"")*+"(?![^\t\r\n])')
_LEADING = re.compile(r'"?([^\t,;|"]{1,50}(?:(?<=\d),\d[^\t,;|"]{0,9})?)"?([\t,;|])')
_SPACED = re.compile(r"^([\w. ]{2,25} \d{1,3}[:,.]\d{1,3}(?:[-–]\d{1,3})?) +(?![ ,;|])", re.MULTILINE)
_SAMPLE = 20


def is_table(file: InputFile) -> bool:
    return file.suffix in TABLE.other_suffixes or _starts_with_references(file.text())


def has_references(file: InputFile) -> bool:
    """Whether it is a table of verses, and not some other table."""
    top = "\n".join(lines_of(file.text()[:20_000])[:_SAMPLE])
    try:
        table = _table(_insert_tabs(top), file.label, ())
    except UserError:  # The last line may end inside a quoted cell.
        return _starts_with_references(top)
    keys = columns.reference_columns(table)
    return any((found := columns.reference(row, keys)) and found.chapter != references.NO_CHAPTER for row in table.rows)


def _starts_with_references(text: str) -> bool:
    """Whether most lines start with a reference. Only a tab sets off one with no book: prose may start `2020,`."""
    lines = [line for line in lines_of(_insert_tabs(text[:20_000])) if line.strip(" \t,;")][:_SAMPLE]
    cells = filter(None, map(_LEADING.match, lines))
    count = sum(
        bool((found := references.parse(each[1])) and (each[2] == "\t" or references.is_known(found))) for each in cells
    )
    return 2 * count >= len(lines) > 0


def _insert_tabs(text: str) -> str:
    """With a tab after each reference, in a file that has only a space there."""
    first = _SPACED.search(text, 0, 500)
    spaced = first and "\t" not in text and (found := references.parse(first[1])) and references.is_known(found)
    return _SPACED.sub("\\1\t", text) if spaced else text


def read_file(file: InputFile) -> list[VerseText]:
    """A table with references and one column of text."""
    label = file.label
    table = _table(_insert_tabs(file.text()), label, ())
    if not table.rows:
        return []
    numbered, texts = _add_references(table, label)
    texts = [index for index in texts if columns.role(table, index) == "text"] or texts
    if len(texts) != 1:
        raise UserError(
            "%(file)s has %(count)s columns of text, and one side has one. Head that one `text`.",
            file=label,
            count=len(texts),
            terminal="For a table with both sides, name the file without `--source` or `--target`.",
            page=Message("Upload a table with both sides by itself, and not as one side."),
        )
    return _verses(numbered, texts[0], label)


def read_sides(file: InputFile, source: str, target: str) -> tuple[list[VerseText], list[VerseText]]:
    """A table with both sides. `source` and `target` are headings or column numbers, where the header is not clear."""
    text, label = file.text(), file.label
    asked = source.strip().lower(), target.strip().lower()
    table = _table(text, label, [name for name in asked if name and not name.isdecimal()])
    numbered, texts = _add_references(table, label)
    first, second = columns.side_columns(file, table, texts, *asked)
    return _verses(numbered, first, label), _verses(numbered, second, label)


def _table(text: str, label: str, asked: Sequence[str]) -> Table:
    def is_header(cells: list[str]) -> bool:
        known = all(name in cells for name in asked) if asked else columns.is_header(cells)
        return known and sum(map(bool, cells)) > 1 and not references.parse(cells[0])

    if _has_literal_quotes(text):
        header, rows = read_table(text.replace('"', "\0"), label, is_header)
        rows = [Row(line, [each.replace("\0", '"') for each in cells]) for line, cells in rows]
    else:
        header, rows = read_table(text, label, is_header)
    keys = columns.reference_columns(Table([], rows[1:]))
    numbered = [columns.reference(row, keys) is not None for row in rows[:2]]
    if not header and numbered == [False, True] and all(len(each.split()) <= 3 for each in rows[0].cells):
        return Table([each.strip().lower() for each in rows[0].cells], rows[1:])
    return Table(header, rows)


def _has_literal_quotes(text: str) -> bool:
    """Between tabs, only a spreadsheet quotes cells, and then it leaves no quotation mark outside one."""
    top = text[:20_000]
    return 2 * top.count("\t") > top.count("\n") and '"' in text and '"' in _QUOTED_CELL.sub("", text)


def _add_references(table: Table, label: str) -> tuple[list[tuple[Reference, Row]], list[int]]:
    """Each row with its reference, or with a running number if the table has none; and the columns of text."""
    keys, numbered = columns.reference_columns(table), []
    for number, row in enumerate(columns.filled_down(table.rows, keys), 1):
        if not (reference := columns.reference(row, keys) if keys else references.line_reference(number)):
            raise UserError(
                "%(file)s, line %(line)d, has %(text)s for a reference. Write it as MAT 2:1.",
                file=label,
                line=row.line,
                text=repr(" ".join(cell(row, index) for index in keys)[:40]),
            )
        numbered.append((reference, row))
    return numbered, columns.text_columns(table, keys)


def _verses(numbered: Sequence[tuple[Reference, Row]], column: int, label: str) -> list[VerseText]:
    return [
        VerseText(
            reference,
            Labelled(" ".join(filter(None, map(str.strip, cell(row, column).splitlines()))), unlabelled=True),
            label,
            row.line,
        )
        for reference, row in numbered
    ]
