import pytest

from brat_plugin.config import editing
from ner.errors import UserError
from server.management import bin, entity_types
from server.management.word_lists import add_lists, word_lists


@pytest.fixture
def project(news):
    with news.project() as project:
        yield project


def decisions(workspace):
    return workspace.status("c")["decisions"]


def test_a_renamed_type_keeps_its_spans_suggestions_look_and_model(news, project):
    entity_types.describe_type(project.collection("c"), "Location", colour="#112233", key="Q", guidance="Towns too.")
    before = decisions(news)
    entity_types.rename_type(project.collection("c"), "Location", "Toponym", "lead")
    types = entity_types.entity_types(project.collection("c"))
    assert [*types] == ["Person", "Toponym"]
    assert types["Toponym"] == ("Toponym", "#112233", "Q", "Towns too.")
    assert ("Paris", "Toponym") in news.human("c/taught")
    assert news.pending("c/a") == [("Anna", "Person"), ("Lima", "Toponym")]
    assert (decisions(news), news.status("c")["gold"]) == (before, 1)
    news.write("c/new", "Yesterday Anna flew to Cusco again.\n")
    news.run("suggest")
    assert ("Cusco", "Toponym") in news.pending("c/new")
    entity_types.rename_type(project.collection("c"), "Toponym", "Location", "lead")
    assert project.collection("c").settings.aliases == {"Toponym": "Location"}


@pytest.mark.parametrize("into", ["Person", ""])
def test_a_merged_or_removed_type_comes_back_from_the_bin_with_its_spans(news, project, into):
    spans, before = news.human("c/taught"), decisions(news)
    look = entity_types.entity_types(project.collection("c"))["Location"]
    entry = entity_types.remove_type(project.collection("c"), "Location", into, "lead")
    assert "Location" not in project.collection("c").types()
    assert news.human("c/taught") == [(words, "Person") for words, kind in spans if into or kind == "Person"]
    assert bin.restore(project, entry.id, "lead") is None
    assert (news.human("c/taught"), news.human("c/a")) == (spans, [])
    assert entity_types.entity_types(project.collection("c"))["Location"] == look
    assert (decisions(news), news.status("c")["gold"]) == (before, 1)
    assert project.collection("c").settings.aliases == {}


def test_a_document_from_the_bin_takes_the_new_names_of_its_types(news, project):
    entry = bin.discard_documents(project.collection("c"), ["taught"], "lead")
    entity_types.rename_type(project.collection("c"), "Person", "Human", "lead")
    bin.restore(project, entry.id)
    assert news.human("c/taught")[0] == ("Anna", "Human")


def test_a_type_that_a_relation_needs_is_not_removed(news, project):
    news.append("c/taught", "R1\tVisits Arg1:T1 Arg2:T2")
    with pytest.raises(UserError, match="takes part in Visits"):
        entity_types.remove_type(project.collection("c"), "Location", "", "lead")
    assert "Location" in project.collection("c").types()


@pytest.mark.parametrize("name", ["", "Work of art", "Événement", "person", "Unsure", "x" * 41])
def test_a_name_that_brat_cannot_hold_or_has_already_is_refused(project, name):
    with pytest.raises(UserError):
        entity_types.add_type(project.collection("c"), name)
    assert len(project.collection("c").types()) == 2


def test_word_lists_follow_a_rename_and_go_into_the_bin_with_their_type(workspace):
    workspace.run("add", "m", "--task", "mongolian")
    with workspace.project() as project:
        entity_types.add_type(project.collection("m"), "Event")
        add_lists(project.collection("m"), [("feasts.txt", "Наадам\n".encode())], "Event", "lead")
        entity_types.rename_type(project.collection("m"), "Event", "Feast", "lead")
        assert word_lists(project.collection("m")) == [("Event/feasts.txt", {"Feast": 1}, None)]
        entry = entity_types.remove_type(project.collection("m"), "Feast", "", "lead")
        assert word_lists(project.collection("m")) == []
        bin.restore(project, entry.id)
        assert word_lists(project.collection("m")) == [("Event/feasts.txt", {"Feast": 1}, None)]


def test_a_shared_configuration_is_copied_and_its_other_lines_are_kept(tmp_path):
    shared = "[entities]\r\nPlace\r\n\tCity\r\nPlace-x\r\n[relations]\r\nIn\tArg1:City|Place, Arg2:Place-x\r\n"
    shared += "[attributes]\r\nKind\tArg:Place, Value:Place|Other\r\n"
    (tmp_path / "annotation.conf").write_bytes(shared.encode())
    (own := tmp_path / "c").mkdir()
    editing.rename_type(tmp_path, own, "Place", "Area", tmp_path / ".backups")
    renamed = shared.replace("Place\r", "Area\r").replace("Place,", "Area,")
    assert (own / "annotation.conf").read_bytes().decode() == renamed
    editing.remove_type(tmp_path, own, "Area", tmp_path / ".backups")
    assert [*editing.looks(tmp_path, own)] == ["City", "Place-x"]
    assert (tmp_path / "annotation.conf").read_bytes().decode() == shared
