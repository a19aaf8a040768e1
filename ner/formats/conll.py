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
from ner.formats.reading import Contents, InputFile
from ner.formats.tags import OUTSIDE, decode, has_prefix
from ner.formats.writing import WriteContext

_SAMPLE = 300
_COMMENT = re.compile(r"#+ *(?:(text|newdoc(?: id)?)\s*(?:= *(.*))?$|[\w. ]+=)")
#: A line that starts with `#` is a token's only if a tag follows.
_NOT_A_TOKEN = re.compile(r"-DOCSTART-|#(?!\S*[ \t,;]+(\S+[ \t]+){0,3}(O|[BIESLUM]-\S+)\s*$)")
_HEADINGS = {"token", "tokens", "word", "words", "form", "tag", "tags", "label", "labels", "ner"}


class _Layout(NamedTuple):
    delimiter: str
    token: int
    tag: int


def write_segments(segments: Sequence[Labelled], context: WriteContext) -> bytes:
    sentences = []
    for segment in segments:
        tagged = context.tag(segment)
        if tagged.tokens:
            context.count(segment, tagged.left_out)
            lines = [f"{token}\t{tag}\n" for token, tag in zip(tagged.tokens, tagged.tags, strict=True)]
            sentences.append("".join([*lines, "\n"]).encode())
    return b"".join(sentences)


def is_conll(file: InputFile) -> bool:
    """Prose may hold a word that looks like a tag, as `B-52` does, but not a column of `O`."""
    text = file.text()
    lines = lines_of(text[:50_000])
    if (layout := _layout(lines)) is None:
        return False
    tags = [row[layout.tag] for line in lines if len(row := _cells(line, layout.delimiter)) > layout.tag]
    return OUTSIDE in tags or ("\t" in text and any(map(has_prefix, tags)))


def read_file(file: InputFile) -> Contents:
    """CoNLL has no field for silver data, so an export says that in the file's name."""
    silver = ".silver." in file.path.name.lower()
    return Contents([each._replace(silver=silver) for each in read(file.text(), file.label)])


def read(text: str, label: str) -> list[Labelled]:
    """The sentences, in any tagging scheme and with any further columns.

    `-DOCSTART-` and `# newdoc` start a document, and a `# text =` comment restores a sentence's spacing.
    """
    lines = lines_of(text)
    if (layout := _layout(lines)) is None:
        raise UserError(
            "%(file)s has no column of tags, such as O and B-PER. Write a token and its tag on each line.", file=label
        )
    sentences: list[Labelled] = []
    tokens, tags, sentence_text, document, documents = list[str](), list[str](), "", "", 0
    is_tag = cache(_is_tag)
    for number, line, cells in _rows([*lines, ""], layout):
        if len(cells) > layout.tag and is_tag(cells[layout.tag]) and cells[layout.token] and line[0] not in "#-":
            tokens.append(cells[layout.token])
            tags.append(cells[layout.tag])
            continue
        comment = _COMMENT.match(line)
        starts_document = line.startswith("-DOCSTART-") or bool(comment and comment[1] and comment[1] != "text")
        if tokens and (starts_document or not any(cells)):
            sentences.append(Labelled(*decode(tokens, tags, sentence_text), document))
            tokens, tags, sentence_text = [], [], ""
        if starts_document:
            documents += 1
            document = (comment and comment[2]) or f"-{documents:03}"
        elif comment and comment[1]:
            sentence_text = comment[2] or ""
        elif _is_token(cells, layout) and not comment:
            tokens.append(cells[layout.token])
            tags.append(OUTSIDE if cells[layout.tag] in ("o", "0", "_", "-") else cells[layout.tag])
        elif any(cells) and not line.startswith("#"):
            raise UserError(
                "%(file)s, line %(line)d, is not a token with its tag: %(text)s. Mend or remove it.",
                file=label,
                line=number,
                text=repr(line[:60]),
            )
    return sentences


def _rows(lines: Sequence[str], layout: _Layout) -> Iterator[tuple[int, str, list[str]]]:
    """Numbered lines with their cells, less a title and a header above the first token."""
    begun = False
    for number, line in enumerate(lines, 1):
        line = line.lstrip("\ufeff")
        cells = _cells(line, layout.delimiter)
        if not begun and number <= 5 and not _NOT_A_TOKEN.match(line):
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
    """Only plain spaces and tabs separate cells: U+202F may be inside a token."""
    if delimiter in ",;" and len(line) < csv.field_size_limit():
        return [cell.strip(" ") for cell in next(csv.reader([line], delimiter=delimiter), [])]
    if delimiter == "\t" and "\t" in line.strip(" \t"):
        if " " not in line:
            return line.split("\t")
        return [cell.strip(" ") for cell in line.split("\t")]
    return [cell for cell in line.replace("\t", " ").split(" ") if cell]


def _layout(lines: Sequence[str]) -> _Layout | None:
    """The tags are in the first column that is mostly tags and is not CoNLL-2003's phrase chunks."""
    sample = list(islice((line for line in lines if line.strip(" \t,;") and not _NOT_A_TOKEN.match(line)), _SAMPLE))
    for delimiter in "\t ;,":
        rows = [_cells(line, delimiter) for line in sample]
        tagged = Counter(index for row in rows for index, cell in enumerate(row) if index and _is_tag(cell))
        chunks = {index for row in rows for index, cell in enumerate(row) if cell in ("B-NP", "I-NP", "B-VP", "I-VP")}
        if columns := [index for index, count in tagged.items() if 2 * count >= len(rows) and index not in chunks]:
            numbered = min(columns) > 1 and 10 * sum(row[0][:1].isdigit() for row in rows if row) > 8 * len(rows)
            return _Layout(delimiter, int(numbered), min(columns))
    return None
