"""The first release knew Mongolian words by other keys, so its models are relearnt with nothing for the lead to do."""

import json

import pytest


def models(stored):
    return {
        name: each["model"] for name, each in json.loads(stored.run("status", "--json").stdout)["collections"].items()
    }


@pytest.mark.parametrize("command", [("suggest", "news"), ("tag", "news", "-")])
def test_an_old_model_is_relearnt_once_even_without_automatic_training(stored, command):
    settings = stored.root / "brat-assist.toml"
    settings.write_text(settings.read_text().replace('"mongolian"', '"mongolian"\nauto_train = false'))
    for _ in range(2):
        stored.run(*command, input="Дархан")
    assert [models(stored)[name]["version"] for name in ("news", "notes")] == [2, 1]
