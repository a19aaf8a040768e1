"""The product as a user gets it: installed away from the checkout."""

import http.cookiejar
import json
import os
import subprocess
import sys
import urllib.request
from pathlib import Path
from urllib.parse import urlencode, urljoin

from tests.serving import running

ROOT = Path(__file__).parents[1]


def test_the_demo_of_an_installed_wheel_signs_in_and_shows_suggestions(tmp_path, monkeypatch):
    def run(*words):
        subprocess.run([sys.executable, "-m", *words], check=True, capture_output=True)

    run("build", "--no-isolation", "--outdir", tmp_path, ROOT)
    run("pip", "install", "--no-deps", "--no-compile", "--target", tmp_path / "site", *tmp_path.glob("*.whl"))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(os.environ, "PYTHONPATH", str(tmp_path / "site"))
    browser = urllib.request.build_opener(urllib.request.HTTPCookieProcessor(http.cookiejar.CookieJar()))

    with running([tmp_path / "site/bin/brat-assist", "demo", "--port", "0"], tmp_path / "log") as (link, _):
        with browser.open(link) as page:
            assert page.url.endswith("index.xhtml#/verses/journey-1")
        form = {"action": "getDocument", "collection": "/verses/", "document": "journey-1", "protocol": 1}
        origin = {"Origin": urljoin(link, "/").rstrip("/")}
        with browser.open(urllib.request.Request(urljoin(link, "ajax.cgi"), urlencode(form).encode(), origin)) as reply:
            document = json.load(reply)
    assert "Suggested" in {attribute[1] for attribute in document["attributes"]}
    assert not document["messages"]
    assert "model-written" in (tmp_path / "log").read_text()
