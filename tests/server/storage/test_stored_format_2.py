"""A team's project as 0.2.0 stored it must open whole in every later release.

Never make `stored/format-2` again: add a folder beside it. Its texts and labels are model-written.
"""

import json

import pytest

from server.annotation import history
from server.annotation.view import view
from server.sets.copies import working_name
from server.sets.sharing import Workload


@pytest.fixture
def stored_format():
    return 2


@pytest.fixture
def collection(stored):
    with stored.project() as project:
        yield project.collection("c")


def test_copies_differences_and_assignments_hold(stored, collection):
    assert not stored.status("c")["problems"]
    unfinished = [(row.name, person) for row, person in Workload(collection).unfinished()]
    assert sorted(unfinished) == [("b", "ann"), ("b", "bob"), ("single", "ann")]
    assert stored.human("c/" + working_name(collection, "b", "bob", is_lead=False)) == [("Lima", "Location")]
    [difference] = view(collection, "a", "lead", patience=1)["differences"]
    assert [version["annotators"] for version in difference["versions"]] == [("ann",), ("bob",)]
    assert json.loads(stored.run("agreement", "c", "--json").stdout)["span_f1"] == 50


def test_an_undone_step_can_be_redone(stored, collection):
    [undone] = collection.ledger.steps.redoable("c", "ann", 9)
    history.redo_action(collection, undone.id, "ann")
    assert stored.human("c/single") == [("Anna", "Person"), ("Lima", "Person")]


def test_the_test_set_and_the_release_hold(stored, tmp_path):
    assert "held" in stored.run("testset", "c").stdout
    stored.run("release", "get", "c", "1.0", "--output", output := tmp_path / "1.0.zip")
    assert output.read_bytes() == (stored.root / "releases/c/1.0.zip").read_bytes()
