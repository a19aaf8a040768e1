import json

import pytest

from mongolian.ablation import trials
from mongolian.orthography.scripts import from_latin


@pytest.fixture
def news(workspace):
    for number, place in enumerate(["jvgdal", "mirgal", "dwgsil", "halgim"]):
        workspace.write(f"c/{number}", f"bi [Location {place}]-aqa irebe.\nene edur bwrwg_a wrwba.\n" * 3)
    workspace.run("add", "c", "--task", "mongolian")
    workspace.run("done", "c")
    return workspace


def rows(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_evaluate_scores_each_type_and_touches_no_file(news):
    before = news.files()
    lines = [line.split() for line in news.run("evaluate", "c", "--folds", 2).stdout.splitlines()]
    assert lines[1:] == [[kind, "100.00", "100.00", "100.00", "12"] for kind in ("Location", "all")]
    assert news.files() == before


def test_evaluate_says_when_too_few_documents_are_done(news):
    assert "there are 4" in news.run("evaluate", "c", fails=True).stderr


def test_table_2_adds_the_papers_families_under_each_way_with_suffixes(news):
    found = rows(news.run("evaluate", "c", "--table", 2, "--folds", 2, "--json"))
    assert [(row["features"], row["suffixes"]) for row in found] == [
        (f"+{family}", suffixes)
        for family in ("ORT", "POS", "GAZ", "TRS", "SYN", "TIT")
        for suffixes in ("none", "RE", "FE", "SE")
    ]
    assert found[-1]["f1"] == 100


def test_the_other_tables_have_the_papers_rows():
    assert [len(trials(table)) for table in (3, 4, 5)] == [8, 6, 12]
    assert trials(5)[7].clusters == ("LDA100", "LDA200")


def test_clusters_are_stored_with_the_lists_and_replace_damaged_ones(news, tmp_path):
    pytest.importorskip("gensim")
    stored = news.root / "lists" / "c" / "clusters.json"
    stored.parent.mkdir(parents=True, exist_ok=True)
    stored.write_text("{")
    (tmp_path / "raw.txt").write_text("би ирэв\n" * 3, "utf-8")
    news.run("clusters", "c", tmp_path / "raw.txt", "--w2v", 2, "--lda", 3)
    content = json.loads(stored.read_bytes())
    assert list(content["clusters"]) == ["W2V2", "LDA3"]
    assert "ирэв" in content["words"]
    news.run("train", "c")


def test_clusters_says_when_the_text_is_too_short(news):
    pytest.importorskip("gensim")
    assert "too few for 200 clusters" in news.run("clusters", "c", fails=True).stderr


def test_a_double_clicked_suffix_is_left_out_of_exports_and_kept_in_the_file(workspace, tmp_path):
    workspace.write("c/a", f"[Location {from_latin('iran-v')}] {from_latin('qum_a')}\n")
    workspace.run("add", "c", "--task", "mongolian")
    workspace.run("done", "c")
    workspace.run("export", "c", "--format", "jsonl", "--output", tmp_path / "out.jsonl")
    assert json.loads((tmp_path / "out.jsonl").read_bytes())["label"] == [[0, 4, "Location"]]
    assert workspace.human("c/a") == [(from_latin("iran-v"), "Location")]


def test_check_and_status_name_a_document_in_menksofts_encoding(workspace):
    workspace.write("c/a", "\ue2c1\ue26d\ue281\n")
    workspace.run("add", "c", "--task", "mongolian")
    workspace.run("suggest")
    assert "Menksoft" in workspace.run("status").output
    assert "Menksoft" in workspace.run("check", "c").output


@pytest.mark.parametrize("command", [("clusters", "c"), ("evaluate", "c", "--ablation")])
def test_clusters_and_ablations_are_refused_for_another_task(workspace, command):
    workspace.write("c/a", "Some text.\n")
    workspace.run("add", "c", "--task", "text")
    assert "the task mongolian" in workspace.run(*command, fails=True).stderr
