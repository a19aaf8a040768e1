import pytest

from ner.errors import UserError
from ner.formats.tables import Row, read_table


def read(text):
    return read_table(text, "towns.csv", lambda cells: "name" in cells)


@pytest.mark.parametrize(
    "text",
    [
        "name,type\nХовд,LOC\nБат,PER\n",
        "\ufeffname,type\r\nХовд,LOC\r\nБат,PER",
        "name,type\rХовд,LOC\rБат,PER\r",
        "Name ; Type\nХовд;LOC\n;\n\nБат;PER\n",
        "name\ttype\nХовд\tLOC\nБат\tPER\n",
        "name|type\nХовд|LOC\nБат|PER\n",
        'sep=;\r\n"name";"type"\r\n"Ховд";"LOC"\r\n"Бат";"PER"\r\n',
        "Names, as of May;\n;\nname;type\nХовд;LOC\nБат;PER\n",
        "Our names\nname,type\nХовд,LOC\nname,type\nБат,PER\n",
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(text):
    table = read(text)
    assert table.header == ["name", "type"]
    assert [row.cells for row in table.rows] == [["Ховд", "LOC"], ["Бат", "PER"]]


def test_a_title_is_dropped_even_without_a_header():
    assert read("Our names,\n\nХовд,LOC\nБат,PER\n") == ([], [Row(3, ["Ховд", "LOC"]), Row(4, ["Бат", "PER"])])


def test_quoted_cells_keep_their_delimiters_spaces_and_line_breaks():
    assert read('name,type\n" a, ""b""\r\nc",X\nd,Y\n').rows == [Row(2, [' a, "b"\r\nc', "X"]), Row(4, ["d", "Y"])]


def test_one_column_is_not_cut_at_a_stray_comma_or_quotation_mark():
    lines = ["Хууль зүй, дотоод хэргийн яам", '"Говь" ХК', "Ховд", "Увс"]
    assert [row.cells for row in read("\n".join(lines)).rows] == [[line] for line in lines]


def test_an_unclosed_quotation_mark_is_named_and_swallows_no_rows():
    with pytest.raises(UserError, match=r"towns\.csv .* after line 2.*quotation marks"):
        read('name,type\nХовд,LOC\n"Бат,PER\nУвс,LOC\n')


def test_an_empty_text_is_an_empty_table():
    assert read("\ufeff\r\n") == ([], [])
