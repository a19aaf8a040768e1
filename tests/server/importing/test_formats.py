import io
from pkgutil import resolve_name

import pytest

from ner.messages import Audience, to_json
from server.formats import EXPORT_FORMATS, IMPORT_FORMATS
from server.importing.importer import preview_import
from server.importing.upload import Upload

FORMATS = IMPORT_FORMATS | EXPORT_FORMATS


@pytest.mark.parametrize("name", FORMATS)
def test_functions_that_a_format_names_exist(name):
    roles = ("recogniser", "reader", "sides_reader", "writer")
    paths = [path for role in roles if (path := getattr(FORMATS[name], role, ""))]
    assert all(callable(resolve_name(path)) for path in paths)
    assert paths or name == "brat"


def test_no_suffix_is_claimed_by_two_formats():
    suffixes = [suffix for each in IMPORT_FORMATS.values() if not each.shares_suffix for suffix in each.suffixes]
    assert len(suffixes) == len(set(suffixes))


def test_bible_book_comes_into_a_collection_in_one_language_by_chapter(desk):
    desk.bring(desk.file("book.txt", "\\id MAT\n\\c 1\n\\v 1 One.\n\\c 2\n\\v 1 Two."))
    assert desk.texts() == {"MAT-001": "One.\n", "MAT-002": "Two.\n"}


@pytest.mark.parametrize(
    ("name", "content"), [("a.jsonl", b"{"), ("a.zip", b"x"), ("a.txt", b""), ("a.txt", b"\xff"), ("a.ann", b"T1")]
)
def test_refused_upload_is_called_by_its_own_name_and_a_page_advises_no_option(desk, name, content):
    collection = desk.workspace.project().collection("c")
    upload = Upload.save(collection, {"files": [(name, io.BytesIO(content))]}, {})
    refusal = preview_import(collection, upload.paths(), upload.options()).error
    shown = refusal.render(Audience(on_page=True))
    assert name in shown
    assert "--" not in shown
    assert upload.key not in to_json(refusal)
