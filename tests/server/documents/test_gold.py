"""Export, training, scores and `status` agree on which documents are gold, and each says what it left out."""

import json
import re
import shutil

import pytest

from tests.server.conftest import LESSONS

OLD = "[Person Anna] met Boris in [Location Lima].\n"
COPIES = [
    "d (Anna's conflicted copy 2026-01-02)",
    "d (Copie en conflit de Anna 2026-01-02 (1))",
    "d (conflicted copy 2026-01-02 101500)",
    "d.sync-conflict-20260102-101500-ABCDEF7",
]


@pytest.fixture
def done(news):
    """`c/d` is done and learnt, beside `c/taught`."""
    news.write("c/d", OLD)
    news.run("done", "c/d")
    news.run("suggest")
    return news


def gold_documents(workspace):
    """The gold documents of `c`, and what is said of the others, once every part has agreed on both."""
    output = workspace.root / "out.jsonl"
    exporting = workspace.run("export", "c", "--format", "jsonl", "--output", output).stderr
    exported = {json.loads(line)["document"] for line in output.read_text().splitlines()}
    training = workspace.run("train", "c", "--full").stderr
    status = workspace.status("c")
    assert status["gold"] == status["model"]["documents"] == len(exported)
    for name in status["left_out"]:
        assert f"Skipped c/{name}" in exporting and name in training and name in workspace.run("status").stdout
    return exported, status["left_out"]


def test_only_words_that_came_after_done_need_review(done):
    (done.data / "c/d.txt").write_text("Anna met Boris in Lima.\nYesterday Clara flew to Oslo again.\n")
    exported, left_out = gold_documents(done)
    assert exported == {"taught"} and "gained words" in left_out["d"]
    assert "c/d.txt:2: warning: Its text gained words" in done.run("check", "c").stdout
    assert "d" in done.status("c")["next"]

    done.run("suggest")
    assert done.pending("c/d") == [("Clara", "Person"), ("Oslo", "Location")], "Boris was passed over on purpose"
    assert not done.marks("c/d").done, "the file says so too, for an export without the ledger"
    done.run("done", "c/d", "--accept")
    assert gold_documents(done) == ({"taught", "d"}, {})


def test_a_repeated_sentence_is_new_too(done):
    (done.data / "c/d.txt").write_text("Anna met Boris in Lima.\n" * 2)
    assert gold_documents(done)[0] == {"taught"}


@pytest.mark.parametrize("text", ["Anna met Boris in Lima.\r\n\r\n", "Anna met Boris in Lima."])
def test_other_line_ends_are_no_new_words(done, text):
    (done.data / "c/d.txt").write_bytes(text.encode())
    assert gold_documents(done) == ({"taught", "d"}, {})


def test_a_text_that_is_put_back_is_gold_again(done):
    text = (path := done.data / "c/d.txt").read_text()
    path.write_text(f"{text}More.\n")
    assert "d" in done.status("c")["left_out"]
    path.write_text(text)
    assert gold_documents(done) == ({"taught", "d"}, {})


@pytest.mark.parametrize("suffix", [".ann", ".txt"])
def test_an_unfinished_merge_is_left_alone_and_decides_nothing(done, suffix):
    content = (path := done.data / f"c/d{suffix}").read_text()
    path.write_text(merged := f"<<<<<<< HEAD\n{content}=======\nT2\tPerson 9 14\tBoris\n>>>>>>> theirs\n")
    exported, left_out = gold_documents(done)
    assert exported == {"taught"} and "conflict" in left_out["d"]
    done.run("suggest")
    assert f"c/d{suffix} has the markers of a merge conflict, from line 1" in done.run("check", fails=True).stdout
    assert path.read_text() == merged

    path.write_text(content)
    assert gold_documents(done) == ({"taught", "d"}, {})
    assert not any(done.status("c")["decisions"].values())


def test_a_merge_that_gave_two_spans_one_id_is_not_gold(done):
    done.append("c/d", "T2\tPerson 9 14\tBoris")
    assert gold_documents(done)[0] == {"taught"}


@pytest.mark.parametrize("copy", COPIES)
@pytest.mark.parametrize("suffixes", [[".ann"], [".ann", ".txt"]])
def test_a_conflict_copy_is_reported_and_the_document_counts_once(done, copy, suffixes):
    for suffix in suffixes:
        shutil.copy(done.data / f"c/d{suffix}", done.data / f"c/{copy}{suffix}")
    exported, left_out = gold_documents(done)
    assert exported == {"taught", "d"} and [*left_out] == [copy]
    [finding] = done.run("check", fails=True).stdout.splitlines()
    assert "conflict copy" in finding
    for suffix in suffixes:
        (done.data / f"c/{copy}{suffix}").unlink()
    assert done.status("c")["left_out"] == {}


def test_an_article_about_a_conflict_is_no_copy(done):
    done.write("c/border (conflict of 2022)", OLD)
    done.run("done", "c/border (conflict of 2022)")
    assert len(gold_documents(done)[0]) == 3


@pytest.mark.parametrize("remedy", ["--restore", "--dismiss"])
def test_an_older_copy_without_the_names_added_in_a_stock_brat_is_a_loss(done, remedy):
    done.write("c/e", "[Person Anna] ran.\n" * 50 + "Boris ran.\n" * 40)
    done.run("done", "c/e")
    older = done.ann("c/e").read_bytes()
    for number in range(40):
        done.append("c/e", f"T{51 + number}\tPerson {500 + 11 * number} {505 + 11 * number}\tBoris")
    done.run("status")
    done.ann("c/e").write_bytes(older)

    exported, left_out = gold_documents(done)
    assert "e" not in exported and "Human work vanished" in left_out["e"]
    assert done.status("c")["decisions"]["rejected"] == 0
    snapshot = re.search(r"--restore (\d+)", done.run("history", "c/e").stderr)[1]
    done.run("history", "c/e", remedy, *[snapshot] * (remedy == "--restore"))
    assert "e" in gold_documents(done)[0]
    assert len(done.human("c/e")) == (90 if remedy == "--restore" else 50)


def test_scores_leave_out_what_is_no_longer_gold(done):
    assert done.status("c")["f1"] is not None
    (done.data / "c/d.txt").write_text("Anna met Boris in Lima.\nMore.\n")
    assert done.status("c")["f1"] is None
    done.write("c/more", LESSONS)
    done.run("done", "c/more")
    assert "Left out of c: d:" in done.run("evaluate", "c", "--folds", "2").stderr


@pytest.mark.parametrize(("options", "spans"), [(["jsonl"], 1), (["conll", "--side", "source"], 2), (["brat"], 3)])
def test_the_card_counts_the_spans_of_the_file(workspace, options, spans):
    workspace.write("c/a", "1\n[Person Paul] saw [Location Rome].\n\n[Person Paulus] angayen.\n")
    workspace.run("add", "c", "--task", "projection")
    workspace.run("done", "c")
    workspace.run("export", "c", "--output", workspace.root / "out", "--format", *options)
    origins = (workspace.root / "out.card.md").read_text().partition("## Origin")[2].partition("##")[0]
    assert sum(map(int, re.findall(r"\| (\d+) \|", origins))) == spans
