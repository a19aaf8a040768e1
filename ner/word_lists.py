"""The lead's word lists: text, CSV or JSON files in a folder, whose names say what they list."""

import gzip
import json
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from ner.errors import UserError
from ner.formats.tables import Row, Table, read_table
from ner.messages import Message
from ner.runtime.user_text import read_text
from ner.types import Types

MAX_MEGABYTES = 50
TITLES, CHINESE, CLASSES, WORDS = "titles", "chinese", "classes", "words"
# The first kind that a name mentions counts: `person_titles` are titles, and `chinese_cities` are places.
_KEYWORDS = {
    TITLES: "title titles job jobs tit",
    "LOC": "loc place places location locations country countries city cities town towns province provinces "
    "district districts league leagues banner banners toponyms газар",
    "ORG": "org orgs organisation organisations organization organizations company companies байгууллага",
    "PER": "per person persons personal people given surname surnames хүн",
    "MISC": "misc",
    CHINESE: "chinese transliteration transliterations trs",
    CLASSES: "pos tagged wordnet unimorph",
    WORDS: "word words dictionary vocabulary abbreviations suffixes",
}
_HEADINGS = {"name", "names", "word", "entry", "type", "label", "pos", "tag"}
_LOCAL_HEADINGS = {"нэр", "нэрс"}
_TYPE_HEADINGS = {"type", "label"}
_NOTE_HEADINGS = {"note", "notes", "comment", "comments", "description", "source", "тайлбар"}
_TAGGED_WORD = re.compile(r"(\S+)[_/]([A-Z]+)(?!\S)")
_WRITING = re.compile(r"[^\s!-@\[-`{-~]")
_CLASS = re.compile("[A-Za-z]+")
# A column with this many rows for each value holds categories, such as a company's legal form.
_ROWS_PER_CATEGORY = 100
_SAMPLE = 2000


class WordList(NamedTuple):
    """The entries of one kind in one file."""

    #: The file's path inside the folder.
    name: str
    #: `PER`, `LOC`, `ORG`, `MISC`, another declared type, or one of `TITLES`, `CHINESE`, `CLASSES` and `WORDS`.
    kind: str
    entries: list[str]
    #: Each entry's part of speech, in a list of `CLASSES`.
    classes: Sequence[str] = ()


def list_files(folder: Path) -> list[Path]:
    """The files in a folder of lists, less hidden ones, read-me files and what editors and Windows leave behind."""
    return [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file()
        and not any(part.startswith((".", "~$", "__MACOSX")) for part in path.relative_to(folder).parts)
        and not re.match(r"readme|licen[cs]e|thumbs\.db|desktop\.ini|.*(~|\.bak)$", path.name, re.IGNORECASE)
    ]


def list_label(path: Path) -> Message:
    return Message("The list %(path)s", path=path)


def read_list(path: Path, folder: Path, types: Types, script: re.Pattern[str]) -> list[WordList]:
    """What one file lists. Its entries are the columns written in `script`, or else its first column."""
    name = path.relative_to(folder).as_posix()
    kind = next(filter(None, (_kind(part, types) for part in reversed(name.split("/")))), None)
    form = path.name.lower().removesuffix(".gz").partition(".")[2].rpartition(".")[2]
    if form not in ("", "txt", "csv", "tsv", "json"):
        raise UserError(
            "The list %(path)s is not a text, CSV, TSV or JSON file. Save it as CSV in UTF-8, or remove it.", path=path
        )
    text = _read_text(path)
    if kind == CLASSES and len(_TAGGED_WORD.findall(text[:_SAMPLE].lstrip().partition("\n")[0])) > 1:
        words, classes = zip(*_TAGGED_WORD.findall(text), strict=True)
        return [WordList(name, kind, list(words), classes)]
    headings = _HEADINGS if kind in (CLASSES, WORDS) else _HEADINGS | _LOCAL_HEADINGS
    if form == "json":
        header, rows = _json_table(text, path)
    else:
        header, rows = read_table(text, list_label(path), lambda cells: not headings.isdisjoint(cells))
    rows = [row for row in rows if not row.cells[0].startswith("# ")]
    # Headings that we do not know, such as `capital_city`, are recognised by their script.
    if rows and not header and re.fullmatch("[a-z_ ]+", "".join(rows[0].cells)) and script.search(text):
        del rows[0]
    if not rows:
        return []
    columns = list(zip_longest(*(row.cells for row in rows), fillvalue=""))
    kinds = _row_kinds(path, Table(header, rows), columns, kind, types)
    chosen, others = _entry_columns(header, columns, script, types)
    if kind == CLASSES:
        return [_word_classes(name, path, chosen, others)]
    entries: dict[str, list[str]] = defaultdict(list)
    for column in chosen:
        for row_kind, cell in zip(kinds, column, strict=True):
            if entry := cell.strip():
                entries[row_kind].append(entry)
    return [WordList(name, row_kind, listed) for row_kind, listed in entries.items()]


