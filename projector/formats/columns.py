"""What the columns of a table of verses hold, by their headings in four languages and by their cells."""

import re
from collections.abc import Iterator, Sequence

from anyascii import anyascii

from ner.errors import UserError
from ner.formats.reading import InputFile
from ner.formats.tables import Row, Table
from ner.messages import Message
from projector.formats import references
from projector.formats.references import Reference

#: Whole headings, without accents.
_ROLES = {
    heading: name
    for name, headings in {
        "book": "book livre libro livro",
        "chapter": "chapter chap ch chapitre capitulo cap",
        "verse": "verse v vs verset versiculo verso",
        "reference": "ref reference vref referencia verseid id no n ndeg num number numero # line ligne linea linha",
        "text": "text texte texto",
        "remark": "note notes nota notas comment comments commentaire commentaires comentario comentarios remarque "
        "remarques observaciones observacoes status statut estado",
    }.items()
    for heading in headings.split()
}
#: Words within headings.
_SOURCE = frozenset(["source", "src", "original", "fuente", "origen", "fonte", "origem"])
_TARGET = frozenset(["target", "tgt", "translation", "traduction", "cible", "traduccion", "traducao", "ewondo", "ewo"])
#: The languages that a source is usually in, the likeliest first: their names, and their commonest words.
_LANGUAGES = [
    (frozenset(names.split()), frozenset(words.split()))
    for names, words in (
        ("english eng anglais ingles", "the and of that he his was with you they"),
        ("french fr fra francais frances", "et les des il qui dans est vous pour du"),
        ("spanish es spa espagnol espanol espanhol castellano", "y los las del que el por con su para"),
        ("portuguese pt por portugais portugues", "os dos que não com para uma ele seu em"),
    )
]
#: A column is in such a language if this share of its words are those, and three of them differ.
_COMMON_SHARE = 0.08
_SAMPLE = 20


def cell(row: Row, index: int) -> str:
    return row.cells[index].strip() if index < len(row.cells) else ""


def _words(heading: str) -> list[str]:
    return re.findall(r"[a-z0-9#]+", anyascii(heading[:100]).lower())


def role(table: Table, index: int) -> str:
    """`book`, `chapter`, `verse`, `reference`, `text` or `remark`, if the column's heading says so."""
    return _ROLES.get("".join(_words(table.header[index])), "") if index < len(table.header) else ""


def is_header(cells: Sequence[str]) -> bool:
    known = {*_ROLES, *_SOURCE, *_TARGET, "en"}.union(*(names for names, _ in _LANGUAGES))
    return any(len(key := "".join(_words(each))) > 1 and key in known for each in cells)


def reference(row: Row, keys: Sequence[int]) -> Reference | None:
    """From one column; or from two or three, of which the last may be the verse alone."""
    if len(keys) == 1:
        return references.parse(cell(row, keys[0]))
    *start, end = [cell(row, index).removesuffix(".0") for index in keys] or [""]
    place = " ".join(start)
    return references.parse(place + (":" if place[-1:].isdigit() and ":" not in end else " ") + end)


def filled_down(rows: Sequence[Row], keys: Sequence[int]) -> Iterator[Row]:
    """With the book and the chapter in every row, where a sheet has them only in the first of each."""
    above = dict.fromkeys(keys[:-1], "")
    for row in rows:
        above = {index: cell(row, index) or value for index, value in above.items()}
        yield row._replace(cells=[above.get(index, each) for index, each in enumerate(row.cells)]) if above else row


def reference_columns(table: Table) -> list[int]:
    """The columns that together give a row's reference or its running number. There may be none."""
    roles = {role(table, index): index for index in range(len(table.header))}
    if "chapter" in roles and "verse" in roles:
        return [roles[name] for name in ("book", "chapter", "verse") if name in roles]
    sample = table.rows[:_SAMPLE]
    width = min(max((len(row.cells) for row in sample), default=0), 50)
    runs = [list(range(start, start + size)) for size in (1, 2, 3) for start in range(width - size + 1)]
    for keys in runs:
        if 2 * sum(bool((found := reference(row, keys)) and references.is_known(found)) for row in sample) > len(
            sample
        ):
            return keys
    usable = sorted(_numbering_columns(table), key=lambda index: cell(sample[0], index).isdecimal())[:1]
    return [roles["book"], *usable] if "book" in roles and usable else usable


