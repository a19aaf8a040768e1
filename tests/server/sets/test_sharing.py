import pytest

from server.sets import sharing

ANNA, LIMA = ("Anna", "Person"), ("Lima", "Location")


@pytest.fixture
def single(team):
    team.project.configure("c", overlap_share=0.0)
    return team


def assign(team, documents, *people):
    return team.lead.visitor.open("/team/c").press("Assign", {"documents": documents, "people": list(people)}).notices


def test_each_document_goes_to_as_many_people_as_the_lead_has_set(team):
    assert [person.next() for person in (team.ann, team.bob, team.cat, team.ann)] == ["a", "a", "b", "a"]
    assert team.ann.finish("a") == "c/b"
    assert team.bob.finish("a") == "c/sub/d"
    assert "shared out to other people" in team.cat.brat("getDocument", document="a").text


def test_a_copy_that_was_only_looked_at_gives_its_place_up(team, workspace):
    assert [team.ann.next(), team.bob.next()] == ["a", "a"]
    team.bob.mark("a", ANNA)
    workspace.close_documents()
    assert [team.cat.next(), team.bob.next()] == ["a", "a"]


def test_the_lead_sets_the_share_on_the_team_page(single):
    single.lead.visitor.open("/team/c").press("Save", {"share": "25", "annotators": "3"})
    settings = single.project.collection("c").settings
    assert (settings.overlap_share, settings.overlap_annotators, settings.overlap_suggestions) == (0.25, 3, False)
    assert single.ann.client.get("/team/c").status_code == 403


def test_assigned_documents_come_first_and_go_to_nobody_else(single):
    assert assign(single, "sub", "bob") == ["1 document is assigned to bob."]
    assert [single.bob.next(), single.ann.next(), single.cat.next(), single.lead.next()] == ["sub/d", "a", "b", None]


def test_a_document_for_several_people_is_copied_unless_work_has_begun(single, workspace):
    single.ann.mark("a", ANNA)
    assert "Work has begun in a" in assign(single, "a\nb", "bob", "cat")[0]
    assert "No book, folder or document" in assign(single, "su", "bob")[0]
    assign(single, "b", "bob", "cat")
    assert [single.bob.next(), single.cat.next()] == ["b", "b"]
    single.bob.finish("b", LIMA)
    assert workspace.human("c/b") == []


@pytest.mark.parametrize(("typed", "names"), [("MAT", ["MAT-1", "MAT-10", "MAT_2", "MAT3"]), ("MAT-1", ["MAT-1"])])
def test_a_book_is_chosen_by_the_start_of_its_names(single, workspace, typed, names):
    for name in ("MAT-1", "MAT-10", "MAT_2", "MAT3", "MATE"):
        workspace.write(f"c/{name}", "Words.\n")
    workspace.run("status")
    assert {row.name for row in sharing.select(single.project.collection("c"), [typed])} == set(names)


def test_unfinished_work_is_handed_on(single):
    single.ann.mark("b", ANNA)
    single.lead.visitor.open("/team/c").press("Hand on to", {"successor": "bob"})
    assert [single.ann.next(), single.bob.next()] == ["a", "b"]
    assert single.bob.names("b") == [ANNA]


def test_whoever_takes_over_from_a_copy_starts_afresh(team):
    team.ann.mark("a", ANNA)
    team.bob.finish("a", LIMA)
    assert sharing.hand_on(team.project.collection("c"), "ann", "cat") == 1
    assert team.cat.next() == "a" and team.cat.names("a") == []
    assert team.ann.next() == "b" and team.ann.names("a") == [ANNA]


def test_only_its_annotator_or_a_lead_reopens_a_document(single):
    for person, is_refused in ((single.bob, True), (single.ann, False), (single.lead, False)):
        single.ann.finish("a")
        assert bool(person.send("a", {"kind": "reopen"})["refused"]) == is_refused
        assert person.view("a")["status"]["done"] == is_refused


def test_continue_returns_to_a_copy_that_was_reopened_after_the_merge(team):
    for person in (team.ann, team.bob):
        person.finish("a")
    team.bob.undo("a")
    assert team.bob.next() == "a"


def test_whoever_looked_at_a_document_before_it_was_shared_does_not_hold_up_its_adjudication(single):
    single.ann.view("a")
    single.lead.visitor.open("/assign/c", method="POST", data={"documents": "a", "people": ["ann", "bob"]})
    single.ann.finish("a", ("Anna", "Person"))
    single.bob.finish("a")
    single.lead.finish("b")
    single.lead.finish("sub/d")
    assert single.lead.next() == "a"


def test_undoing_an_old_done_does_not_reopen_what_a_colleague_has_finished_since(single, workspace):
    single.ann.finish("a", ANNA)
    row = single.project.ledger.documents.find("c", "a")
    single.lead.visitor.open("/finish/c", method="POST", data={"documents": row.id, "reopen": "only"})
    single.bob.finish("a", LIMA)
    done = single.ann.view("b")["undoable"][0]["step"]
    assert [*single.ann.send("b", {"kind": "undo", "undoes": done})["refused"].values()] == [
        "c/a is done. Reopen it first."
    ]
    assert workspace.marks("c/a").done
