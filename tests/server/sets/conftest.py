import io
import secrets
import tarfile

import pytest

from tests.server.web.conftest import Visitor

TEXT = "Anna flew to New York again.\nThen Boris saw Lima.\n"


class Person:
    """Somebody's page in Brat, by the requests that it makes."""

    def __init__(self, team, name):
        self.team, self.name, self.client = team, name, team.client(name)
        self.visitor = Visitor(self.client)

    def send(self, document, *steps):
        steps = [{"id": secrets.token_hex(8), **step} for step in steps]
        body = {"document": f"c/{document}", "account": self.name, "steps": steps}
        return self.client.post("/plugin/review", json=body).json

    def take(self, document, *steps):
        answer = self.send(document, *steps)
        assert answer["refused"] == {}
        return answer

    def view(self, document):
        return {key: value for key, (_, value) in self.send(document)["parts"].items()}

    def seen(self, document, words, kind):
        start = (self.team.folder / f"{document}.txt").read_text().index(words)
        return {"start": start, "end": start + len(words), "type": kind, "words": words}

    def mark(self, document, *names):
        self.take(document, *({"kind": "add", "to": self.seen(document, *name)} for name in names))

    def finish(self, document, *names):
        self.mark(document, *names)
        return self.take(document, {"kind": "done"})["next"]

    def names(self, document):
        text = (self.team.folder / f"{document}.txt").read_text()
        entities = sorted(self.view(document)["entities"], key=lambda each: each["start"])
        return [(text[each["start"] : each["end"]], each["type"]) for each in entities]

    def choice(self, document, words, version, **step):
        start = self.seen(document, words, "")["start"]
        [stop] = (each for each in self.view(document)["entities"] if each["start"] == start)
        return {"kind": "choose", "spans": [stop | {"words": words}], "version": version, **step}

    def choose(self, document, words, version, **step):
        self.take(document, self.choice(document, words, version, **step))

    def undo(self, document):
        return self.take(document, {"kind": "undo", "undoes": self.view(document)["undoable"][0]["step"]})

    def brat(self, action, **params):
        return self.client.post("/ajax.cgi", data={"action": action, "collection": "/c/", **params})

    def archive(self):
        with tarfile.open(fileobj=io.BytesIO(self.brat("downloadCollection").data)) as tar:
            return {each.name: tar.extractfile(each).read() for each in tar}

    def next(self):
        address = self.client.get("/continue/c").location
        return address.partition("#/c/")[2] or None


@pytest.fixture
def team(workspace, front):
    """The collection `c` with the documents a, b and sub/d, all to be annotated twice; Ann, Bob, Cat and the lead."""
    for name in ("a", "b", "sub/d"):
        workspace.write(f"c/{name}", TEXT)
    workspace.run("add", "c", "--task", "text")
    workspace.run("status")
    team = front()
    team.project.configure("c", auto_train=False, overlap_share=1.0)
    team.folder = workspace.data / "c"
    for name in ("ann", "bob", "cat"):
        team.accounts.add(name, "annotator", team.password)
    team.ann, team.bob, team.cat, team.lead = (Person(team, name) for name in ("ann", "bob", "cat", "lead"))
    return team
