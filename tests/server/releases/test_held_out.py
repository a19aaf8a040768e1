import json
import re

import pytest

import brat_assist
from server.training import held_out
from server.training.registry import ModelRegistry
from tests.server.conftest import LESSONS

SECRET = "It rained on [Person zorblat] all day.\nYesterday [Person Anna] flew to [Location Paris] again.\n"


@pytest.fixture
def corpus(workspace):
    workspace.write("c/taught", LESSONS * 3)
    workspace.write("c/exam/one", SECRET * 3)
    workspace.write("c/open", "It rained on zorblat all day.\n")
    workspace.run("add", "c", "--task", "text")
    workspace.run("done", "c/taught", "c/exam")
    return workspace


def scores(workspace):
    return dict(re.findall(r"(?m)^ +(\d+) .*test F1 ([\d.]+)", workspace.run("models", "c").stdout))


def weights(workspace):
    with workspace.project() as project:
        models = ModelRegistry(project.collection("c"))
        return {name: array.tobytes() for name, array in models.load(models.in_service().version).arrays.items()}


def test_pinning_takes_a_document_out_of_the_model_and_the_name_memory(corpus):
    corpus.run("suggest")
    assert corpus.pending("c/open") == [("zorblat", "Person")]
    corpus.run("testset", "c", "exam", "--pin")
    corpus.run("suggest")
    assert corpus.pending("c/open") == []
    assert corpus.run("testset", "c").stdout == "exam/one\n"
    assert scores(corpus) == {"2": "80.0"}, "the first model has learnt the test set, and so has no score"

    pinned = weights(corpus)
    for path in (corpus.data / "c/exam").iterdir():
        path.unlink()
    corpus.run("train", "c", "--full")
    assert weights(corpus) == pinned


def test_a_name_in_the_test_set_is_not_remembered_before_any_model(corpus):
    corpus.run("models", "c", "--pause")
    corpus.run("testset", "c", "c/exam/one.txt", "--pin")
    corpus.run("suggest")
    assert corpus.pending("c/open") == []


def test_every_model_is_scored_and_scored_again_after_a_correction(corpus, tmp_path):
    corpus.run("testset", "c", "ex*", "--pin")
    corpus.run("train", "c")
    corpus.write("c/more", LESSONS)
    corpus.run("done", "c/more")
    corpus.run("train", "c")
    with corpus.project() as project:
        assert list(held_out.scores(project.collection("c"))) == [2, 1]
        assert not ModelRegistry(project.collection("c")).latest().full
    corpus.run("export", "c", "--format", "tagger", "-o", tmp_path / "c.tagger")
    assert "| all | 100.0 | 66.7 | 80.0 | 9 |" in brat_assist.load_tagger(tmp_path / "c.tagger").card
    for _ in range(3):
        corpus.delete("c/exam/one", "zorblat")
    corpus.run("suggest")
    assert scores(corpus) == {"2": "100.0", "1": "100.0"}


def test_unpinned_documents_are_learnt_again(corpus):
    corpus.run("testset", "c", "exam", "--pin")
    corpus.run("suggest")
    corpus.run("testset", "c", "--unpin")
    corpus.run("suggest")
    assert corpus.pending("c/open") == [("zorblat", "Person")]
    assert scores(corpus) == {}


def test_the_pinned_documents_are_the_test_split(corpus, tmp_path):
    corpus.run("testset", "c", "exam", "--pin")
    corpus.run("export", "c", "--format", "jsonl", "--split", "0/0/100", "-o", tmp_path / "out")
    rows = map(json.loads, (tmp_path / "out/test.jsonl").read_text().splitlines())
    assert {row["document"] for row in rows} == {"exam/one"}
    assert (tmp_path / "out/train.jsonl").exists()


@pytest.mark.parametrize(("pattern", "error"), [("*", "none to learn"), ("open", "is done"), ("x", "no document")])
def test_a_pointless_test_set_is_refused(corpus, pattern, error):
    assert error in corpus.run("testset", "c", pattern, "--pin", fails=True).output
    assert corpus.run("testset", "c").stdout == ""


def test_a_translation_is_pinned_with_its_source_and_scored_by_projection(workspace):
    for name, source, target in (("a", "Paul", "Paulus"), ("test/b", "Peter", "Petrus")):
        workspace.write(f"c/{name}.en", f"1 Then [Person {source}] went.\n")
        workspace.write(f"c/{name}.ewo", f"1 Nde [Person {target}] ake.\n")
    workspace.run("add", "c", "--task", "projection")
    workspace.run("done", "c")
    workspace.run("testset", "c", "--pin")
    workspace.run("train", "c")
    assert scores(workspace) == {"1": "100.0"}
    with workspace.project() as project:
        collection = project.collection("c")
        assert [row.name for row in held_out.pinned(collection)] == ["test/b.en", "test/b.ewo"]
        assert "petrus" not in json.dumps(ModelRegistry(collection).load(1).data).lower()
