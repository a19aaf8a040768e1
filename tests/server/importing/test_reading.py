"""Encodings, archives, Word files and sheets, and the files that are refused by name."""

import datetime
import io
import zipfile

import docx
import openpyxl
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from server.importing.inputs import Inputs

RUSSIAN = "Вчера вечером в городе открылась новая библиотека.\n"
FRENCH = "L’élève a traversé la forêt près de Yaoundé.\n"


def packed(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return content.getvalue()


def workbook(**sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name == "hidden" else "visible"
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (RUSSIAN, "utf-16"),
        (RUSSIAN, "utf-16-le"),
        (RUSSIAN, "cp1251"),
        (FRENCH, "cp1252"),
        ("Дорж cp1251\n", "cp1251"),
        ("São Tomé\n", "cp1252"),
        (FRENCH, "utf-16"),
    ],
)
def test_encoding_needs_no_option_and_is_named(desk, text, encoding):
    assert f"Read as {encoding}, not UTF-8" in desk.bring(desk.file("a.txt", text.encode(encoding)))
    assert desk.texts() == {"a": text}


def test_encoding_that_is_given_counts(desk):
    path = desk.file("a.txt", RUSSIAN.encode("koi8-r"))
    assert "klingon" in desk.bring(path, "--encoding", "klingon", fails=True)
    desk.bring(path, "--encoding", "koi8-r")
    assert desk.texts() == {"a": RUSSIAN}


def test_damaged_utf8_is_refused_with_its_line(desk):
    assert "line 2, is not UTF-8" in desk.bring(desk.file("a.txt", (RUSSIAN * 2).encode()[:-3]), fails=True)


@pytest.mark.parametrize("encoding", ["utf-8", "koi8-r"])
def test_page_is_read_in_its_declared_encoding_unless_it_is_utf8(desk, encoding):
    desk.bring(desk.file("a.html", f"<meta charset=koi8-r><p>{RUSSIAN}</p>".encode(encoding)))
    assert desk.texts() == {"a": RUSSIAN}


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Дархан", "utf-8"), ("Дархан", "cp866"), ("Мэдээ 1", "cp866"), ("Genèse", "cp850"), ("Évangile", "cp850")],
)
def test_names_in_a_zip_from_macos_or_windows(desk, name, encoding):
    stand_in = "x" * len(name.encode(encoding))
    archive = packed({f"{stand_in}.txt": "One.", "Үг.txt": "Two."}).replace(stand_in.encode(), name.encode(encoding))
    desk.bring(desk.file("a.zip", archive))
    assert set(desk.texts()) == {name, "Үг"}


