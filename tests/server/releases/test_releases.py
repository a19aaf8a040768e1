import io
import json
import re
import shutil
import zipfile
from pathlib import Path

import pytest

from server.management.renaming import rename_collection, rename_document
from server.releases import store


def sentence(number):
    return f"On day {number} [Person Anna] flew to [Location Paris] again.\n"


@pytest.fixture
def corpus(workspace):
    for number in range(30):
        workspace.write(f"c/d{number}", sentence(number))
    workspace.run("add", "c", "--task", "text")
    workspace.run("done", "c")
    return workspace


def splits_of(folder):
    rows = ((path.stem, json.loads(line)) for path in folder.glob("*.jsonl") for line in path.read_text().splitlines())
    return {row["document"]: split for split, row in rows}


def load_dataset(folder, cache):
    datasets = pytest.importorskip("datasets")
    return datasets.load_dataset(str(folder), cache_dir=str(cache))


def test_a_release_comes_back_byte_for_byte_whatever_happens_to_the_corpus(corpus, tmp_path):
    corpus.run("release", "create", "c", "1.0", "-o", tmp_path / "first.zip")
    corpus.delete("c/d1", "Anna")
    assert "never changes" in corpus.run("release", "create", "c", "1.0", fails=True).output
    with corpus.project() as project:
        rename_collection(project.collection("c"), "news", "")
    corpus.run("release", "get", "news", "1.0", "-o", tmp_path / "again.zip")
    assert (tmp_path / "again.zip").read_bytes() == (tmp_path / "first.zip").read_bytes()
    assert corpus.run("release", "list", "news").stdout.startswith("1.0 ")


def test_the_next_release_lists_what_changed_and_keeps_splits_language_and_licence(corpus, tmp_path):
    corpus.run("release", "create", "c", "1", "--language", "no", "--licence", "CC BY 4.0", "-o", tmp_path / "1")
    before = splits_of(tmp_path / "1/data")
    tested = min(name for name, split in before.items() if split == "test" and name not in ("d1", "d2"))
    corpus.delete("c/d1", "Anna")
    corpus.run("done", "c/d2", "--undo")
    corpus.write("c/new", sentence(99))
    corpus.run("done", "c/new")
    with corpus.project() as project:
        rename_document(project.collection("c"), tested, "moved", "")
    corpus.run("release", "create", "c", "2", "--split", "0/100/0", "-o", tmp_path / "2")

    assert corpus.run("release", "changes", "c", "2").stdout.splitlines() == [
        "d1: names removed: Anna (Person)",
        "d2: removed",
        f"moved: renamed from {tested}",
        "new: added to dev",
    ]
    kept = {name: split for name, split in before.items() if name not in (tested, "d2")}
    assert splits_of(tmp_path / "2/data") == kept | {"moved": "test", "new": "dev"}
    card = (tmp_path / "2/README.md").read_text()
    for line in (
        "| version | 2 |",
        "| language | no |",
        "| licence | CC BY 4.0 |",
        "license: cc-by-4.0",
        "| d2 | removed |",
    ):
        assert line in card

    corpus.run("done", "c/d2")
    corpus.run("release", "create", "c", "3", "-o", tmp_path / "3")
    assert splits_of(tmp_path / "3/data")["d2"] == before["d2"]


@pytest.mark.filterwarnings("ignore")
def test_datasets_loads_the_folder_even_if_splits_differ_in_their_fields_or_have_no_names(workspace, tmp_path):
    rows = {
        "train": {"text": "Anna left.", "label": [], "id": 1},
        "dev": {"text": "Boris came.", "label": [[0, 5, "Person"]], "id": "b", "url": "u"},
        "test": {"text": "Clara stayed.", "label": [[0, 5, "Person"]]},
    }
    for name, row in rows.items():
        (tmp_path / f"{name}.jsonl").write_text(json.dumps(row) + "\n")
    workspace.run("add", "c", "--task", "text")
    workspace.run("import", "c", *tmp_path.glob("*.jsonl"), "--done")
    workspace.run("release", "create", "c", "1.0", "--language", "no", "--licence", 'ours: "ask"', "-o", tmp_path / "r")
    loaded = load_dataset(tmp_path / "r", tmp_path / "cache")
    assert {name: split.num_rows for name, split in loaded.items()} == {"train": 1, "validation": 1, "test": 1}
    assert loaded["test"][0]["ner_tags"] == ["B-Person", "O", "O"]
    assert json.loads(loaded["validation"][0]["fields"]) == {"id": "b", "url": "u"}


def test_imported_splits_are_kept_whole_and_new_documents_go_to_train(corpus, tmp_path):
    for name in ("xx-train", "xx-dev", "xx-test"):
        (tmp_path / f"{name}.conll").write_text(f"Anna B-Person\nsaw O\n{name} O\n\nThank O\nyou O\n\n")
    corpus.run("import", "c", *tmp_path.glob("*.conll"), "--done")
    result = corpus.run("export", "c", "--format", "jsonl", "--split", "-o", tmp_path / "out")
    sizes = {path.stem: len(path.read_text().splitlines()) for path in (tmp_path / "out").iterdir()}
    assert sizes == {"train": 32, "dev": 2, "test": 2}
    assert "stay in two splits, as they were imported: 1" in result.output


