"""Verses in tables: a reference and a text on each line, or a column for each side."""

import re
from collections.abc import Sequence

from ner.errors import UserError
from ner.formats.labelled import Labelled, lines_of
from ner.formats.reading import InputFile
from ner.formats.tables import Row, Table, read_table
from ner.messages import Message
from projector.formats import TABLE, references
from projector.formats.references import Reference, VerseText

_REFERENCE = ("ref", "reference", "vref", "verse", "verse id", "verse_id", "id", "no", "no.", "number", "#", "line")
_SOURCE = ("source", "src", "original", "english", "en", "eng", "anglais")
_TARGET = ("target", "tgt", "translation", "ewondo", "ewo")
_HEADINGS = {*_REFERENCE, *_SOURCE, *_TARGET, "text", "book", "chapter", "french", "fr", "français"}
_REMARKS = ("note", "notes", "comment", "comments", "status")
_QUOTED_CELL = re.compile(r'(?<![^\t\r\n])"(?:[^"\t]|"")*+"(?![^\t\r\n])')
_LEADING = re.compile(r'"?([^\t,;|"]{1,50})"?([\t,;|])')
_SPACED = re.compile(r"^([\w. ]{2,25} \d{1,3}:\d{1,3}(?:[-–]\d{1,3})?) +(?![ ,;|])", re.MULTILINE)
_SAMPLE = 20


def is_table(file: InputFile) -> bool:
    return file.suffix in TABLE.other_suffixes or _has_references(file.text())


