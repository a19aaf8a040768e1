import json

import pytest

from ner.crf.suggester import CrfSuggester
from ner.model import Model
from projector.suggester import ProjectionSuggester
from server.training.registry import ModelRegistry


def in_service(workspace):
    return workspace.status("c")["model"]["version"]


def test_training_with_nothing_done_says_what_to_do(workspace):
    workspace.run("add", "c", "--task", "text")
    assert "done" in workspace.run("train", "c", fails=True).stderr


def test_training_with_nothing_new_makes_no_model(news):
    (news.data / "c/taught.ann").touch()
    assert "has learnt everything" in news.run("train", "c").stderr
    assert in_service(news) == 1


def test_a_done_document_scores_the_model_before_it_is_learnt(news):
    news.write("c/new", "Yesterday [Person Anna] flew to the mill of [Location zork] again.\n")
    news.run("done", "c/new")
    news.run("train", "c")
    with news.project() as project:
        scores = ModelRegistry(project.collection("c")).scores()[1]
    assert (scores["Person"].correct, scores["Location"].correct, scores["Location"].gold) == (1, 0, 1)


def test_a_model_that_is_clearly_worse_is_not_put_into_service(news):
    news.write("c/again", "Yesterday [Person Anna] flew to [Location Paris] again.\n" * 5)
    news.run("done", "c/again")
    news.run("train", "c")
    unlabelled = (news.data / "c/taught.txt").read_text() * 20
    news.write("c/careless", unlabelled)
    news.run("done", "c/careless")
    assert "marked done without their names" in news.run("train", "c", "--full", fails=True).stderr
    assert "model" not in news.run("suggest").stderr
    assert (in_service(news), len(news.pending("c/a"))) == (2, 2)
    assert "refused" in news.run("models", "c").stdout


def test_a_model_that_cannot_be_used_is_not_put_into_service(news, monkeypatch):
    monkeypatch.setattr(CrfSuggester, "learn", lambda *_, **__: Model({}))
    assert "smoke test" in news.run("train", "c", "--full", fails=True).stderr
    assert in_service(news) == 1


def test_a_roll_back_holds_until_it_is_lifted(news):
    news.run("done", "c/a", "--accept")
    news.run("suggest")
    news.run("models", "c", "--use", "1")
    news.run("done", "c/sub/b", "--accept")
    assert "while the roll-back holds" in news.run("suggest").stderr
    assert in_service(news) == 1 and "--lift" in news.run("status").stdout
    news.run("models", "c", "--lift")
    news.run("suggest")
    assert news.status("c")["model"] == {"version": 4, "documents": 3}


def test_the_best_model_and_one_that_was_rolled_back_to_are_never_pruned(news):
    news.run("train", "c", "--full")
    news.run("models", "c", "--use", "1", "--lift")
    news.run("done", "c/taught", "--undo")
    with news.project() as project:
        models = ModelRegistry(project.collection("c"))
        news.run("train", "c")
        for _ in range(12):
            models.add(b"", set(), seconds=0, full=False, basis="", refusal=None)
        assert [version for version in range(1, 6) if models.is_kept(version)] == [1, 2]


def test_a_slow_slide_is_judged_against_the_best_model_and_the_unread_documents_are_named(news):
    news.write("c/unfinished", unlabelled := (news.data / "c/taught.txt").read_text() * 2)
    for number in range(6):
        news.write(f"c/unread{number}", unlabelled[: len(unlabelled) // 6])
        news.run("done", f"c/unread{number}")
        said = news.run("suggest").stderr
    assert "not put into service" in said and "without their names: unread0, unread1" in said
    assert len(news.pending("c/unfinished")) >= 0.9 * 48
    assert "held back" in news.run("status").stdout

    news.run("done", *(f"c/unread{number}" for number in range(6)), "--undo")
    news.run("suggest")
    assert news.status("c")["held_back"] is None


@pytest.mark.parametrize("paused", [False, True])
def test_a_document_that_is_annotated_again_is_scored_again(news, paused):
    news.run("done", "c/a", "--reject")
    news.run("suggest")
    assert news.status("c")["f1"] is None
    news.run("done", "c/a", "--undo")
    news.run("done", "c/a", "--accept")
    if not paused:
        news.run("suggest")
    assert news.status("c")["f1"] == 100


def test_reopening_the_last_done_document_unlearns_it(news):
    news.run("done", "c/taught", "--undo")
    news.run("suggest")
    assert news.status("c")["model"] == {"version": 2, "documents": 0}
    assert not json.loads(news.run("tag", "c", "-", input="Yesterday Anna flew to Lima again.").stdout)["label"]
    assert "model" not in news.run("suggest").stderr
    news.run("done", "c/taught", "--reject")
    news.run("suggest")
    assert news.status("c")["model"] == {"version": 3, "documents": 1}


def test_paused_training_waits_to_be_asked(news):
    news.run("models", "c", "--pause")
    news.run("done", "c/a", "--accept")
    news.run("suggest")
    assert in_service(news) == 1
    news.run("train", "c")
    assert in_service(news) == 2


def test_a_collection_can_start_from_the_model_of_another(news):
    news.write("d/a", "Yesterday Clara flew to Quito again.\n")
    news.run("add", "d", "--task", "text")
    with news.project() as project:
        project.configure("d", start_from="c")
    news.run("suggest", "d")
    assert news.pending("d/a") == [("Clara", "Person"), ("Quito", "Location")]


def test_tag_gives_a_line_of_json_for_each_line(news):
    lines = "\ufeffYesterday Anna flew to Lima again.\r\n\r\nIt rained.".encode()
    assert [json.loads(line) for line in news.run("tag", "c", "-", input=lines).stdout.splitlines()] == [
        {"text": "Yesterday Anna flew to Lima again.", "label": [[10, 14, "Person"], [23, 27, "Location"]]},
        {"text": "", "label": []},
        {"text": "It rained.", "label": []},
    ]


def test_a_requested_training_of_a_projection_learns_once(workspace, monkeypatch):
    rounds, learn = [], ProjectionSuggester.learn
    monkeypatch.setattr(
        ProjectionSuggester, "learn", lambda *own, **how: rounds.append(how["full"]) or learn(*own, **how)
    )
    workspace.write("v/one", "1\n[Person Peter] went to [Location Samaria]\n\nPetrus angakë a Samaria\n\n")
    workspace.run("add", "v", "--task", "projection")
    workspace.run("train", "v")
    assert "has learnt everything" in workspace.run("train", "v").stderr
    assert rounds == [True]


def test_tag_reads_a_file_in_another_encoding(news, tmp_path):
    (tmp_path / "plain.txt").write_text("Yesterday Anna flew to Lima again.\n", "utf-16")
    assert len(json.loads(news.run("tag", "c", tmp_path / "plain.txt").stdout)["label"]) == 2
