"""CoNLL: a token and its tag on each line, and a blank line after each sentence."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import islice
from statistics import mode
from typing import NamedTuple

from ner.errors import UserError
from ner.formats.labelled import Labelled, lines_of
from ner.formats.reading import Contents, InputFile
from ner.formats.tags import EMPTY_TOKENS, OUTSIDE, decode, has_prefix
from ner.formats.writing import WriteContext
from ner.messages import Message

#: The key of the guess that names an annotator for each column of tags.
ANNOTATORS = "annotators"
_SAMPLE = 300
_LONGEST_ROW = 100_000
_COMMENT = re.compile(r"#+ *(?:(text|newdoc(?: id)?)\s*(?:= *(.*))?$|([\w. ]+)= *(.*))")
#: A line that starts with `#` is a token's only if a tag follows.
_NOT_A_TOKEN = re.compile(r"-DOCSTART-|#(?!\S*[ \t,;]+(\S+[ \t]+){0,3}(O|[BIESLUM]-\S+)\s*$)")
_HEADINGS = {"token", "tokens", "word", "words", "form", "tag", "tags", "label", "labels", "ner"}
#: A spreadsheet has saved this line if a token is a quoted quotation mark, or if a tag is in quotation marks.
_FROM_SHEET = re.compile(r'''^""""\t|\t"(O|[BIESLUM]-[^"\t]+)"(\t|$)''')
_CHUNKS = ("B-NP", "I-NP", "B-VP", "I-VP", "B-PP")
#: How people and tools also write that a token is in no name.
_NO_TAG = ("o", "0", "_", "-")
#: WikiANN puts its language before every token.
_LANGUAGE = re.compile(r"[a-z]{2,6}(-[a-z-]+)?:(?=.)")
#: CoNLL-U numbers so a contraction, whose words follow, and a word that is only implied.
_NO_WORD = re.compile(r"\d+[-.]\d+")
_TITLES = Message("titles and headings above the first token")
_OTHER_COLUMNS = Message("columns beside the tokens and their tags")


class _Layout(NamedTuple):
    delimiter: str
    token: int
    tag: int
    #: How many cells a line has, and which of them are tags of names.
    width: int
    tag_columns: Sequence[int]
    #: Whether its tags are such as `B-PER`. Then `News report` above them is a title, and not a token with its type.
    has_prefixes: bool


def write_segments(segments: Sequence[Labelled], context: WriteContext) -> bytes:
    sentences = []
    for segment in segments:
        tagged = context.tag(segment)
        if tagged.tokens:
            context.count(segment, tagged.left_out)
            tokens = (token if token.isprintable() else re.sub(r"[\t\r\n]", " ", token) for token in tagged.tokens)
            lines = [f"{token}\t{tag}\n" for token, tag in zip(tokens, tagged.tags, strict=True)]
            sentences.append("".join([*lines, "\n"]).encode())
    return b"".join(sentences)


def is_conll(file: InputFile) -> bool:
    """Prose may hold a word that looks like a tag, as `B-52` does, but not a column of `O`."""
    text = file.text()
    lines = lines_of(text[:50_000])
    if (layout := _layout(lines)) is None:
        return False
    tags = [row[layout.tag] for line in lines if len(row := _cells(line, layout.delimiter)) > layout.tag]
    if layout.tag == 0:  # Portuguese and vocatives start many a line with `O`.
        return OUTSIDE in tags and layout.has_prefixes and layout.width == 2
    return OUTSIDE in tags or ("\t" in text and any(map(has_prefix, tags)))


def read_file(file: InputFile) -> Contents:
    """The sentences, in any tagging scheme and with any further columns.

    `-DOCSTART-` and `# newdoc` start a document, and a `# text =` comment restores a sentence's spacing. Other comments
    are kept as fields. CoNLL has no field for silver data, so an export says that in the file's name.
    """
    lines, contents = lines_of(file.text()), Contents()
    if (layout := _layout(lines)) is None:
        raise UserError(
            "%(file)s has no column of tags, such as O and B-PER. Write a token and its tag on each line.",
            file=file.label,
        )
    annotators = _annotators(file, layout)
    layout = _choose_columns(file, lines, layout, contents, annotators)
    contents.segments = _read_column(file, lines, layout, contents.left_out)
    if annotators:
        contents.segments = [segment._replace(spans=()) for segment in contents.targets()]
        for name, column in annotators.items():
            contents.annotation_sets[name] = _read_column(file, lines, layout._replace(tag=column), Counter())
            if [each.text for each in contents.annotation_sets[name]] != [each.text for each in contents.targets()]:
                raise UserError("%(file)s lacks a tag of %(name)s on some line. Mend it.", file=file.label, name=name)
    return contents


def _read_column(file: InputFile, lines: Sequence[str], layout: _Layout, left_out: Counter[Message]) -> list[Labelled]:
    sentences = list(_sentences(lines, layout, file.label, left_out))
    language = _language_prefix([token for sentence in sentences for token in sentence.tokens if token])
    silver, segments = ".silver." in file.path.name.lower(), []
    for document, tokens, tags, text, fields in sentences:
        left_out[EMPTY_TOKENS] += sum(not token.strip() for token in tokens)
        tokens = [token.removeprefix(language) for token in tokens] if language else tokens
        segments.append(decode(tokens, tags, text, fields)._replace(document=document, silver=silver))
    return [segment for segment in segments if segment.text]


def _annotators(file: InputFile, layout: _Layout) -> dict[str, int]:
    """The column of each annotator whom the lead has named, from left to right."""
    if len(layout.tag_columns) < 2:
        return {}
    given = file.guess(ANNOTATORS, Message("Annotators (with commas)"), "")
    names = [name.strip() for name in given.split(",")] if given.strip() else []
    if names and not (len(names) == len({*names} - {""}) == len(layout.tag_columns) and given.isprintable()):
        raise UserError(
            "%(file)s has %(count)d columns of tags. Give as many different annotators, with commas between them.",
            file=file.label,
            count=len(layout.tag_columns),
        )
    return dict(zip(names, layout.tag_columns, strict=False))


def _choose_columns(
    file: InputFile, lines: Sequence[str], layout: _Layout, contents: Contents, annotators: Mapping[str, int]
) -> _Layout:
    """The tags are in the first column of tags that marks a name anywhere in the file."""
    if layout.width <= 2:
        return layout
    rows = [row for line in lines if not _NOT_A_TOKEN.match(line) and len(row := _row(line, layout)) >= layout.width]
    columns = [[row[index] for row in rows] for index in range(layout.width)]
    examples = [
        [cell for cell in dict.fromkeys(column) if cell not in ("", OUTSIDE, *_NO_TAG)][:3] for column in columns
    ]
    choices = {str(number): f"{number}: {', '.join(cells)[:40] or OUTSIDE}" for number, cells in enumerate(examples, 1)}
    layers = [index for index in layout.tag_columns if examples[index]]
    token = int(file.guess("token_column", Message("Column of the tokens"), str(layout.token + 1), choices)) - 1
    tag = [*layers, layout.tag][0]
    if not annotators:
        tag = int(file.guess("tag_column", Message("Column of the tags"), str(tag + 1), choices)) - 1
    if len(layers) > 1 and not annotators:
        contents.notes.append(
            Message(
                "%(file)s has tags in the columns %(columns)s, as from several annotators or layers. "
                "Only column %(column)d is read.",
                file=file.label,
                columns=[index + 1 for index in layers],
                column=tag + 1,
                terminal="`--annotators a,b` reads each column as one annotator's work.",
                page=Message("To read each column as one annotator's work, name the annotators in the preview."),
            )
        )
    read = {token, tag, *annotators.values()}
    others = [index for index in range(layout.token, layout.width) if examples[index] and index not in read]
    contents.left_out[_OTHER_COLUMNS] += len(others)
    return layout._replace(token=token, tag=tag)


class _Sentence(NamedTuple):
    document: str
    tokens: list[str]
    tags: list[str]
    text: str
    fields: dict[str, object]


def _sentences(lines: Sequence[str], layout: _Layout, label: str, left_out: Counter[Message]) -> Iterator[_Sentence]:
    sentence, documents, is_tag = _Sentence("", [], [], "", {}), 0, cache(_is_tag)
    for number, line, cells in _rows([*lines, ""], layout, left_out):
        if len(cells) == layout.width and is_tag(cells[layout.tag]) and line[0] not in "#-":
            sentence.tokens.append(cells[layout.token])
            sentence.tags.append(cells[layout.tag])
            continue
        comment = _COMMENT.match(line)
        starts_document = line.startswith("-DOCSTART-") or bool(comment and comment[1] and comment[1] != "text")
        if sentence.tokens and (starts_document or not any(cells)):
            yield sentence
            sentence = _Sentence(sentence.document, [], [], "", {})
        if starts_document:
            documents += 1
            sentence = sentence._replace(document=(comment and comment[2]) or f"-{documents:03}")
        elif comment and comment[1]:
            sentence = sentence._replace(text=comment[2] or "")
        elif comment:
            sentence.fields[comment[3].strip()] = comment[4]
        elif _is_token(cells, layout):
            sentence.tokens.append(cells[layout.token])
            sentence.tags.append(OUTSIDE if cells[layout.tag] in _NO_TAG else cells[layout.tag])
        elif any(cells) and not line.startswith("#"):
            raise UserError(
                "%(file)s, line %(line)d, is not a token with its tag: %(text)s. Mend or remove it.",
                file=label,
                line=number,
                text=repr(line[:60]),
            )


def _language_prefix(tokens: Sequence[str]) -> str:
    found = _LANGUAGE.match(tokens[0]) if len(tokens) > 1 else None
    return found[0] if found and all(token.startswith(found[0]) for token in tokens) else ""


def _rows(lines: Sequence[str], layout: _Layout, left_out: Counter[Message]) -> Iterator[tuple[int, str, list[str]]]:
    """Numbered lines with their cells, less a title and a header above the first token."""
    begun = False
    for number, line in enumerate(lines, 1):
        line = line.lstrip("\ufeff")
        cells = _row(line, layout)
        if not begun and number <= 5 and not _NOT_A_TOKEN.match(line):
            begun = _is_token(cells, layout) and not _HEADINGS.issuperset(cells[i].lower() for i in layout[1:3])
            begun = begun and (_is_tag(cells[layout.tag]) or cells[layout.tag] in _NO_TAG or not layout.has_prefixes)
            if not begun:
                left_out[_TITLES] += any(cells)
                continue
        if not (layout.token and layout.width == 10 and cells and _NO_WORD.fullmatch(cells[0])):
            yield number, line, cells


def _row(line: str, layout: _Layout) -> list[str]:
    """The cells of a line, where spaces alone would miscount them: an empty token, and a type with a space in it."""
    cells = _cells(line, layout.delimiter)
    if layout.tag and len(cells) == layout.width - 1 and line[:1] in (" ", "\t") and _is_tag(cells[layout.tag - 1]):
        return ["", *cells]
    if len(cells) > layout.width and "\t" not in line and layout.delimiter in "\t ":
        for index in range(1, layout.width):
            while len(cells) > layout.width and _continues_type(*cells[index : index + 2]):
                cells[index : index + 2] = [f"{cells[index]} {cells[index + 1]}"]
    return cells


def _continues_type(tag: str, word: str) -> bool:
    """`B-Named person` and `B-WORK OF ART` are one tag. `B-LOC Paris` is a tag and a further column."""
    is_word = re.fullmatch(r"[^\W\d_]+|[&/]", word) and word != OUTSIDE
    return has_prefix(tag) and bool(is_word) and (word == word.upper() or not tag.isupper())


def _is_token(cells: Sequence[str], layout: _Layout) -> bool:
    if len(cells) <= max(layout.tag, layout.token):
        return False
    tag = cells[layout.tag]
    # A bare type, such as `Person`, unless a space in the token has pushed the tag further on.
    bare = re.fullmatch(r"\w+|-", tag) and tag not in "BIES" and not any(map(_is_tag, cells[layout.tag + 1 :]))
    return _is_tag(tag) or bool(bare and cells[layout.token] and not cells[0].startswith("#"))


def _is_tag(cell: str) -> bool:
    return cell == OUTSIDE or has_prefix(cell)


def _cells(line: str, delimiter: str) -> list[str]:
    """Only plain spaces and tabs separate cells: U+202F may be inside a token."""
    if delimiter in ",;" and len(line) < _LONGEST_ROW:
        return [cell.strip(" ") for cell in next(csv.reader([line], delimiter=delimiter), [])]
    if delimiter == "\t" and "\t" in line.strip(" \t"):
        if '"' in line and _FROM_SHEET.search(line):
            line = "\t".join(next(csv.reader([line], delimiter="\t")))
        if " " not in line:
            return line.split("\t")
        return [cell.strip(" ") for cell in line.split("\t")]
    return [cell for cell in line.replace("\t", " ").split(" ") if cell]


def _layout(lines: Sequence[str]) -> _Layout | None:
    """A column of tags is one that is mostly tags and is not CoNLL-2003's phrase chunks."""
    sample = list(islice((line for line in lines if line.strip(" \t,;") and not _NOT_A_TOKEN.match(line)), _SAMPLE))
    for delimiter in "\t ;,":
        rows = [_cells(line, delimiter) for line in sample]
        tagged = Counter(index for row in rows for index, cell in enumerate(row) if _is_tag(cell) and len(row) > 1)
        chunks = {index for row in rows for index, cell in enumerate(row) if cell in _CHUNKS}
        if columns := [index for index, count in tagged.items() if 2 * count >= len(rows) and index not in chunks]:
            columns = sorted(set(columns) - {0}) or columns
            numbered = columns[0] > 1 and 10 * sum(row[0][:1].isdigit() for row in rows if row) > 8 * len(rows)
            plain = [row for row in rows if OUTSIDE in row and not any(map(has_prefix, row))]
            width = max(mode(map(len, plain)) if plain else columns[-1] + 1, columns[0] + 1, 2)
            columns = [index for index in columns if index < width]
            prefixed = any(has_prefix(row[index]) for row in rows for index in columns if index < len(row))
            return _Layout(delimiter, int(numbered or not columns[0]), columns[0], width, columns, prefixed)
    return None
