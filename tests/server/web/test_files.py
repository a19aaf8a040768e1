"""Exports, problems in files, and history."""

import io
import json
import zipfile

import pytest


def unpacked(answer):
    with zipfile.ZipFile(io.BytesIO(answer.data)) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def test_an_export_is_what_the_command_writes_with_its_card(news, site, tmp_path):
    lead = site().visitor().open("/export/c").press("Download", {"format": "conll", "scheme": "bioes"})
    news.run("export", "c", "--format", "conll", "--scheme", "bioes", "--output", tmp_path / "c.conll")
    assert unpacked(lead.answer) == {name: (tmp_path / name).read_text() for name in ("c.conll", "c.conll.card.md")}
    assert lead.answer.data == lead.press("Download", {"format": "conll", "scheme": "bioes"}).answer.data
    lead.press("Download", {"include_pending": "true"})
    assert "c-jsonl.silver.zip" in lead.answer.headers["Content-Disposition"]
    assert any(json.loads(line)["silver"] for line in unpacked(lead.answer)["c.silver.jsonl"].splitlines())


def test_an_export_says_what_it_left_out_and_is_never_empty(verses, site):
    lead = site().visitor().open("/export/v")
    assert "has nothing to export" in lead.press("Download").notices[0]
    verses.append("v/acts", "#1\tAnnotatorNotes T2\ta note")
    verses.run("done", "v", "--reject")
    assert "notes: 1." in unpacked(lead.press("Download").answer)["left-out.txt"]


def test_spans_that_an_edit_of_the_text_displaced_are_listed_and_moved_back(workspace, site):
    workspace.write("c/a", "We met [Person Paul] in Jerus[Location a]lem.\n")
    workspace.run("add", "c", "--task", "text")
    (workspace.data / "c/a.txt").write_text("Then we met Paul in Jerusalem.\n")
    workspace.run("status")
    lead = site().visitor().open("/").follow("1 problem")
    assert "The text of this document was edited. 2 spans can be moved back" in lead.text and not lead.rows
    assert lead.press("Move spans back onto their words").notices == ["2 spans are back on their words."]
    assert workspace.marks("c/a").human["T1"].span == (12, 16, "Person")
    assert "No problem was found." in lead.text
    assert "cuts the word “Jerusalem”" in lead.follow("Check every file").rows[0][2]


@pytest.mark.parametrize(("button", "spans"), [("Restore it", 24), ("That was meant", 0)])
def test_work_that_vanished_from_a_file_can_be_restored(news, site, button, spans):
    news.ann("c/taught").write_bytes(b"")
    news.run("status")
    lead = site().visitor().open("/problems/c")
    assert lead.notices == ["People's work has vanished from c/taught."]
    assert "No problem was found." in lead.press(button).text
    assert len(news.human("c/taught")) == spans


def test_history_lists_changes_and_undoes_a_step_or_restores_a_state(news, site):
    news.accept("c/a", "Anna")
    news.run("status")
    news.delete("c/a", "Lima")
    news.run("status")
    news.append("c/a", "T1\tLocation 0 9\tYesterday")
    lead = site().visitor().open("/documents/c").follow("History")
    assert [row[2] for row in lead.rows] == [
        "added Yesterday Location",
        "removed Lima Location",
        "accepted Anna Person",
        "First seen",
    ]
    lead.press("Undo", index=2)
    assert news.human("c/a") == [("Yesterday", "Location")]
    assert lead.rows[0][1:3] == ["lead", "Undid a step suggested again Anna Person"]
    lead.press("Restore", index=1)
    assert news.human("c/a") == [("Anna", "Person")]


def test_bytes_that_are_not_utf8_and_unreadable_documents_break_no_page(workspace, site):
    workspace.write("c/a", "[Person Paul] left.\n")
    workspace.run("add", "c", "--task", "text")
    with workspace.ann("c/a").open("ab") as ann:
        ann.write(b"A1\tUnsure T1\n#1\tAnnotatorNotes T1\tcaf\xe9\nT2\tPerson 5 9\tl\xe9ft\n")
    (workspace.data / "c/b.txt").write_bytes(b"caf\xe9")
    workspace.run("status")
    lead = site().visitor()
    for path in ("/history/c/a", "/names/c?show=all", "/problems/c", "/problems/c?show=audit", "/unsure/c"):
        assert lead.open(path).answer.status_code == 200
    assert lead.texts("//blockquote") == ["caf?"]
