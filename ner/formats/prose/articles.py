"""A table with a text in each row, such as a scraper's CSV of articles. Its other columns are kept as fields."""

import re
from collections import Counter
from collections.abc import Sequence
from statistics import median

from ner.errors import UserError
from ner.formats.labelled import concatenate
from ner.formats.prose.plain import split_sentences
from ner.formats.reading import Contents, InputFile
from ner.formats.tables import Row, read_table
from ner.messages import Message, first_few

_TEXT = ("text", "content", "body", "article", "sentence", "news", "texte", "contenu", "phrase", "текст", "агуулга")
_TITLE = ("title", "headline", "titre", "заголовок", "гарчиг")
_HEADINGS = {*_TEXT, *_TITLE, "id", "url", "date"}
_VERSE_HEADINGS = {"vref", "verse", "verset", "chapter", "chapitre"}
_VERSE = re.compile(r"(\d ?)?[^\W\d][\w. ]{1,25}\d{1,3}[:.,]\d{1,3}([-–]\d{1,3})?")
_NO_TEXT = Message("rows with no text")
_SAMPLE = 50


def is_articles(file: InputFile) -> bool:
    """Any table but one of verses."""
    if file.suffix not in (".csv", ".tsv", ".tab"):
        return False
    try:
        header, rows = read_table(file.text(), file.label, _is_header)
    except UserError:
        return True
    referenced = sum(any(_VERSE.fullmatch(cell.strip()) for cell in row.cells[:2]) for row in rows[:_SAMPLE])
    return _VERSE_HEADINGS.isdisjoint(header) and 2 * referenced < len(rows[:_SAMPLE]) + (not rows)


def read_file(file: InputFile) -> Contents:
    """An article becomes a document that starts with its title. Rows of one sentence share documents."""
    names, rows = _read_table(file)
    if any(cell.startswith('[{"') and '"labels"' in cell for row in rows[:_SAMPLE] for cell in row.cells):
        raise UserError("%(file)s is a table from Label Studio. Export it from there as JSON.", file=file.label)
    if not (rows and any(names)):
        return Contents(notes=[Message("Skipped %(file)s: it is empty.", file=file.label)])
    text_column, title_column = _choose_columns(file, names, rows)
    articles = []
    for row in rows:
        if any(cell.strip() for cell in row.cells[len(names) :]):
            raise UserError(
                "%(file)s, line %(line)d, has more cells than other rows. Check the quotation marks there.",
                file=file.label,
                line=row.line,
            )
        fields = {name: cell for name, cell in zip(names, row.cells, strict=False) if name}
        title, body = split_sentences([fields.get(title_column, "")]), split_sentences([fields.pop(text_column, "")])
        if sentences := body if body[: len(title)] == title else title + body:
            articles.append(concatenate(sentences, "\n").as_record(fields))
    if articles and median(article.text.count("\n") for article in articles) > 0:
        width = max(3, len(str(len(articles))))
        articles = [article._replace(document=f"-{number:0{width}}") for number, article in enumerate(articles, 1)]
    others = [name for name in names if name not in ("", text_column, title_column)]
    note = Message(
        "The text of %(file)s is its column %(column)s. Kept for exports: %(others)s.",
        file=file.label,
        column=text_column,
        others=first_few(others, 10),
    )
    return Contents(articles, [note] if others else [], Counter({_NO_TEXT: len(rows) - len(articles)}))


def _is_header(cells: Sequence[str]) -> bool:
    return not _HEADINGS.isdisjoint(cells)


def _read_table(file: InputFile) -> tuple[list[str], list[Row]]:
    """A different name for each column: its heading as written, or else its number. One with nothing has none."""
    headings, rows = read_table(file.text(), file.label, _is_header, as_written=True)
    if not headings and len(rows) > 1 and len(rows[0].cells) > 1 and all(map(_looks_like_heading, rows[0].cells)):
        headings, rows = [cell.strip() for cell in rows[0].cells], rows[1:]
    headings = headings or [""] * min((len(row.cells) for row in rows), default=0)
    filled = {index for row in rows for index, cell in enumerate(row.cells) if cell.strip()}
    names: list[str] = []
    for index, heading in enumerate(headings):
        is_unique = heading not in names if heading else index not in filled
        names.append(heading if is_unique else f"{heading} {index + 1}".strip())
    return names, rows


def _looks_like_heading(cell: str) -> bool:
    return bool(re.fullmatch(r"([^\W\d][\w-]*( [\w-]+){0,2})?", cell.strip()))


def _choose_columns(file: InputFile, names: Sequence[str], rows: Sequence[Row]) -> tuple[str, str]:
    """The text is under a usual heading, or else in the column with the most words."""
    words: Counter[str] = Counter()
    for row in rows[:_SAMPLE]:
        words.update({name: len(cell.split()) for name, cell in zip(names, row.cells, strict=False)})
    choices: dict[str, Message | str] = {name: name for name in names if name}
    likeliest = max(
        choices, key=lambda name: (name.lower() in _TEXT and words[name] > len(rows[:_SAMPLE]), words[name])
    )
    text = file.guess("text_column", Message("Column of the text"), likeliest, choices)
    titles = [name for name in names if name.lower() in _TITLE and name != text]
    choices = {"": Message("no title")} | choices
    title = file.guess("title_column", Message("Column of the title"), next(iter(titles), ""), choices)
    return text, title if title != text else ""
