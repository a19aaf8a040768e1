"""A project as the first release stored it must open whole in every later one, and a later format must be refused.

Never make `stored/format-1` again: add a folder beside it. Its texts and labels are model-written.
"""

import json

import pytest

from server.team.access import is_allowed
from server.team.accounts import Accounts


def test_status_shows_the_work_and_the_models(stored):
    found = json.loads(stored.run("status", "--json").stdout)["collections"]
    assert {name: (each["task"], each["done"], each["model"]["version"]) for name, each in found.items()} == {
        "notes": ("text", 1, 1),
        "news": ("mongolian", 1, 1),
        "verses": ("projection", 0, 1),
    }
    assert found["notes"]["decisions"] == {"accepted": 1, "corrected": 0, "rejected": 1, "added": 0}
    assert (found["notes"]["pending"], found["notes"]["unsure"]) == (1, 1)
    assert not any(each["problems"] for each in found.values())
    assert stored.run("names", "verses", "--answered").stdout == "Galilee\tLocation\n"


def test_a_rejection_holds_until_its_step_in_the_history_is_undone(stored):
    stored.run("suggest")
    assert (stored.human("notes/a"), "Lima" in dict(stored.pending("notes/a"))) == ([("Anna", "Person")], False)
    changes = json.loads(stored.run("history", "notes/a", "--json").stdout)
    assert [(each["author"], each["cause"]) for each in changes] == [("annotator", "review")] * 3 + [("", "found")]
    stored.run("history", "notes/a", "--undo", changes[1]["id"])
    stored.run("suggest")
    assert ("Lima", "Location") in stored.pending("notes/a")
    stored.run("history", "notes/a", "--restore", changes[-1]["id"])
    assert stored.human("notes/a") == []


@pytest.mark.parametrize(
    ("name", "line", "labels"),
    [
        ("notes", "Yesterday Clara flew to Quito again.", [[10, 15, "Person"], [24, 29, "Location"]]),
        ("news", "Эмч Сараа Дархан хотод ажилладаг.", [[4, 9, "Person"], [10, 16, "Location"]]),
        ("verses", "Petrus angakë a Yerusalem.", [[0, 6, "Person"], [16, 25, "Location"]]),
    ],
)
def test_the_model_of_each_task_tags(stored, name, line, labels):
    assert json.loads(stored.run("tag", name, "-", input=line).stdout)["label"] == labels


def test_export_has_the_done_documents(stored, tmp_path):
    stored.run("export", "notes", "--format", "jsonl", "--output", output := tmp_path / "notes.jsonl")
    rows = [json.loads(line) for line in output.read_text("utf-8").splitlines()]
    assert {row["document"] for row in rows} == {"taught"}
    assert rows[0]["label"] == [[10, 14, "Person"], [23, 28, "Location"]]


def test_accounts_and_settings_hold(stored):
    with stored.project() as project:
        accounts, notes = Accounts(project), project.collection("notes")
        assert is_allowed(accounts.verify("annotator", "a long password"), notes)
        assert [token.label for token in accounts.named("lead").tokens] == ["script"]
        assert (notes.task.threshold, notes.settings.accounts) == (0.4, ["annotator"])


@pytest.mark.parametrize(
    ("path", "old", "new", "words"),
    [
        ("brat-assist.toml", b"format = 1", b"format = 2", ["status"]),
        ("state/accounts.json", b'"format": 1', b'"format": 2', ["user", "list"]),
        ("state/models/notes/00001.model", b"model 1 ", b"model 2 x", ["tag", "notes", "-"]),
        ("data/notes/taught.ann", b" done", b" done format 2", ["done", "notes/taught"]),
        # SQLite keeps `user_version` in bytes 60 to 63.
        ("state/ledger.sqlite", None, b"\0\0\1\0", ["status"]),
    ],
)
def test_a_later_format_is_refused_and_left_as_it_is(stored, path, old, new, words):
    content = (file := stored.root / path).read_bytes()
    file.write_bytes(later := content.replace(old, new, 1) if old else content[:60] + new + content[64:])
    message = stored.run(*words, fails=True).stderr
    assert file.name in message and "newer brat-assist" in message
    assert file.read_bytes() == later
