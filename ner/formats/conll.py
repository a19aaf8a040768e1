"""CoNLL: a token and its tag on each line, and a blank line after each sentence."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice
from typing import NamedTuple

from ner.errors import UserError
from ner.formats.labelled import Labelled, lines_of
from ner.formats.tags import OUTSIDE, Tagged, decode, has_prefix

_SAMPLE = 300
_COMMENT = re.compile(r"#+ *(?:(text|newdoc(?: id)?)\s*(?:= *(.*))?$|[\w. ]+=)")
#: A line that starts with `#` is a token's only if a tag follows.
_REMARK = re.compile(r"-DOCSTART-|#(?!\S*[ \t,;]+(\S+[ \t]+){0,3}(O|[BIESLUM]-\S+)\s*$)")
_HEADINGS = {"token", "tokens", "word", "words", "form", "tag", "tags", "label", "labels", "ner"}


class _Layout(NamedTuple):
    delimiter: str
    token: int
    tag: int


def write(sentence: Tagged) -> bytes:
    lines = [f"{token}\t{tag}\n" for token, tag in zip(sentence.tokens, sentence.tags, strict=True)]
    return "".join([*lines, "\n"]).encode()


def is_conll(text: str) -> bool:
    """Whether a file of no telling name is. Prose may hold a word like a tag, as `B-52` is, but not a column of `O`."""
    lines = lines_of(text[:50_000])
    if (layout := _layout(lines)) is None:
        return False
    tags = [row[layout.tag] for line in lines if len(row := _cells(line, layout.delimiter)) > layout.tag]
    return OUTSIDE in tags or ("\t" in text and any(map(has_prefix, tags)))


def read(text: str, label: str) -> list[Labelled]:
    """The sentences, in any tagging scheme and with any further columns.

    `-DOCSTART-` and `# newdoc` start a document, and a `# text =` comment restores a sentence's spacing.
    """
    lines = lines_of(text)
    if (layout := _layout(lines)) is None:
        raise UserError(f"{label} has no column of tags, such as O and B-PER. Write a token and its tag on each line.")
    sentences: list[Labelled] = []
    tokens, tags, wording, document, documents = list[str](), list[str](), "", "", 0
    is_tag = cache(_is_tag)
    for number, line, cells in _rows([*lines, ""], layout):
        if len(cells) > layout.tag and is_tag(cells[layout.tag]) and cells[layout.token] and line[0] not in "#-":
            tokens.append(cells[layout.token])
            tags.append(cells[layout.tag])
            continue
        comment = _COMMENT.match(line)
        starts_document = line.startswith("-DOCSTART-") or bool(comment and comment[1] and comment[1] != "text")
        if tokens and (starts_document or not any(cells)):
            sentences.append(Labelled(*decode(tokens, tags, wording), document))
            tokens, tags, wording = [], [], ""
        if starts_document:
            documents += 1
            document = (comment and comment[2]) or f"-{documents:03}"
        elif comment and comment[1]:
            wording = comment[2] or ""
        elif _is_token(cells, layout) and not comment:
            tokens.append(cells[layout.token])
            tags.append(OUTSIDE if cells[layout.tag] in ("o", "0", "_", "-") else cells[layout.tag])
        elif any(cells) and not line.startswith("#"):
            raise UserError(f"{label}, line {number}, is not a token with its tag: {line[:60]!r}. Mend or remove it.")
    return sentences


def _rows(lines: Sequence[str], layout: _Layout) -> Iterator[tuple[int, str, list[str]]]:
    """Numbered lines with their cells, less a title and a header above the first token."""
    begun = False
    for number, line in enumerate(lines, 1):
        line = line.lstrip("\ufeff")
        cells = _cells(line, layout.delimiter)
        if not begun and number <= 5 and not _REMARK.match(line):
            begun = _is_token(cells, layout) and not _HEADINGS.issuperset(cells[i].lower() for i in layout[1:])
            if not begun:
                continue
        yield number, line, cells


def _is_token(cells: Sequence[str], layout: _Layout) -> bool:
    if len(cells) <= layout.tag or not cells[layout.token]:
        return False
    tag = cells[layout.tag]
    # A bare type, such as `Person`, unless a space in the token has pushed the tag further on.
    bare = re.fullmatch(r"\w+|-", tag) and tag not in "BIES" and not any(map(_is_tag, cells[layout.tag + 1 :]))
    return _is_tag(tag) or bool(bare and not cells[0].startswith("#"))


def _is_tag(cell: str) -> bool:
    return cell == OUTSIDE or has_prefix(cell)


def _cells(line: str, delimiter: str) -> list[str]:
    """Only plain spaces and tabs part cells: U+202F may be inside a token."""
    if delimiter in ",;" and len(line) < csv.field_size_limit():
        return [cell.strip(" ") for cell in next(csv.reader([line], delimiter=delimiter), [])]
    if delimiter == "\t" and "\t" in line.strip(" \t"):
        if " " not in line:
            return line.split("\t")
        return [cell.strip(" ") for cell in line.split("\t")]
    return [cell for cell in line.replace("\t", " ").split(" ") if cell]


def _layout(lines: Sequence[str]) -> _Layout | None:
    """The tags are in the first column that is mostly tags and is not CoNLL-2003's phrase chunks."""
    sample = list(islice((line for line in lines if line.strip(" \t,;") and not _REMARK.match(line)), _SAMPLE))
    for delimiter in "\t ;,":
        rows = [_cells(line, delimiter) for line in sample]
        tagged = Counter(index for row in rows for index, cell in enumerate(row) if index and _is_tag(cell))
        chunks = {index for row in rows for index, cell in enumerate(row) if cell in ("B-NP", "I-NP", "B-VP", "I-VP")}
        if columns := [index for index, count in tagged.items() if 2 * count >= len(rows) and index not in chunks]:
            numbered = min(columns) > 1 and 10 * sum(row[0][:1].isdigit() for row in rows if row) > 8 * len(rows)
            return _Layout(delimiter, int(numbered), min(columns))
    return None