def _read_text(path: Path) -> str:
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            content = file.read(MAX_MEGABYTES * 2**20 + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise UserError(
            "The list %(path)s cannot be read: %(cause)s. Copy it there again.", path=path, cause=str(error)
        ) from None
    if len(content) > MAX_MEGABYTES * 2**20:
        raise UserError(
            "The list %(path)s holds more than %(most)s MB of text. Shorten it.", path=path, most=MAX_MEGABYTES
        )
    return read_text(content, list_label(path))[0].replace("\0", "")


def _kind(name: str, types: Types) -> str | None:
    """What a file, a folder or a cell with this name lists."""
    declared = types.resolve(name.partition(".")[0].strip())
    words = set(re.findall(r"[^\W\d_]+", name.lower()))
    usual = next((kind for kind, keywords in _KEYWORDS.items() if words.intersection(keywords.split())), None)
    return declared if declared and declared != types.resolve(usual or "") else usual


def _json_table(text: str, path: Path) -> Table:
    """An array of strings or objects, alone or in an object. Rows are numbered by their place in it."""
    try:
        content = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise UserError(
            "The list %(path)s is not JSON: %(cause)s. Mend it, or save it as CSV.", path=path, cause=str(error)
        ) from None
    items = next((value for value in _members(content) if isinstance(value, list)), None)
    if items is None:
        raise UserError("The list %(path)s holds no JSON array of entries. Save it as CSV, one entry a row.", path=path)
    records = [item if isinstance(item, dict) else {"name": item} for item in items]
    header = list(dict.fromkeys(key for record in records for key, value in record.items() if isinstance(value, str)))
    cells = ([str(record.get(key) or "") for key in header] for record in records if header)
    return Table([key.lower() for key in header], [Row(*row) for row in enumerate(cells, 1)])


def _members(content: object) -> Iterator[object]:
    yield content
    if isinstance(content, dict):
        yield from content.values()


def _holds_types(column: Sequence[str], types: Types) -> bool:
    cells = [cell for cell in column[:50] if cell.strip()]
    return 2 * sum(len(cell.split()) == 1 and _kind(cell, types) is not None for cell in cells) > len(cells)


def _row_kinds(path: Path, table: Table, columns: Sequence[Sequence[str]], kind: str | None, types: Types) -> list[str]:
    """Each row's kind: from a column of types if there is one, and else from the file's name."""
    headed = [column for heading, column in zip(table.header, columns, strict=False) if heading in _TYPE_HEADINGS]
    typed = [column for column in columns if len(columns) > 1 and _holds_types(column, types)]
    cells = next(iter(typed + headed), None)
    if cells is None or kind in (CLASSES, WORDS):
        if kind is None:
            raise UserError(
                "The name of %(path)s does not say what it lists. Put people, places, organisations, titles, chinese, "
                "pos, words or an entity type in its name or its folder's, or give it a column of types.",
                path=path,
            )
        return [kind] * len(table.rows)
    known = {cell: _kind(cell, types) for cell in set(cells)}
    # In a list of places, `village` beside `town` is one more place. Among mixed types it could be anything.
    usual = kind if set(known.values()) <= {kind, None} else None
    kinds = [known[cell] or usual or "" for cell in cells]
    if "" in kinds:
        index = kinds.index("")
        raise UserError(
            "The list %(path)s, line %(line)d, has the type “%(type)s”, which the collection lacks. "
            "Use one of %(types)s.",
            path=path,
            line=table.rows[index].line,
            type=cells[index].strip(),
            types=list(types.declared),
        )
    return kinds


def _entry_columns(
    header: Sequence[str], columns: Sequence[Sequence[str]], script: re.Pattern[str], types: Types
) -> tuple[list[Sequence[str]], list[Sequence[str]]]:
    """The columns that hold entries, and the others that hold letters."""
    chosen, others = [], []
    for heading, column in zip(header or [""] * len(columns), columns, strict=False):
        sample = [cell for cell in column[:: len(column) // _SAMPLE + 1] if _WRITING.search(cell)]
        if (
            not sample
            or heading in _NOTE_HEADINGS | _TYPE_HEADINGS
            or (len(columns) > 1 and _holds_types(column, types))
        ):
            continue
        if 2 * sum(bool(script.search(cell)) for cell in sample) < len(sample):
            others.append(column)
        elif len(column) < _ROWS_PER_CATEGORY * len(set(column)):
            chosen.append(column)
    return (chosen, others) if chosen else (others[:1], others[1:])


def _word_classes(name: str, path: Path, chosen: Sequence[Sequence[str]], others: Sequence[Sequence[str]]) -> WordList:
    if not others:
        raise UserError("The list %(path)s gives no parts of speech. Add a column of tags, such as N and V.", path=path)
    classes = [found[0] if (found := _CLASS.search(cell)) else "" for cell in others[0]]
    return WordList(name, CLASSES, [cell.strip() for column in chosen for cell in column], classes * len(chosen))
