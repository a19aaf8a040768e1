import gzip
import re

import pytest

from ner import word_lists
from ner.errors import UserError
from ner.types import Types
from ner.word_lists import list_files, read_list


@pytest.fixture
def read(tmp_path):
    def write_and_read(name, content):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        found = read_list(path, tmp_path, Types(("Person", "Location", "Hour")), re.compile("[а-я]"))
        return {
            each.kind: list(zip(each.entries, each.classes, strict=True)) if each.classes else each.entries
            for each in found
        }

    return write_and_read


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("places.txt", "\ufeffХовд\r\n\r\n Их Уул \r\n"),
        ("Location.txt", "# From the atlas\nХовд\nИх Уул"),
        ("places/west.csv", "Our places;\nНэр;Тайлбар\nХовд;баруун аймаг\nИх Уул;сум\n"),
        ("2024 Cities.TSV", "Ховд\tKhovd\t1\nИх Уул\tIkh Uul\t2\n"),
        ("districts.csv", "town|capital_city\nХовд|Их Уул\n"),
        ("places.txt.gz", gzip.compress("Ховд\nИх Уул\n".encode(), mtime=0)),
        ("places.json", '{"entries": [{"mn": "Ховд", "id": 1}, {"mn": "Их Уул", "id": 2}]}'),
        ("places.csv", "name,type\nХовд,town\nИх Уул,village\n"),
        ("gazetteer.csv", "Ховд,LOC\nИх Уул,place\n"),
        ("places.txt", "Ховд\nИх Уул\n".encode("utf-16")),
    ],
)
def test_a_list_reads_the_same_however_it_was_named_and_saved(read, name, content):
    assert read(name, content) == {"LOC": ["Ховд", "Их Уул"]}


def test_a_column_of_types_sorts_the_rows(read):
    assert read("a.csv", "type,name\nPER,Бат\nHour,үд\n") == {"PER": ["Бат"], "Hour": ["үд"]}


def test_a_column_of_categories_holds_no_entries(read):
    assert "Хоршоо" not in read("companies.csv", "".join(f"Нар {n}|Хоршоо\n" for n in range(100)))["ORG"]


def test_titles_are_not_people(read):
    assert read("person_titles.txt", "гуай\n") == {word_lists.TITLES: ["гуай"]}


@pytest.mark.parametrize("content", ["ном\tN\nирэх\tV;INF\n", "word,pos\nном,N\nирэх,V\n", "ном_N ирэх_V\n"])
def test_parts_of_speech_come_from_a_table_or_from_tagged_text(read, content):
    assert read("pos.txt", content) == {word_lists.CLASSES: [("ном", "N"), ("ирэх", "V")]}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("stuff.txt", "Ховд\n", "does not say what it lists"),
        ("places.xlsx", b"PK", "Save it as CSV"),
        ("places.txt.gz", gzip.compress(b"a" * 99, mtime=0)[:-9], "cannot be read"),
        ("places.json", "[", "not JSON"),
        ("places.csv", "name,type\nБат,PER\nНар,Planet\n", "line 3.*Planet"),
        ("pos.txt", "ном\nирэх\n", "no parts of speech"),
    ],
)
def test_a_list_that_cannot_be_understood_is_named_with_the_cause(read, name, content, cause):
    with pytest.raises(UserError, match=f"{name}.*{cause}"):
        read(name, content)


def test_a_list_is_not_unpacked_past_the_limit(read, monkeypatch):
    monkeypatch.setattr(word_lists, "MAX_MEGABYTES", 1)
    with pytest.raises(UserError, match="more than 1 MB"):
        read("places.txt.gz", gzip.compress(b"a\n" * 2**20))


def test_what_editors_leave_behind_is_no_list(tmp_path):
    for name in ("README.md", ".DS_Store", "~$places.xlsx", "places.txt~", "places.txt"):
        (tmp_path / name).touch()
    assert list_files(tmp_path) == [tmp_path / "places.txt"]
    assert list_files(tmp_path / "missing") == []
