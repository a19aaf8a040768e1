"""The plugin's routes answer only for those who may ask, and only to well-formed requests."""

import pytest


@pytest.fixture
def site(workspace, front):
    for name in ("open", "closed"):
        workspace.write(f"{name}/a", "Anna sings.\n")
        workspace.run("add", name, "--task", "text")
    with workspace.project() as project:
        project.configure("closed", accounts=[])
    return front()


def add_request(document="open/a", account="annotator", **changes):
    to = {"start": 0, "end": 4, "type": "Person", "words": "Anna"}
    return {"document": document, "account": account, "steps": [{"id": "0" * 16, "kind": "add", "to": to} | changes]}


def test_no_step_is_taken_for_another_account_or_outside_ones_collections(workspace, site):
    client, files = site.client("annotator"), workspace.files()
    assert site.client().post("/plugin/review", json=add_request()).status_code == 401
    assert client.post("/plugin/review", json=add_request(account="lead")).status_code == 401
    assert client.post("/plugin/review", json=add_request("closed/a")).status_code == 404
    for route in ("guidelines", "ahead", "types"):
        assert client.get(f"/plugin/{route}?document=closed/a").status_code == 404
    assert client.post("/plugin/by-name", json={"document": "closed/a", "most": 9}).status_code == 404
    beyond = {"start": 0, "end": 4, "type": "Person", "words": "Anna", "document": "../closed/a"}
    answer = client.post("/plugin/review", json=add_request(kind="spread", to=None, spans=[beyond]))
    assert "needs a plain name" in answer.json["refused"]["0" * 16]
    assert workspace.files() == files

    assert client.post("/plugin/review", json=add_request()).json["refused"] == {}
    assert workspace.human("open/a") == [("Anna", "Person")]


def test_done_is_refused_along_with_a_decision_that_came_before_it(workspace, site):
    (workspace.data / "open/a.txt").write_text("Now Anna sings.\n")
    asked = add_request()
    asked["steps"].append({"id": "1" * 16, "kind": "done"})
    assert (
        "no longer where it was"
        in site.client("annotator").post("/plugin/review", json=asked).json["refused"]["1" * 16]
    )
    assert not workspace.marks("open/a").done


def test_a_request_that_is_malformed_is_refused_with_a_message(workspace, site):
    client = site.client("annotator")
    for body in (
        [],
        add_request(kind="erase"),
        add_request(id="x"),
        add_request(hints=[[0, 10**30]]),
        add_request(note="a" * 2001),
    ):
        assert "cannot read this request" in client.post("/plugin/review", json=body).json["error"]
    for step in (add_request(to=None), add_request(to={"start": 0, "end": 4, "type": "Planet", "words": "Anna"})):
        assert client.post("/plugin/review", json=step).json["refused"]
    assert workspace.human("open/a") == []
