import pytest

from ner.errors import UserError
from server.annotation.text_edits import replace_text
from server.documents.locking import change_document, lock_document
from server.documents.records import Action

MARKED = "[Person Anna] met [Person Boris].\nThen [Person Clara] saw [Location Lima].\n"


def edit(desk, text, **how):
    with desk.workspace.project() as project:
        action = Action("repair", "lead")
        stranded = change_document(project.collection("c"), "a", lambda each: replace_text(each, text, action, **how))
    return [line.tail for line in stranded]


def state(desk):
    with desk.workspace.project() as project, lock_document(project.collection("c"), "a") as locked:
        return locked.state


def test_spans_flags_relations_and_rejections_follow(desk):
    desk.workspace.write("c/a", MARKED)
    desk.workspace.append("c/a", "R1\tKnows Arg1:T1 Arg2:T2\nA1\tUnsure T3")
    desk.workspace.run("status")
    desk.workspace.delete("c/a", "Lima")
    assert edit(desk, "Then Klara saw Lima.\nAnna met Borys.\n") == []
    assert [words for words, _ in desk.workspace.human("c/a")] == ["Klara", "Anna", "Borys"]
    now = state(desk)
    assert now.is_aligned and now.rejected == {(15, 19)} and now.annotations.unsure == {"T3"}
    assert now.annotations.links("T1") and sum(desk.workspace.status("c")["decisions"].values()) == 1


@pytest.mark.parametrize("needs_review", [True, False])
def test_a_done_document_stays_gold_if_the_change_needs_no_review(desk, needs_review):
    desk.finish(a=MARKED)
    edit(desk, "Anna met Borys.\nThen Clara saw Lima.\n", needs_review=needs_review)
    assert desk.workspace.status("c")["gold"] == (not needs_review)


@pytest.mark.parametrize("drop", [True, False])
def test_spans_whose_words_are_gone_are_returned(desk, drop):
    desk.workspace.write("c/a", MARKED)
    desk.workspace.append("c/a", "R1\tKnows Arg1:T1 Arg2:T3")
    assert edit(desk, "Then Clara saw Lima.\n", drop_stranded=drop) == ["Anna", "Boris"]
    now = state(desk)
    assert now.is_aligned == drop and len(now.spans) == 2 and bool(now.annotations.links("T3")) != drop


def test_the_text_stays_if_the_annotations_cannot_be_written(desk):
    desk.finish(a=MARKED)
    before = desk.tree()
    desk.workspace.ann("c/a").chmod(0o444)
    with pytest.raises(UserError, match="cannot be written"):
        edit(desk, "So Anna met Boris.\n", needs_review=False)
    assert desk.tree() == before and desk.workspace.status("c")["gold"] == 1
