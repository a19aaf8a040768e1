"""The JSON API, as docs/api.md describes it."""

import re
from pathlib import Path

import pytest

from server.web.routes.api import MAX_LINES
from tests.serving import eventually


@pytest.fixture
def served(news, site):
    return site()


def script(served, name="lead"):
    client = served.client()
    client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {served.accounts.add_token(name, 'api')}"
    return client


def test_a_script_trains_waits_tags_and_exports(news, served):
    api = script(served)
    started = api.post("/api/v1/train/c", json={"full": True})
    assert (started.status_code, started.json["training"]["running"]) == (202, True)
    eventually(lambda: not api.get("/api/v1/status/c").json["training"]["running"])
    status = api.get("/api/v1/status").json["collections"]["c"]
    assert (status["model"]["version"], status["done"], status["training"]["failed"]) == (2, 1, False)
    assert status.keys() - news.status("c").keys() == {"training", "troubles"}
    tagged, blank = api.post("/api/v1/tag/c", json={"lines": ["Yesterday Anna flew to Lima again.", ""]}).json["lines"]
    assert tagged["label"] == [[10, 14, "Person"], [23, 27, "Location"]]
    assert len(tagged["confidence"]) == 2
    assert blank == {"text": "", "label": [], "confidence": []}
    assert api.get("/api/v1/export/c?format=conll", buffered=True).mimetype == "application/zip"


def test_bad_requests_get_a_status_and_a_sentence(served):
    lead, annotator = script(served), script(served, "annotator")
    for answer, status, words in (
        (served.client().get("/api/v1/status"), 401, "Sign in"),
        (annotator.post("/api/v1/train/c"), 403, "Only a lead"),
        (annotator.get("/api/v1/export/c"), 403, "Only a lead"),
        (lead.get("/api/v1/status/other"), 404, "no such collection"),
        (lead.get("/api/v1/export/c?format=xml"), 400, "`format` is wrong"),
        (lead.get("/api/v1/export/c?fromat=conll"), 400, "no option `fromat`"),
        (lead.post("/api/v1/train/c", json={"ful": True}), 400, "`ful`"),
        (lead.post("/api/v1/tag/c", data="Anna"), 400, "Invalid JSON"),
        (lead.post("/api/v1/tag/c", data="[" * 100_000), 400, "Invalid JSON"),
        (lead.post("/api/v1/tag/c", json={"lines": ["a", 1]}), 400, "`lines.1`"),
        (lead.post("/api/v1/tag/c", json={"lines": [""] * (MAX_LINES + 1)}), 413, "at most 10,000 lines"),
    ):
        assert answer.status_code == status
        assert words in answer.json["error"]


def test_every_route_is_documented(workspace, site):
    manual = (Path(__file__).parents[3] / "docs/api.md").read_text("utf-8")
    rules = (rule for rule in site().app.url_map.iter_rules() if rule.endpoint.startswith("api."))
    paths = ((rule.methods - {"HEAD", "OPTIONS"}, rule.rule.replace("<path:name>", "NAME")) for rule in rules)
    routes = {f"{method} {path}" for methods, path in paths for method in methods}
    assert set(re.findall(r"`((?:GET|POST) /api/\S+)`", manual)) == routes