def _has_references(text: str) -> bool:
    """Whether most lines start with a reference. Only a tab sets off one with no book: prose may start `2020,`."""
    lines = [line for line in lines_of(_insert_tabs(text[:20_000])) if line.strip(" \t,;")][:_SAMPLE]
    cells = filter(None, map(_LEADING.match, lines))
    count = sum(
        bool((found := references.parse(cell[1])) and (cell[2] == "\t" or references.is_known(found))) for cell in cells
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
    numbered, columns = _add_references(table, label)
    if len(columns) > 1 and "text" in table.header:
        columns = [table.header.index("text")]
    if len(columns) != 1:
        raise UserError(
            "%(file)s has %(count)s columns of text, and one side has one. Head that one `text`.",
            file=label,
            count=len(columns),
            terminal="For a table with both sides, name the file without `--source` or `--target`.",
            page=Message("Upload a table with both sides by itself, and not as one side."),
        )
    return _verses(numbered, columns[0], label)


def read_sides(file: InputFile, source: str, target: str) -> tuple[list[VerseText], list[VerseText]]:
    """A table with both sides. `source` and `target` are headings or column numbers, where the header is not clear."""
    text, label = file.text(), file.label
    asked = source.strip().lower(), target.strip().lower()
    table = _table(text, label, [name for name in asked if name and not name.isdecimal()])
    numbered, columns = _add_references(table, label)
    first, second = (_column(table, *side, label) for side in zip(asked, (_SOURCE, _TARGET), strict=True))
    rest = [index for index in columns if index not in (first, second)]
    chosen = [index for index in (first, second) if index is not None]
    if len(chosen) == 1 and len(rest) == 1:
        chosen.insert(0 if first is None else 1, rest[0])
    elif not chosen and not table.header:
        chosen = rest
    if len(set(chosen)) != 2 or len(chosen) != 2:
        found = (
            Message("the columns %(names)s", names=[*filter(None, table.header)])
            if table.header
            else Message("no header")
        )
        raise UserError(
            "%(file)s has %(columns)s, and it is not clear which column is which side.",
            file=label,
            columns=found,
            terminal="Name them by heading or number, as in `--source 2 --target 3`. "
            "For a file with one side, say `--source FILE --target FILE`.",
            page=Message("Name them under Options, by heading or number, or upload a file for each side."),
        )
    return _verses(numbered, chosen[0], label), _verses(numbered, chosen[1], label)


def _table(text: str, label: str, asked: Sequence[str]) -> Table:
    def is_header(cells: list[str]) -> bool:
        known = all(name in cells for name in asked) if asked else not _HEADINGS.isdisjoint(cells)
        return known and sum(map(bool, cells)) > 1 and not references.parse(cells[0])

    if _has_literal_quotes(text):
        header, rows = read_table(text.replace('"', "\0"), label, is_header)
        rows = [Row(line, [cell.replace("\0", '"') for cell in cells]) for line, cells in rows]
    else:
        header, rows = read_table(text, label, is_header)
    numbered = [references.parse(row.cells[0]) is not None for row in rows[:2]]
    if not header and numbered == [False, True] and all(len(cell.split()) <= 2 for cell in rows[0].cells):
        return Table([cell.strip().lower() for cell in rows[0].cells], rows[1:])
    return Table(header, rows)


def _has_literal_quotes(text: str) -> bool:
    """Between tabs, only a spreadsheet quotes cells, and then it leaves no quotation mark outside one."""
    top = text[:20_000]
    return 2 * top.count("\t") > top.count("\n") and '"' in text and '"' in _QUOTED_CELL.sub("", text)


def _add_references(table: Table, label: str) -> tuple[list[tuple[Reference, Row]], list[int]]:
    """Each row with its reference, or with a running number if the table has none; and the columns of text."""
    header, rows = table
    filled = sorted({index for row in rows for index, cell in enumerate(row.cells) if cell.strip()})
    named = [header.index(name) for name in ("book", "chapter", "verse") if name in header]
    keys = named if "chapter" in header and "verse" in header else []
    sample = rows[:_SAMPLE]
    usable = [i for i in filled[:50] if 2 * sum(bool(references.parse(_cell(row, i))) for row in sample) > len(sample)]
    keys = keys or sorted(usable, key=lambda index: _cell(rows[0], index).strip().isdecimal())[:1]
    if "book" in header and len(keys) == 1:
        keys = [header.index("book"), *keys]
    remarks = {index for index, name in enumerate(header) if name in _REMARKS or name in ("id", "ref", "reference")}
    numbered = []
    for number, row in enumerate(rows, 1):
        cells = [_cell(row, index).strip() for index in keys]
        words = f"{' '.join(cells[:-1])}:{cells[-1]}" if "chapter" in header and len(keys) > 1 else " ".join(cells)
        if not (reference := references.parse(words) if keys else references.line_reference(number)):
            raise UserError(
                "%(file)s, line %(line)d, has %(text)s for a reference. Write it as MAT 2:1.",
                file=label,
                line=row.line,
                text=repr(words[:40]),
            )
        numbered.append((reference, row))
    return numbered, [index for index in filled if index not in {*keys, *usable, *remarks}]


def _column(table: Table, asked: str, usual: Sequence[str], label: str) -> int | None:
    if asked in table.header and asked:
        return table.header.index(asked)
    if asked.isdecimal() and 0 < int(asked[:9]) <= max((len(row.cells) for row in table.rows), default=0):
        return int(asked) - 1
    if asked:
        raise UserError(
            "%(file)s has no column `%(column)s`. Give its heading, or its number counting from 1.",
            file=label,
            column=asked,
        )
    matching = (
        index for name in usual for index, heading in enumerate(table.header) if name in re.split(r"[\W_]+", heading)
    )
    return next(matching, None)


def _cell(row: Row, index: int) -> str:
    return row.cells[index] if index < len(row.cells) else ""


def _verses(numbered: Sequence[tuple[Reference, Row]], column: int, label: str) -> list[VerseText]:
    return [
        VerseText(
            reference,
            Labelled(" ".join(filter(None, map(str.strip, _cell(row, column).splitlines()))), unlabelled=True),
            label,
            row.line,
        )
        for reference, row in numbered
    ]