def test_folders_name_a_split_but_an_article_about_a_test_does_not(corpus, tmp_path):
    corpus.run("export", "c", "--format", "jsonl", "--split", "-o", tmp_path / "before")
    corpus.write("c/nuclear-test", sentence(97))
    corpus.write("c/dev/a", sentence(98))
    corpus.run("done", "c")
    corpus.run("export", "c", "--format", "jsonl", "--split", "-o", tmp_path / "after")
    before, after = splits_of(tmp_path / "before"), splits_of(tmp_path / "after")
    assert [name for name in after if after[name] == "dev"] == ["dev/a"]
    assert {after[name] for name in before if before[name] == "test"} == {"test"}


def test_wolof_keeps_its_three_splits_line_for_line(workspace, corpora, tmp_path):
    originals = {split: corpora / f"masakhaner/wol-{split}.txt" for split in ("train", "dev", "test")}
    workspace.run("add", "c", "--task", "text")
    workspace.run("import", "c", *originals.values(), "--done")
    workspace.run("export", "c", "--format", "conll", "--split", "-o", tmp_path / "export")
    workspace.run("release", "create", "c", "2.0", "-o", tmp_path / "release")
    for split, original in originals.items():
        expected = [line.split() for line in original.read_text().strip().splitlines()]
        for folder in ("export", "release/conll"):
            written = (tmp_path / folder / f"{split}.conll").read_text()
            assert [line.split() for line in written.strip().splitlines()] == expected


def test_the_card_gives_the_agreement_and_credits_each_annotator(workspace, tmp_path):
    (tmp_path / "two.conll").write_text("Anna B-PER B-PER\nleft O O\n\nLima B-LOC B-LOC\nslept O O\n")
    workspace.run("add", "c", "--task", "text")
    workspace.run("import", "c", tmp_path / "two.conll", "--annotators", "a,b", "--done")
    workspace.run("release", "create", "c", "1", "-o", tmp_path / "r")
    card = (tmp_path / "r/README.md").read_text()
    for words in ("span F1 100.00", "kappa 1.0000", "saw no suggestions", "| a | 1 |", "| b | 1 |"):
        assert words in card


def test_a_release_of_format_1_opens_and_is_followed_by_the_next(corpus, tmp_path):
    shutil.copytree(Path(__file__).parent / "format-1", corpus.root / "releases/c")
    corpus.run("release", "create", "c", "next", "-o", tmp_path / "r")
    assert corpus.run("release", "changes", "c", "1.1").stdout == "d1: names removed: Anna (Person)\n"
    assert "d1: names added: Anna (Person)" in corpus.run("release", "changes", "c", "next").stdout
    assert "| licence | cc0-1.0 |" in (tmp_path / "r/README.md").read_text()


def test_parallel_text_is_released_with_its_source(workspace, tmp_path):
    workspace.write("c/a.en", "1 [Person Paul] went.\n")
    workspace.write("c/a.ewo", "1 [Person Paulus] ake.\n")
    workspace.run("add", "c", "--task", "projection")
    workspace.run("done", "c")
    workspace.run("release", "create", "c", "1", "--split", "100/0/0", "-o", tmp_path / "r")
    assert "Paul went" in json.loads((tmp_path / "r/parallel/train.jsonl").read_text())["source"]


@pytest.mark.parametrize("words", [["../1"], [""], ["a b"], ["1", "--split", "50/10"], ["1", "--licence", "x" * 201]])
def test_bad_input_makes_no_release(corpus, words):
    corpus.run("release", "create", "c", *words, fails=True)
    assert not (corpus.root / "releases").exists()


def test_a_newer_or_damaged_release_is_named(corpus, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(store, "FORMAT", store.FORMAT + 1)
        corpus.run("release", "create", "c", "1")
    assert "newer brat-assist" in corpus.run("release", "list", "c", fails=True).output
    (corpus.root / "releases/c/1.zip").write_bytes(b"PK")
    assert "damaged" in corpus.run("release", "get", "c", "1", "-o", tmp_path / "r", fails=True).output


def test_the_page_makes_one_release_of_a_double_click_and_only_leads_get_it(corpus, front):
    site = front()
    lead = site.client("lead")
    once = re.search(r'name="once" value="([^"]+)"', lead.get("/releases/c").text)[1]
    form = {"once": once, "version": "1.0", "language": "en", "licence": "mit", "shares": "80/10/10"}
    refused = lead.post("/releases/c", data=form | {"shares": "9"})
    assert "is no split" in refused.text and 'value="mit"' in refused.text
    lead.post("/releases/c", data=form)
    assert "Release 1.0 is made" in lead.post("/releases/c", data=form, follow_redirects=True).text
    content = lead.get("/release/1.0/c").data
    assert (
        content == lead.get("/api/v1/release/c?version=1.0").data == (corpus.root / "releases/c/1.0.zip").read_bytes()
    )
    assert "README.md" in zipfile.ZipFile(io.BytesIO(content)).namelist()
    for address in ("/releases/c", "/release/1.0/c", "/changes/1.0/c", "/download/c?format=tagger"):
        assert site.client("annotator").get(address).status_code == 403
