"""A project as 0.2.0 stored it must open whole in every later release.

It holds format 2 of the ledger and of clusters, and format 1 of records, the bin, releases and taggers. Never make
`stored/format-2` again: add a folder beside it. Its texts and labels are model-written.
"""

import json

import pytest

import brat_assist
from mongolian.features.clusters import Clusters
from mongolian.orthography.spelling import fold
from server.annotation import history
from server.annotation.view import view
from server.management import bin as recycling
from server.sets.copies import working_name
from server.sets.sharing import Workload

LINE = "Yesterday Clara flew to Quito again."
LABELS = [[10, 15, "Person"], [24, 29, "Location"]]
GOLD = {"c": 2, "notes": 2, "news": 1, "verses": 0}


@pytest.fixture
def stored_format():
    return 2


def test_status_shows_the_work_and_the_models(stored):
    found = json.loads(stored.run("status", "--json").stdout)["collections"]
    assert {name: each["gold"] for name, each in found.items() if each["model"]} == GOLD
    assert found["notes"]["decisions"] == {"accepted": 1, "corrected": 0, "rejected": 0, "added": 0}
    assert not any(each["problems"] for each in found.values())


@pytest.mark.parametrize(
    ("name", "line", "labels"),
    [
        ("notes", LINE, LABELS),
        ("later", LINE, LABELS),
        ("news", "Эмч Сараа Дархан хотод ажилладаг.", [[4, 9, "Person"], [10, 16, "Location"]]),
        ("verses", "Petrus angakë a Yerusalem.", [[0, 6, "Person"], [16, 25, "Location"]]),
    ],
)
def test_each_model_tags(stored, name, line, labels):
    assert json.loads(stored.run("tag", name, "-", input=line).stdout)["label"] == labels


def test_the_tagger_file_and_the_clusters_load(stored):
    [file] = (stored.root / "taggers").rglob("*.tagger")
    [names] = brat_assist.load_tagger(file).tag([LINE])
    assert [list(name[:3]) for name in names] == LABELS
    assert Clusters.load(stored.root / "lists/news").classes == {"W2V2": {fold("Дархан"): 0, fold("хотод"): 1}}


def test_imported_predictions_stay_until_their_import_is_taken_back(stored):
    stored.run("suggest", "notes")
    assert ("nobody", "Person") in stored.pending("notes/a")
    stored.run("imports", "notes", "--take-back", 2)
    assert "nobody" not in dict(stored.pending("notes/a"))


def test_records_keep_their_fields_and_the_test_set_its_split(stored, tmp_path):
    stored.run("export", "notes", "--format", "jsonl", "--split", "100/0/0", "--output", output := tmp_path / "splits")
    rows = {split: (output / f"{split}.jsonl").read_text("utf-8").splitlines() for split in ("train", "test")}
    assert {split: [json.loads(row)["id"] for row in found] for split, found in rows.items()} == {
        "train": list(range(8)),
        "test": [8],
    }


def test_a_release_comes_back_byte_for_byte_and_the_next_is_compared_with_it(stored, tmp_path):
    stored.run("release", "get", "notes", "1.0", "--output", output := tmp_path / "notes.zip")
    assert output.read_bytes() == (stored.root / "releases/notes/1.0.zip").read_bytes()
    stored.run("done", "notes/a", "--reject")
    stored.run("release", "create", "notes", "1.1")
    assert stored.run("release", "changes", "notes", "1.1").stdout == "a: added to train\n"


def test_the_bin_gives_a_document_back(stored):
    with stored.project() as project:
        [entry] = recycling.entries(project)
        recycling.restore(project, entry.id)
    assert stored.human("notes/gone") == [("Boris", "Person")]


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
