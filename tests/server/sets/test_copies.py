import json

import pytest

from ner.spans import Span
from server.annotation.text_edits import replace_text
from server.documents.locking import change_document
from server.documents.records import Action
from server.management import bin as recycling
from server.management import entity_types, renaming
from server.sets.adjudication import import_sets, late_changes
from server.sets.copies import finished_sets
from tests.server.sets.conftest import TEXT
from tests.serving import caught_up, eventually

ANNA, LIMA, YORK = ("Anna", "Person"), ("Lima", "Location"), ("York", "Location")
SEARCH = {"text": "", "type": "Person", "concordancing": "false", "context_length": "0", "text_match": "word"}


def test_each_annotator_has_a_copy_and_the_document_stays_as_it_is(team, workspace):
    team.ann.mark("a", ANNA)
    reply = team.bob.brat("createSpan", document="a", offsets="[[44,48]]", type="Location", attributes="{}")
    assert "exception" not in reply.json
    assert (team.ann.names("a"), team.bob.names("a"), workspace.human("c/a")) == ([ANNA], [LIMA], [])
    assert workspace.status("c")["documents"] == 3 and workspace.status("c")["spans"] == 0


@pytest.mark.parametrize("is_merged", [False, True])
def test_no_route_shows_an_annotator_the_work_of_another(team, is_merged):
    team.bob.mark("a", LIMA)
    team.ann.finish("a", ANNA)
    if is_merged:
        team.bob.finish("a")
    bob = team.bob
    assert bob.names("a") == [LIMA]
    assert [kind for _, kind, _ in bob.brat("getDocument", document="a").json["entities"]] == ["Location"]
    assert b"Anna" not in bob.brat("downloadFile", document="a", extension="ann").data
    assert [name for name, content in bob.archive().items() if b"Person" in content or ".sets" in name] == []
    for action in ("searchEntityInCollection", "searchEntityInDocument"):
        assert bob.brat(action, document="a", **SEARCH).json["items"] == []
    listing = bob.brat("getCollectionInformation").json["items"]
    assert sorted(item[2] for item in listing) == ["..", "a", "b", "sub"]
    assert [item[4] for item in listing if item[2] == "a"] == [0]
    assert bob.visitor.open("/documents/c").rows[0][2:4] == ["1", "0"]
    found = team.lead.brat("searchEntityInCollection", document="a", **SEARCH).json["items"]
    assert len(found) == is_merged


def test_a_copy_cannot_be_asked_for_by_its_own_name(team):
    team.ann.mark("a", ANNA)
    [path] = team.folder.glob(".sets/*/a.ann")
    folder, before = f".sets/{path.parent.name}", path.read_bytes()
    assert "exception" in team.bob.brat("getDocument", collection=f"/c/{folder}/", document="a").json
    assert "exception" in team.bob.brat("getDocument", document=f"{folder}/a").json
    assert "parts" not in team.bob.send(f"{folder}/a")
    team.bob.visitor.open("/documents/c", method="POST", data={"document": f"{folder}/a", "done": ""})
    elsewhere = [team.bob.seen("a", *LIMA) | {"document": name} for name in (f"{folder}/a", "a", "b")]
    team.bob.take("b", {"kind": "spread", "spans": elsewhere})
    assert path.read_bytes() == before
    assert (team.bob.names("b"), team.lead.names("a")) == ([LIMA], [])


def test_copies_neither_teach_nor_export(team, workspace):
    team.ann.finish("a", ANNA)
    team.project.configure("c", overlap_share=0.0)
    caught_up(team.sidecar.runner("c"))
    workspace.run("suggest")
    assert ANNA not in workspace.pending("c/sub/d") and workspace.status("c")["done"] == 0
    team.bob.finish("a", ANNA)
    workspace.run("suggest")
    assert ANNA in workspace.pending("c/sub/d")
    workspace.run("export", "c", "--format", "jsonl", "--output", workspace.root / "out.jsonl")
    records = map(json.loads, (workspace.root / "out.jsonl").read_text().splitlines())
    assert [label for record in records for label in record["label"]] == [[0, 4, "Person"]]


