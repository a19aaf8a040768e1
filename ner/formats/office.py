"""Word files, and the workbooks of Excel and LibreOffice."""

import csv
import datetime
import io
import zipfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ner.errors import UserError
from ner.formats.prose.plain import split_sentences
from ner.formats.reading import Contents, InputFile
from ner.messages import Message

#: In bytes: the XML inside one file. And the cells of one sheet, with the empty ones between them.
MAX_XML, MAX_CELLS = 100_000_000, 5_000_000
#: Deleted or moved text that Word still tracks, the second copy of a text box, and the reading of a character.
_NOT_SHOWN = "ancestor::w:del or ancestor::w:moveFrom or ancestor::w:rt or ancestor::*[local-name()='Fallback']"
_ASIDES = {
    "//w:footnoteReference | //w:endnoteReference": Message("footnotes and endnotes"),
    "//w:commentReference": Message("comments in the margin"),
}


def read_word(file: InputFile) -> Contents:
    """The body with its tables and text boxes, as it reads once all tracked changes are accepted."""
    import docx
    from docx.oxml.ns import qn

    with _opening(file):
        body = docx.Document(io.BytesIO(file.content)).element.body
    paragraphs: dict[Any, list[str]] = {paragraph: [] for paragraph in body.iter(qn("w:p"))}
    # `Paragraph.text` would leave out tracked insertions and whatever stands in a field or a content control.
    for run in body.xpath(f".//w:p//w:r[not({_NOT_SHOWN})]"):
        paragraphs[next(run.iterancestors(qn("w:p")))].append(run.text)
    left_out = Counter({what: len(body.xpath(path)) for path, what in _ASIDES.items()})
    sentences = split_sentences(map("".join, paragraphs.values()))
    notes = [] if sentences else [Message("Skipped %(file)s: it is empty.", file=file.label)]
    return Contents(sentences, notes, left_out)


def read_sheets(file: InputFile, notes: list[Message]) -> list[InputFile]:
    """Each visible sheet that holds anything, as a TSV file. Formulas give the value that was last saved."""
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    tables = {}
    with _opening(file):
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(file.content))
        for about in workbook.sheets_metadata:
            label = f"{file.label}: {about.name}"
            if about.visible != SheetVisibleEnum.Visible:
                notes.append(Message("Skipped %(file)s: the sheet is hidden.", file=label))
            elif end := (sheet := workbook.get_sheet_by_name(about.name, load_merged_cells=False)).end:
                if (end[0] + 1) * (end[1] + 1) > MAX_CELLS:
                    raise _too_large(label)
                tables[about.name] = _as_tsv(sheet.to_python(skip_empty_area=False))
    return [
        file._replace(
            path=file.path.with_name(f"{file.path.stem}{f'-{name}' * (len(tables) > 1)}.tsv".replace("/", "-")),
            label=f"{file.label}: {name}" if len(tables) > 1 else file.label,
            content=content,
            is_sheet=True,
        )
        for name, content in tables.items()
    ]


def _as_tsv(rows: list[list[Any]]) -> bytes:
    """A single column is quoted, so that its commas cannot pass for delimiters."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", quoting=csv.QUOTE_ALL if len(rows[0]) == 1 else csv.QUOTE_MINIMAL)
    writer.writerows(map(_as_typed, row) for row in rows)
    return text.getvalue().encode()


def _as_typed(cell: object) -> str:
    """A sheet stores `3` as 3.0, and makes a time of a verse reference such as `4:1`."""
    match cell:
        case float() if cell.is_integer():
            return str(int(cell))
        case datetime.time(second=0):
            return f"{cell.hour}:{cell.minute:02}"
        case datetime.timedelta():
            return "{}:{:02}".format(*divmod(round(cell.total_seconds() / 60), 60))
    return str(cell).replace("\t", " ")


@contextmanager
def _opening(file: InputFile) -> Iterator[None]:
    """Refuses what would unpack to too much, and turns the libraries' many errors into one."""
    try:
        if file.content.startswith(b"PK"):
            with zipfile.ZipFile(io.BytesIO(file.content)) as archive:
                if sum(entry.file_size for entry in archive.infolist()) > MAX_XML:
                    raise _too_large(file.label)
        yield
    except UserError:
        raise
    except Exception as error:
        raise UserError(
            "%(file)s cannot be opened: it is damaged, has a password, or is not what its name says. "
            "Open it in Office or LibreOffice, and save it as .docx or .xlsx with no password.",
            file=file.label,
            terminal=f"({error})",
        ) from None


def _too_large(label: str) -> UserError:
    return UserError(
        "%(file)s unpacks to more than %(most)s MB or %(cells)s cells. Split it, and import the parts.",
        file=label,
        most=MAX_XML // 10**6,
        cells=MAX_CELLS,
    )
