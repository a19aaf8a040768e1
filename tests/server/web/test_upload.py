"""Uploading, the preview, and taking an import back."""

import io

import pytest


def file(name, text, encoding="utf-8"):
    return io.BytesIO(text.encode(encoding)), name


@pytest.fixture
def lead(workspace, site):
    workspace.run("add", "c", "--task", "text")
    return site().visitor().open("/upload/c")


def field(lead, key):
    return lead.page.xpath("//select[starts-with(@name, $key)]/@name", key=key)[0]


def test_uploaded_files_keep_their_names_and_labels_and_are_not_added_twice(workspace, lead):
    def send():
        files = [file("folder/мэдээ 1.txt", "Бат ирэв.\n"), file("../мэдээ 1.ann", "T1\tPerson 0 3\tБат\n")]
        return lead.press("Preview", {"files": files, "done": "on"}).notices

    assert send() == ["1 document will be added. 1 will be marked done."]
    assert (lead.texts("//mark"), list(workspace.data.rglob("*.txt"))) == (["Бат Person"], [])
    assert lead.press("Import").notices == ["1 document is added. 1 is marked done."]
    assert workspace.human("c/мэдээ 1") == [("Бат", "Person")]
    assert send() == ["0 documents will be added. 1 is there already."]
    lead.press("Cancel")
    assert not list((workspace.root / "state/uploads").iterdir())


def test_refused_upload_names_the_file_as_the_lead_knows_it_and_is_corrected_in_the_preview(workspace, lead):
    assert lead.press("Preview").notices == ["Choose some files first."]
    assert "Two of the files" in lead.press("Preview", {"files": [file("a.txt", "A"), file("a.txt", "B")]}).notices[0]
    assert "cannot be used" in lead.press("Preview", {"files": [file("..", "A")]}).notices[0]
    assert lead.press("Preview", {"files": [file("old.jsonl", "Бат явав.\n")]}).notices[0].startswith("old.jsonl")
    lead.press("Update the preview", {field(lead, "format"): "text", "into": "sub"}).press("Import")
    assert (workspace.data / "c/sub/old.txt").read_text("utf-8") == "Бат явав.\n"


def test_nothing_is_imported_that_the_preview_did_not_show(workspace, lead):
    lead.press("Preview", {"files": file("a.txt", "Café.\n")})
    assert "preview has changed" in lead.press("Import", {field(lead, "encoding"): "cp1252"}).notices[0]
    assert (lead.rows[0][1], list(workspace.data.rglob("*.txt"))) == ("CafÃ©.", [])


def test_double_click_imports_once_and_an_old_preview_says_what_became_of_it(workspace, lead):
    preview = lead.press("Preview", {"files": file("a.txt", "A.\n")}).url
    form = lead.filled("Import")
    lead.client.post("/upload/c", data=form)
    assert lead.open("/upload/c", method="POST", data=form).notices == ["1 document is added."]
    assert "imported or dropped already" in lead.open(preview).notices[0]
    assert [row[1:] for row in lead.rows] == [["lead", "a.txt", "1", "Take back"]]
    assert lead.press("Take back").notices == ["The import is taken back. 1 document is in the bin."]


def test_two_sides_may_have_the_same_file_name_and_are_swapped_in_the_preview(verses, site):
    sides = {"target": file("mat.tsv", "MAT 2:1\tJesus was born.\n"), "source": file("mat.tsv", "MAT 2:1\tYesus.\n")}
    lead = site().visitor().open("/upload/v").press("Preview", sides).press("Update the preview", {"swapped": "on"})
    assert lead.rows == [["MAT-002 · 1 · Source", "Jesus was born."], ["MAT-002 · 1 · Translation", "Yesus."]]
    assert lead.press("Import").notices == ["1 document is added."]
    assert "Jesus was born.\n\nYesus." in (verses.data / "v/MAT-002.txt").read_text()


def test_columns_of_a_table_are_chosen_in_the_preview(verses, site):
    table = file("a.csv", "ref,one,two,three\nMAT 2:1,Yesus.,Iesus.,Jesus.\n")
    lead = site().visitor().open("/upload/v").press("Preview", {"files": table})
    lead.press("Update the preview", {field(lead, "source"): "4", field(lead, "target"): "2"})
    assert [row[1] for row in lead.rows] == ["Jesus.", "Yesus."]
