from functools import partial

import pytest

from server.annotation.text_edits import replace_text
from server.documents.locking import change_document
from server.documents.records import Action
from server.management import entity_types
from server.sets import adjudication
from tests.server.sets.conftest import TEXT

ANNA, BORIS, LIMA = ("Anna", "Person"), ("Boris", "Person"), ("Lima", "Location")
NEW_YORK, NEW, YORK = ("New York", "Location"), ("New", "Misc"), ("York", "Location")


@pytest.fixture
def merged(team):
    """In each document they agree on Anna, differ on the bounds of New York, and only Bob has Boris."""
    for name in ("a", "b"):
        team.ann.finish(name, ANNA, NEW_YORK)
        team.bob.finish(name, ANNA, NEW, YORK, *[BORIS] * (name == "a"))
    return team


def test_a_document_without_a_difference_is_done_without_a_visit(team, workspace):
    team.ann.finish("a", ANNA, LIMA)
    assert not workspace.status("c")["done"]
    team.bob.finish("a", LIMA, ANNA)
    assert workspace.human("c/a") == [ANNA, LIMA] and workspace.status("c")["gold"] == 1


def test_each_difference_says_who_marked_what_and_no_model_withdraws_it(merged, workspace):
    workspace.close_documents()
    workspace.run("suggest")
    assert workspace.human("c/a") == [ANNA] and workspace.status("c")["gold"] == 0
    shown = [
        [(each["annotators"], [span["type"] for span in each["spans"]]) for each in difference["versions"]]
        for difference in merged.lead.view("a")["differences"]
    ]
    assert shown == [[(["bob"], ["Misc", "Location"]), (["ann"], ["Location"])], [(["bob"], ["Person"]), (["ann"], [])]]


@pytest.mark.parametrize(("version", "names"), [(0, [NEW, YORK]), (1, [NEW_YORK]), (None, [])])
def test_one_step_chooses_and_undo_brings_the_difference_back(merged, workspace, version, names):
    before = merged.lead.view("a")["differences"]
    merged.lead.choose("a", "New", version)
    assert (workspace.human("c/a"), workspace.pending("c/a")) == ([ANNA, *names], [BORIS])
    merged.lead.undo("a")
    assert merged.lead.view("a")["differences"] == before


def test_the_same_difference_is_settled_everywhere_as_one_step(merged, workspace):
    merged.lead.choose("a", "New", 1, everywhere=True)
    assert workspace.human("c/b") == [ANNA, NEW_YORK] and workspace.marks("c/b").done
    assert workspace.pending("c/a") == [BORIS]
    merged.lead.undo("a")
    assert workspace.pending("c/b") == [NEW, YORK] and not workspace.marks("c/b").done


def test_a_choice_from_an_old_page_is_refused(merged, workspace):
    old = merged.lead.choice("a", "New", 0)
    merged.lead.choose("a", "New", 1)
    assert merged.lead.send("a", old)["refused"] and workspace.human("c/a") == [ANNA, NEW_YORK]


def test_a_name_that_somebody_was_unsure_of_is_a_difference(team):
    team.ann.finish("a", ANNA)
    team.bob.take("a", {"kind": "doubt", "spans": [team.bob.seen("a", *ANNA)], "note": "A ship?"})
    team.bob.finish("a")
    assert [each["doubts"] for each in team.lead.view("a")["differences"]] == [[["bob", "A ship?"]]]


def test_a_late_change_alters_the_result_only_when_the_lead_compares_again(merged, workspace):
    lead = merged.lead
    lead.choose("a", "New", 1)
    lead.choose("a", "Boris", None)
    lead.finish("a")
    merged.ann.take("a", {"kind": "reopen"})
    merged.ann.finish("a", LIMA)
    assert workspace.human("c/a") == [ANNA, NEW_YORK] and workspace.marks("c/a").done
    assert "The work of ann on a changed" in lead.visitor.open("/team/c").text
    assert "The work of" not in lead.visitor.press("Compare again").text
    assert (workspace.human("c/a"), workspace.pending("c/a")) == ([ANNA, NEW_YORK], [LIMA])
    assert not workspace.marks("c/a").done


def test_the_lead_can_keep_the_result_after_a_late_change(team, workspace):
    team.ann.finish("a", ANNA)
    team.bob.finish("a", ANNA)
    team.bob.undo("b")
    team.bob.finish("a")
    assert adjudication.late_changes(team.project.collection("c")) == {}
    team.bob.mark("a", LIMA)
    assert "The work of" not in team.lead.visitor.open("/team/c").press("Keep the result").text
    assert workspace.human("c/a") == [ANNA] and workspace.marks("c/a").done


def test_a_merge_that_a_crash_cut_off_is_made_again(team, workspace, monkeypatch):
    team.ann.finish("a", ANNA, LIMA)
    team.bob.mark("a", ANNA)
    with monkeypatch.context() as patch:
        patch.setattr(adjudication, "dump_differences", lambda _: None)
        team.bob.finish("a")
    team.lead.visitor.open("/team/c")
    assert (workspace.human("c/a"), workspace.pending("c/a")) == ([ANNA], [LIMA])
    assert len(team.lead.view("a")["differences"]) == 1


def test_a_lead_who_annotates_sees_their_own_copy_first(team):
    team.ann.finish("a", ANNA)
    assert team.lead.next() == "a" and team.lead.names("a") == []
    team.lead.finish("a", LIMA)
    assert team.lead.names("a") == [ANNA, LIMA]


def test_the_lead_cannot_finish_an_unmerged_document_but_can_merge_it_early(team, workspace):
    team.ann.finish("a", ANNA)
    assert "still with its annotators" in str(team.lead.send("a", {"kind": "done"})["refused"])
    team.lead.visitor.open("/team/c").press("Merge without waiting")
    assert workspace.human("c/a") == [ANNA] and workspace.marks("c/a").done


def test_differences_follow_a_renamed_type_and_an_edited_text(merged, workspace):
    entity_types.rename_type(merged.project.collection("c"), "Location", "Place", "lead")
    edit = partial(replace_text, text=f"So {TEXT}", action=Action("repair"))
    change_document(merged.project.collection("c"), "a", edit)
    merged.lead.choose("a", "New", 1)
    assert workspace.human("c/a") == [ANNA, ("New York", "Place")]
    assert adjudication.late_changes(merged.project.collection("c")) == {}
