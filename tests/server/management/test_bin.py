import pytest

from ner.errors import UserError
from server.documents.locking import lock_document
from server.management import bin
from server.management.bin_entries import entries
from server.management.parent_models import copy_parent_model
from server.management.renaming import rename_collection, rename_document
from server.team.accounts import Accounts
from server.team.guidelines import guidelines, store_guidelines
from server.training.registry import ModelRegistry


@pytest.fixture
def project(news):
    """In which Lima was rejected in `c/a`, and `c` has a limit, guidelines and a list."""
    news.delete("c/a", "Lima")
    news.run("suggest")
    with news.project() as project:
        collection = project.configure("c", accounts=["ann"])
        store_guidelines(collection, "Mark towns.")
        collection.lists.mkdir(parents=True)
        (collection.lists / "people.txt").write_text("Anna\n")
        yield project


def assert_whole(workspace, project, name):
    collection = project.collection(name)
    assert (collection.settings.accounts, guidelines(collection)) == (["ann"], "Mark towns.")
    assert (collection.lists / "people.txt").exists()
    assert not ModelRegistry(collection).load(1).is_blank
    workspace.run("suggest")
    assert workspace.pending(f"{name}/a") == [("Anna", "Person")]
    assert (workspace.status(name)["decisions"]["rejected"], workspace.status(name)["gold"]) == (1, 1)


def test_everything_follows_a_renamed_collection(news, project):
    news.run("add", "child", "--task", "text")
    copy_parent_model(project.configure("child", start_from="c"), "c")
    file = project.settings_file
    file.write_text(file.read_text().replace('["ann"]', '["ann"] # Only she reads it.'))
    rename_collection(project.collection("c"), "мэдээ/2026", "lead")
    assert_whole(news, project, "мэдээ/2026")
    assert "c" not in project.collections and "# Only she reads it." in file.read_text()
    assert project.collection("child").settings.start_from == "мэдээ/2026"
    assert project.collection("child").paths.parent_model("мэдээ/2026").exists()


def test_a_deleted_collection_leaves_nothing_to_its_namesake_and_comes_back_whole(news, project):
    entry = bin.discard_collection(project.collection("c"), "lead")
    news.write("c/a", "Yesterday Anna flew to Lima again.\n")
    news.run("add", "c", "--task", "text")
    assert (news.status("c")["model"], news.status("c")["decisions"]["rejected"]) == (None, 0)
    project.reload()
    with pytest.raises(UserError, match="already"):
        bin.restore(project, entry.id)
    rename_collection(project.collection("c"), "other", "lead")
    bin.restore(project, entry.id)
    assert_whole(news, project, "c")
    assert entries(project) == []


def test_an_account_that_is_removed_loses_its_right_to_a_deleted_collection(project):
    Accounts(project).add("ann", "annotator")
    entry = bin.discard_collection(project.collection("c"), "lead")
    Accounts(project).remove("ann")
    bin.restore(project, entry.id)
    assert project.collection("c").settings.accounts == []


def test_deleted_documents_follow_their_collection_and_never_replace_another(news, project):
    entry = bin.discard_documents(project.collection("c"), ["a", "taught", "gone"], "lead")
    assert (entry.names, news.status("c")["documents"]) == (["a", "taught"], 1)
    collection = rename_collection(project.collection("c"), "d", "lead")
    news.write("d/a", "Another text.\n")
    with pytest.raises(UserError, match="d has a already"):
        bin.restore(project, entry.id)
    rename_document(collection, "a", "later/a", "lead")
    bin.restore(project, entry.id)
    assert_whole(news, project, "d")


def test_both_files_of_a_pair_are_renamed(workspace):
    workspace.write("v/acts.en", "1\t[Person Paul] left.\n")
    workspace.write("v/acts.ewo", "1\tPaulus angakë.\n")
    workspace.run("add", "v", "--task", "projection")
    with workspace.project() as project:
        rename_document(project.collection("v"), "acts.ewo", "luke", "lead")
        assert [row.name for row in project.collection("v").documents()] == ["luke.en", "luke.ewo"]


@pytest.mark.parametrize("name", ["", "../x", ".bin", "hidden_x", "a#b", "taught"])
def test_a_bad_or_taken_name_moves_nothing(news, project, name):
    news.run("add", "taught", "--task", "text")
    project.reload()
    files = news.files()
    with pytest.raises(UserError):
        rename_document(project.collection("c"), "a", name, "lead")
    with pytest.raises(UserError):
        rename_collection(project.collection("c"), name, "lead")
    assert news.files() == files


def test_what_a_colleague_has_open_is_not_moved(project):
    collection = project.collection("c")
    with lock_document(collection, "a") as locked:
        locked.mark_open("ann")
    with pytest.raises(UserError, match="ann is working on a"):
        bin.discard_documents(collection, ["a"], "lead")
    with pytest.raises(UserError, match="ann is working on a"):
        rename_collection(collection, "d", "lead")
