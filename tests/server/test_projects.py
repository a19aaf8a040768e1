import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from server.cli import cli


def test_init_on_an_existing_brat_writes_nothing_into_its_data(tmp_path):
    (data := tmp_path / "brat-data").mkdir()
    assert CliRunner().invoke(cli, ["init", str(tmp_path / "p"), "--data", str(data)]).exit_code == 0
    assert not list(data.iterdir())
    assert CliRunner().invoke(cli, ["-C", str(tmp_path / "p"), "add", "c", "--task", "text"]).exit_code == 0
    assert (data / "c/annotation.conf").exists()


def test_state_may_not_lie_inside_the_data_directory(tmp_path):
    result = CliRunner().invoke(cli, ["init", str(tmp_path / "p"), "--data", str(tmp_path)])
    assert "inside the data directory" in result.stderr
    assert not (tmp_path / "p").exists()


def test_add_declares_the_types_in_use_and_leaves_the_documents_alone(workspace):
    workspace.write("c/a", "[Hun Болд] ирэв.\n")
    before = workspace.files()
    assert "the types Hun." in workspace.run("add", "c", "--task", "mongolian").stderr
    assert workspace.files() == before


def test_add_names_the_types_that_brat_cannot_declare(workspace):
    workspace.write("c/a", "[Хүн Болд] ирэв.\n")
    assert "cannot declare the types Хүн" in workspace.run("add", "c", "--task", "mongolian").stderr


def test_add_keeps_the_comments_in_the_settings(workspace):
    settings = workspace.root / "brat-assist.toml"
    settings.write_bytes(b"\xef\xbb\xbf# ours\r\n" + settings.read_bytes())
    workspace.run("add", "c", "--task", "text")
    assert "# ours" in settings.read_text()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["add", "../out", "--task", "text"], "plain name"),
        (["add", "c", "--task", "mongolian"], "is a text collection"),
        (["add", "c/inner", "--task", "text"], "would share documents"),
        (["train", "x"], "It has: c."),
        (["done", "c/nothing"], "names no document"),
        (["done", "x/a"], "is in no collection"),
        (["models", "c", "--use", "9"], "Model 9"),
    ],
)
def test_a_wrong_name_is_refused_with_a_message(workspace, words, cause):
    workspace.run("add", "c", "--task", "text")
    assert cause in workspace.run(*words, fails=True).stderr


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("treshold = 0.4", "`collections.c.treshold`: there is no such setting"),
        ("threshold = 40", "less than or equal to 1"),
        ("threshold = ", "not valid TOML"),
    ],
)
def test_a_wrong_setting_is_named(workspace, line, cause):
    workspace.run("add", "c", "--task", "text")
    with (workspace.root / "brat-assist.toml").open("a") as settings:
        print(line, file=settings)
    assert cause in workspace.run("suggest", fails=True).stderr


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("format = 2\nnew = true", "newer brat-assist"),
        ("format = 0", "`format`"),
        ("collections.c.task = 'poems'", "`collections.c.task`: it must be one of projection, "),
        ('data = ""', "`data`"),
        ("collections = { c = { task = 'text' }, 'c/inner' = { task = 'text' } }", "would share documents"),
    ],
)
def test_settings_that_cannot_be_followed_are_refused(workspace, settings, cause):
    (workspace.root / "brat-assist.toml").write_text(settings)
    assert cause in workspace.run("status", fails=True).stderr


def test_a_name_that_the_locale_cannot_spell_is_refused_with_a_message(workspace):
    workspace.run("add", "médias", "--task", "text")
    command = [sys.executable, "-c", "from server.cli import main; main()", "-C", workspace.root, "status"]
    plain = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert b"Traceback" not in subprocess.run(command, capture_output=True, env=plain, check=False).stderr


def test_status_loads_nothing_heavy(workspace):
    for task in ("projection", "mongolian", "text"):
        workspace.write(f"{task}/a", "1\nText\n")
        workspace.run("add", task, "--task", task)
    command = [
        sys.executable,
        "-Ximporttime",
        "-c",
        "from server.cli import main; main()",
        "-C",
        workspace.root,
        "status",
    ]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert not {line.split("|")[-1].strip() for line in log.splitlines()} & {"numpy", "flask", "rich", "torch"}