@pytest.mark.parametrize(
    ("name", "content", "said"),
    [
        ("a.pdf", b"%PDF-1.7\n\xe2\xe3", "a.pdf is a PDF file"),
        ("a.txt", b"{\\rtf1\\ansi One.}", "a.txt is an RTF file"),
        ("a.doc", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1\0", "such as .doc"),
        ("a.odt", packed({"mimetype": "application/vnd.oasis.opendocument.text"}), "OpenDocument"),
        ("a.xml", b"<TEI><p>One.</p></TEI>", "a.xml is XML"),
        ("a.tmx", "<?xml version='1.0'?><tmx/>".encode("utf-16"), "a.tmx is XML"),
        ("a.docx", b"One.", "a.docx cannot be opened"),
        ("a.xlsx", packed({"a": "b"}), "a.xlsx cannot be opened"),
        ("a.conll", b"", "a.conll: it is empty"),
        ("a.txt", "\r\n".encode("utf-16"), "a.txt: it is empty"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_file_that_cannot_be_read_is_called_what_it_is(desk, name, content, said):
    message = desk.bring(desk.file(name, content), fails=True)
    assert said in message
    assert "--encoding" not in message


def test_empty_file_among_others_is_named(desk):
    assert "b.txt: it is empty" in desk.bring(desk.file("a.txt", "One."), desk.file("b.txt", ""))


def test_word_file_reads_as_it_shows_with_changes_accepted(desk):
    document, content = docx.Document(), io.BytesIO()
    paragraph = document.add_paragraph("ᠬᠣᠲᠠ\u202fᠶᠢᠨ ")
    paragraph._p.append(parse_xml(f"<w:ins {nsdecls('w')}><w:r><w:t>new</w:t></w:r></w:ins>"))
    paragraph._p.append(parse_xml(f"<w:del {nsdecls('w')}><w:r><w:delText>old</w:delText></w:r></w:del>"))
    paragraph._p.append(parse_xml(f"<w:r {nsdecls('w')}><w:footnoteReference w:id='1'/></w:r>"))
    document.add_table(1, 1).cell(0, 0).text = "In a cell"
    document.add_paragraph("Last")
    document.save(content)
    assert "footnotes and endnotes: 1" in desk.bring(desk.file("a.docx", content.getvalue()))
    assert desk.texts() == {"a": "ᠬᠣᠲᠠ\u202fᠶᠢᠨ new\nIn a cell\nLast\n"}


def test_each_visible_sheet_is_a_table(desk):
    content = workbook(
        news=[["ID", "Text", "Day"], [1, 'He said "go", and; went', datetime.date(2020, 5, 1)]],
        notes=[["One, two"], ["Three, four"]],
        hidden=[["Secret"]],
    )
    assert "hidden: the sheet is hidden" in desk.bring(desk.file("a.xlsx", content))
    assert desk.texts() == {"a-news": 'He said "go", and; went\n', "a-notes": "One, two\nThree, four\n"}
    desk.workspace.run("done", "c/a-news")
    desk.export()
    assert [(each["ID"], each["Day"]) for each in desk.records()] == [("1", "2020-05-01")]


def test_sheet_of_verses_survives_references_that_became_times(bible):
    bible.bring(bible.file("a.xlsx", workbook(a=[["ref", "source", "target"], [datetime.time(4, 1), "One", "Fog"]])))
    [text] = bible.texts().values()
    assert text.split()[-2:] == ["One", "Fog"]


def test_each_article_of_a_table_is_a_document_under_its_title(desk):
    long = "The river rose overnight. " * 6000
    table = f'url;Title;Body\nu1;Flood;"{long}"\nu2;Sun;"It was warm.\nNobody came."\nu3;;\n'
    assert "rows with no text: 1" in desk.bring(desk.file("news.csv", table))
    assert desk.texts()["news-002"] == "Sun\nIt was warm.\nNobody came.\n"
    assert "".join(desk.texts().values()).count("overnight.\n") == 6000


def test_table_of_verses_in_one_language_still_comes_by_chapter(desk):
    desk.bring(desk.file("a.csv", "ref,text\nMAT 1:1,One.\nMAT 2:1,Two.\n"))
    assert list(desk.texts()) == ["MAT-001", "MAT-002"]


def test_files_beside_a_bible_go_with_it_or_are_named(desk):
    members = dict.fromkeys(["b/RUT.usfm", "b/custom.vrs", "b/Settings.xml", "b/copr.htm", "b/index.html"], "x")
    inputs = Inputs(None, lambda path: path.name)
    [book] = inputs.read(desk.file("a.zip", packed(members)))
    assert [each.path.name for each in book.companions] == ["Settings.xml", "custom.vrs"]
    assert inputs.passed_over == ["a.zip: b/copr.htm", "a.zip: b/index.html"]


def test_types_that_would_be_spelt_alike_stay_apart(desk):
    desk.bring(desk.file("a.conll", "Ila\tB-Old name\nOru\tB-Old_name\nEda\tB-Old town\n"), "--done")
    desk.export()
    assert desk.names() == [("Ila", "Old_name_2"), ("Oru", "Old_name"), ("Eda", "Old_town")]
