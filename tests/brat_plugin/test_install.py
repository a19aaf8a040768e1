"""Installing the plugin into somebody else's Brat, and taking it out."""

import json
import re
import shutil

import pytest
from lxml import etree

from brat_plugin.host.process import PAGE, brat_root
from brat_plugin.install import FOLDER, STATIC, with_plugin
from server.web.catalogue.plugin_strings import plugin_messages


@pytest.fixture
def brat(tmp_path):
    for name in (PAGE, "client/src/dispatcher.js"):
        (tmp_path / "brat" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(brat_root(None) / name, tmp_path / "brat" / name)
    return tmp_path / "brat"


def tree(folder):
    return {path: (path.stat().st_mode, path.is_file() and path.read_bytes()) for path in folder.rglob("*")}


def test_removing_leaves_brat_as_it_was_however_often_it_was_installed(workspace, brat):
    before = tree(brat)
    workspace.run("plugin", "install", brat)
    (brat / FOLDER / "earlier").mkdir()
    workspace.run("plugin", "install", brat, "--language", "fr")
    [script] = re.findall(r'src="([^"]*loader\.js)"', (brat / PAGE).read_text())
    assert list((brat / FOLDER).iterdir()) == [(brat / script).parent]
    assert json.loads((brat / script).with_name("strings.json").read_text())["Accept"] == "Accepter"

    assert "is removed" in workspace.run("plugin", "remove", brat).stderr
    assert tree(brat) == before
    assert "does not have the plugin" in workspace.run("plugin", "remove", brat).stderr


def test_a_wrong_folder_or_language_changes_nothing(workspace, brat):
    before = tree(brat)
    assert "is not a Brat" in workspace.run("plugin", "install", brat / "client", fails=True).stderr
    assert "Choose one of: en, fr" in workspace.run("plugin", "install", brat, "--language", "xx", fails=True).stderr
    assert tree(brat) == before


def test_an_accounts_name_stays_text_in_the_page():
    name = "\"'><b>& \\1 --> Zoë"
    page = with_plugin(with_plugin(b"<html><head></head></html>", "old"), "plugin/1", name)
    [script] = etree.fromstring(page).iter("script")
    assert dict(script.attrib) == {"src": "plugin/1/loader.js", "data-account": name}


def test_babel_finds_every_text_of_the_scripts():
    scripts = "".join(path.read_text("utf-8") for path in STATIC.rglob("*.js"))
    assert set(re.findall(r'\b_\(\s*"([^"]*)"', scripts)) == set(plugin_messages())