def _numbering_columns(table: Table) -> list[int]:
    sample = table.rows[:_SAMPLE]
    width = min(max((len(row.cells) for row in sample), default=0), 50)
    return [index for index in range(width) if 2 * sum(bool(reference(row, [index])) for row in sample) > len(sample)]


def text_columns(table: Table, keys: Sequence[int]) -> list[int]:
    filled = {index for row in table.rows for index, each in enumerate(row.cells) if each.strip()}
    others = filled - {*keys, *_numbering_columns(table)}
    return [index for index in sorted(others) if role(table, index) not in ("remark", "reference")]


def side_columns(file: InputFile, table: Table, texts: Sequence[int], source: str, target: str) -> tuple[int, int]:
    """The columns of the source and the translation. The lead may have named either, by heading or number."""
    first, second = _named_column(table, source, file.label), _named_column(table, target, file.label)
    guessed = _guess_sides(table, texts, first, second)
    choices = {str(index + 1): _describe(table, index) for index in texts[:50]}
    questions = ("source", Message("Column of the source")), ("target", Message("Column of the translation"))
    one, other = (
        file.guess(key, question, "" if index is None else str(index + 1), choices)
        for (key, question), index in zip(questions, guessed, strict=True)
    )
    if not (one and other) or one == other:
        names = [*filter(None, table.header)]
        raise UserError(
            "%(file)s has %(columns)s, and it is not clear which column is which side.",
            file=file.label,
            columns=Message("the columns %(names)s", names=names) if names else Message("no header"),
            terminal="Name them by heading or number, as in `--source 2 --target 3`. "
            "For a file with one side, say `--source FILE --target FILE`.",
            page=Message("Choose them below, or upload a file for each side."),
        )
    return int(one) - 1, int(other) - 1


def _guess_sides(
    table: Table, texts: Sequence[int], source: int | None, target: int | None
) -> tuple[int | None, int | None]:
    """By a heading that names a side, then one that names a usual source language, then the words, then the order."""
    headings = {index: set(_words(table.header[index])) for index in texts if index < len(table.header)}

    def headed(words: frozenset[str]) -> int | None:
        found = [index for index, each in headings.items() if each & words and index not in (source, target)]
        return found[0] if len(found) == 1 or (found and words != _TARGET) else None

    source = headed(_SOURCE) if source is None else source
    target = headed(_TARGET) if target is None else target
    rest = [index for index in texts if index != target]
    candidates = [
        *(index for index in rest if headings.get(index) == {"en"}),
        *(headed(names) for names, _ in _LANGUAGES),
        *(index for _, words in _LANGUAGES for index in rest if _is_in_language(table, index, words)),
        rest[0] if len(texts) == 2 and (len(rest) == 1 or not table.header) else None,
    ]
    source = next((index for index in (source, *candidates) if index is not None), None)
    rest = [index for index in texts if index != source]
    return source, rest[0] if target is None and len(rest) == 1 else target


def _is_in_language(table: Table, index: int, common: frozenset[str]) -> bool:
    words = [word for row in table.rows[:200] for word in cell(row, index).lower().split()]
    found = [word for word in words if word in common]
    return len(found) >= _COMMON_SHARE * len(words) and len(set(found)) >= min(3 + len(words) // 100, 7)


def _describe(table: Table, index: int) -> str:
    heading = table.header[index] if index < len(table.header) else ""
    first = next(filter(None, (cell(row, index) for row in table.rows)))
    return f"{index + 1} {heading}".strip() + f": {first[:40]}"


def _named_column(table: Table, asked: str, label: str) -> int | None:
    if not asked:
        return None
    if asked in table.header:
        return table.header.index(asked)
    if asked.isdecimal() and 0 < int(asked[:9]) <= max((len(row.cells) for row in table.rows), default=0):
        return int(asked) - 1
    raise UserError(
        "%(file)s has no column `%(column)s`. Give its heading, or its number counting from 1.",
        file=label,
        column=asked,
    )
