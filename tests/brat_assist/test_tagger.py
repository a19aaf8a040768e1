import io
import json
import pickle
import shutil
import subprocess
import sys
import tomllib
import zipfile
from itertools import islice, repeat
from pathlib import Path

import pytest
from click.testing import CliRunner

import brat_assist
from server.cli import cli
from server.exporting.archive import archive
from tests.workspace import Workspace

ROOT = Path(__file__).parents[2]
#: For each task: a done document, and lines to tag. All are invented.
SAMPLES = {
    "text": (
        "Yesterday [Person Anna] flew to [Location Paris] again.\nLater [Person Boris] lived in [Location Lima].\n",
        ["Yesterday Anna flew to Lima again.", "", "😀 Later Boris lived in Paris."],
    ),
    "mongolian": (
        "Өчигдөр [Person Бат] [Location Дархан] явав.\nМаргааш [Person Туяа] [Location Ховд] ирнэ.\n",
        ["Өчигдөр Туяа Дархан явав.", "Тэр Зымбыр орох болов."],
    ),
    "projection": (
        "1 [Person Paul] went to [Location Rome].\n1 [Person Paulus] ake a [Location Roma].\n\n"
        "2 [Person Peter] saw [Person Paul].\n2 [Person Petrus] ayen [Person Paulus].\n\n",
        ["Petrus ake a Roma.", "ayen Paulus"],
    ),
}


def make_tagger(folder, task):
    workspace = Workspace(folder / "project")
    workspace.write("c/taught", SAMPLES[task][0] * (1 if task == "projection" else 4))
    workspace.run("add", "c", "--task", task)
    if task == "mongolian":
        (workspace.root / "lists/c").mkdir(parents=True)
        (workspace.root / "lists/c/places.txt").write_text("Зымбыр\n")
        with workspace.project() as project:
            project.configure("c", threshold=0.2, suffixes="FE")
    workspace.run("done", "c")
    workspace.run("train", "c")
    workspace.run("export", "c", "--format", "tagger", "--output", folder / "c.tagger")
    return workspace, folder / "c.tagger"


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return make_tagger(tmp_path_factory.mktemp("tagger"), "text")[1]


def changed(file, folder, manifest=None, **members):
    with zipfile.ZipFile(file) as packed:
        files = {name: packed.read(name) for name in packed.namelist()}
    files["tagger.json"] = json.dumps(json.loads(files["tagger.json"]) | (manifest or {})).encode()
    (path := folder / "changed.tagger").write_bytes(archive(files | members))
    return path


@pytest.mark.parametrize("task", SAMPLES)
def test_the_file_tags_as_its_project_did_once_that_is_gone(task, tmp_path):
    workspace, file = make_tagger(tmp_path, task)
    lines = SAMPLES[task][1]
    text = "".join(f"{line}\n" for line in lines)
    expected = workspace.run("tag", "c", "-", "--confidence", input=text).stdout
    records = [json.loads(line) for line in expected.splitlines()]
    assert records[0]["label"] and records[-1]["label"]
    shutil.rmtree(workspace.root)

    tagged = list(brat_assist.load_tagger(file).tag(io.StringIO(text)))
    assert [[[each.start, each.end, each.type] for each in names] for names in tagged] == [r["label"] for r in records]
    assert [[each.confidence for each in names] for names in tagged] == [r["confidence"] for r in records]
    outside = CliRunner().invoke(cli, ["-C", str(tmp_path), "tag", str(file), "-", "--confidence"], text)
    assert outside.stdout == expected

    other = Workspace(tmp_path / "other")
    other.run("add", "new", "--task", task)
    other.run("models", "new", "--start-from", file)
    file.unlink()
    assert other.run("tag", "new", "-", "--confidence", input=text).stdout == expected


def test_a_collection_that_starts_from_a_file_suggests_at_once_and_goes_on_learning(file, workspace):
    workspace.write("new/a", "Yesterday Anna flew to Lima again.\n")
    workspace.run("add", "new", "--task", "text")
    with workspace.project() as project:
        project.configure("new", start_from=str(file))
    workspace.run("suggest")
    assert workspace.pending("new/a") == [("Anna", "Person"), ("Lima", "Location")]
    workspace.run("done", "new", "--accept")
    assert "is in service" in workspace.run("train", "new").output