@pytest.mark.parametrize("suggested", [False, True])
def test_copies_start_with_suggestions_only_if_the_lead_says_so(team, workspace, suggested):
    workspace.write("c/taught", "[Person Anna] sang.\n")
    workspace.run("done", "c/taught")
    team.project.configure("c", overlap_suggestions=suggested)
    workspace.run("suggest")
    for person in (team.ann, team.bob):
        assert (ANNA in person.names("a")) == suggested
        workspace.run("suggest")
    shown = team.ann.view("a")["entities"]
    spans = [each | {"words": TEXT[each["start"] : each["end"]]} for each in shown]
    team.ann.take("a", {"kind": "done", "leftovers": "accept", "spans": spans})
    assert [each.saw_suggestions for each in finished_sets(team.project.collection("c"))["a"]] == [suggested]


def test_a_document_that_one_person_has_begun_stays_single(team, workspace):
    team.project.configure("c", overlap_share=0.0)
    team.ann.mark("a", ANNA)
    team.project.configure("c", overlap_share=1.0)
    team.ann.finish("a", LIMA)
    assert workspace.human("c/a") == [ANNA, LIMA] and not list(team.folder.glob(".sets/*/a.*"))


def test_sets_follow_renames_the_bin_types_and_the_text(team, workspace):
    project = team.project
    team.ann.finish("a", ANNA, YORK)
    team.bob.mark("a", ANNA)
    workspace.close_documents()
    renaming.rename_document(project.collection("c"), "a", "sub/e", "lead")
    entry = recycling.discard_documents(project.collection("c"), ["sub/e"], "lead")
    assert finished_sets(project.collection("c")) == {} and not list(team.folder.rglob("e.ann"))
    entity_types.rename_type(project.collection("c"), "Person", "Human", "lead")
    recycling.restore(project, entry.id)
    entity_types.rename_type(project.collection("c"), "Location", "Place", "lead")
    collection = project.collection("c")
    change_document(collection, "sub/e", lambda locked: replace_text(locked, f"So {TEXT}", Action("repair")))
    assert team.bob.names("sub/e") == [("Anna", "Human")]
    team.bob.finish("sub/e", ("York", "Place"))
    team.ann.finish("sub/e")  # Her copy has gained a word.
    assert workspace.human("c/sub/e") == [("Anna", "Human"), ("York", "Place")]
    entity_types.rename_type(project.collection("c"), "Place", "Site", "lead")
    workspace.close_documents()
    with team.sidecar.paused("c"):
        renamed = renaming.rename_collection(project.collection("c"), "other", "lead")
    spans = [each.document.spans for each in finished_sets(renamed)["sub/e"]]
    assert spans == [(Span(3, 7, "Human"), Span(20, 24, "Site"))] * 2
    assert late_changes(renamed) == {}


def test_sets_follow_a_document_that_is_renamed_outside(team, workspace):
    team.ann.mark("a", ANNA)
    for suffix in (".txt", ".ann"):
        if (team.folder / f"a{suffix}").exists():
            (team.folder / f"a{suffix}").rename(team.folder / f"z{suffix}")
    workspace.run("status")
    workspace.write("c/a", "Another text.\n")
    assert (team.ann.names("z"), team.ann.names("a")) == ([ANNA], [])


def test_the_source_file_of_a_pair_is_shown_beside_a_copy(workspace, team):
    workspace.write("c/acts.en", "1\nPeter went.\n")
    workspace.write("c/acts.ewo", "1\nPetrus angake.\n")
    team.project.configure("c", task="projection")
    workspace.run("status")
    view = team.ann.view("acts.ewo")
    assert view["sourceText"] == "1\nPeter went.\n" and view["verses"][0]["source"] and view["hints"] == []
    team.ann.finish("acts.ewo", ("Petrus", "Person"))
    team.bob.finish("acts.ewo", ("Petrus", "Person"))
    eventually(lambda: workspace.marks("c/acts.ewo").done)


def test_imported_sets_are_merged(team, workspace):
    anna, lima = Span(0, 4, "Person"), Span(44, 48, "Location")
    import_sets(team.project.collection("c"), "a", {"x": [anna], "X": [anna, lima], "é/..": [anna, lima]})
    assert (workspace.human("c/a"), workspace.pending("c/a")) == ([ANNA], [LIMA])
    assert len(finished_sets(team.project.collection("c"))["a"]) == 3


def test_a_copy_that_the_ledger_has_forgotten_is_taken_up_again(team):
    team.ann.mark("a", ANNA)
    team.project.configure("c", overlap_share=0.0)
    for table in ("annotation_sets", "shared_documents"):
        team.project.ledger.documents._database.query(f"DELETE FROM {table}")
    assert (team.ann.names("a"), team.bob.names("a")) == ([ANNA], [])