def test_a_file_of_another_task_changes_nothing(file, workspace):
    workspace.run("add", "new", "--task", "mongolian")
    assert "another task" in workspace.run("models", "new", "--start-from", file, fails=True).output
    assert not (workspace.root / "taggers").exists()


def test_a_file_of_format_1_tags():
    [names] = brat_assist.load_tagger(Path(__file__).with_name("format-1.tagger")).tag(SAMPLES["text"][1][:1])
    assert [name[:3] for name in names] == [(10, 14, "Person"), (23, 27, "Location")]


def test_lines_are_read_as_they_are_needed(file):
    endless = repeat("Anna flew to Lima. " + "x" * 2000)
    assert len(list(islice(brat_assist.load_tagger(file).tag(endless), 3))) == 3


def test_one_string_is_refused_and_not_tagged_letter_by_letter(file):
    with pytest.raises(TypeError, match="pass"):
        brat_assist.load_tagger(file).tag("Anna")


def test_a_tagger_can_be_sent_to_a_worker(file):
    tagger, lines = brat_assist.load_tagger(file), SAMPLES["text"][1]
    assert list(pickle.loads(pickle.dumps(tagger)).tag(lines)) == list(tagger.tag(lines))


@pytest.mark.parametrize(
    ("manifest", "members", "error"),
    [
        ({"format": 2}, {}, "newer brat-assist"),
        ({"task": "speech"}, {}, "newer brat-assist"),
        ({"settings": {"new": 1}}, {}, "newer brat-assist"),
        ({"key_version": "other"}, {}, "exported again"),
        ({"settings": {"threshold": 7}}, {}, "damaged"),
        ({"types": None}, {}, "damaged"),
        ({}, {"model": b"cut"}, "damaged"),
        ({}, {"lists/../outside.txt": b""}, "damaged"),
    ],
)
def test_a_newer_or_damaged_file_gets_a_clear_error(file, tmp_path, manifest, members, error):
    with pytest.raises(brat_assist.TaggerError, match=error):
        brat_assist.load_tagger(changed(file, tmp_path, manifest, **members))


def test_other_files_are_no_taggers(file, tmp_path, workspace):
    for content in (b"", b"plain text", file.read_bytes()[:-50], archive({"a.txt": b""})):
        (path := tmp_path / "wrong").write_bytes(content)
        assert "is no tagger file" in workspace.run("tag", path, "-", input="a\n", fails=True).output


def test_a_collection_without_a_model_has_no_tagger(workspace, tmp_path):
    workspace.run("add", "c", "--task", "text")
    command = ("export", "c", "--format", "tagger", "-o", tmp_path / "c.tagger")
    assert "no model yet" in workspace.run(*command, fails=True).output
    assert "no other option" in workspace.run(*command, "--split", fails=True).output


def test_the_package_imports_nothing_heavy_and_tags_without_the_server(file):
    program = f"""
import sys, brat_assist
assert not {{"numpy", "pydantic", "server", "ner"}} & sys.modules.keys()
assert next(brat_assist.load_tagger({str(file)!r}).tag(["Yesterday Anna flew."]))
assert not {{"spacy", "torch", "flask", "sqlite3"}} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-W", "error", "-c", program], check=True, cwd=ROOT)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_the_spacy_component_sets_entities_and_is_saved_with_its_pipeline(file, tmp_path):
    from pkgutil import resolve_name

    import spacy
    from spacy.tokens import Doc

    entry_points = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["entry-points"]
    assert callable(resolve_name(entry_points["spacy_factories"]["brat_assist"]))
    nlp, copy = spacy.blank("xx"), shutil.copy(file, tmp_path)
    nlp.add_pipe("brat_assist", config={"path": copy})
    nlp.to_disk(tmp_path / "pipeline")
    Path(copy).unlink()
    nlp = spacy.load(tmp_path / "pipeline")

    first, empty, second = nlp.pipe(["It rained.\r\nYesterday Anna flew to Lima again.", "", "Later Boris lived."])
    assert [(each.text, each.label_) for each in first.ents] == [("Anna", "Person"), ("Lima", "Location")]
    assert len(first.spans["brat_assist"].attrs["scores"]) == 2
    assert (empty.ents, second.ents[0].text) == ((), "Boris")
    unsplit = nlp(Doc(nlp.vocab, ["Later", "Boris", "lived", "in", "Lima."]))
    assert [each.text for each in unsplit.ents] == ["Boris", "Lima"]
