import gzip
import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from server.importing.public_corpora import CORPORA

RECORDS = ({"text": f"Өчигдөр {name} ирлээ.", "labels": [[8, 11, "PER"]]} for name in ("Бат", "Зул", "Туя", "Оюу"))
NEWS = "NER_v1.0.json.gz"
FILES = {NEWS: gzip.compress("\n".join(map(json.dumps, RECORDS)).encode()), "countries.csv": "Орос\n".encode()}


class Owner(BaseHTTPRequestHandler):
    def do_GET(self):
        name = self.path[1:]
        self.server.asked.append(name)
        if name not in self.server.files:
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Length", str(len(FILES[name])))
        self.end_headers()
        self.wfile.write(self.server.files[name])

    def log_message(self, *_):
        pass


@pytest.fixture
def owner(monkeypatch):
    """A server on loopback, which stands in for the owners of `mongolian-news`."""
    with HTTPServer(("127.0.0.1", 0), Owner) as server:
        server.files, server.asked = dict(FILES), []
        news, lists = ({name: hashlib.sha256(content).hexdigest()} for name, content in FILES.items())
        address = f"http://127.0.0.1:{server.server_port}"
        local = CORPORA["mongolian-news"]._replace(address=address, documents=news, lists=lists)
        monkeypatch.setitem(CORPORA, "mongolian-news", local)
        monkeypatch.setitem(CORPORA, "ewondo-bible", CORPORA["ewondo-bible"]._replace(address=address))
        monkeypatch.setenv("no_proxy", "*")
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def test_fetched_collection_has_credit_lists_and_a_trained_model(workspace, owner):
    said = workspace.run("fetch", "mongolian-news").stderr
    assert "tugstugi" in said
    assert "Licence: none is stated" in said
    assert (workspace.root / "lists/mongolian-news/countries.csv").read_text() == "Орос\n"
    status = workspace.status("mongolian-news")
    assert (status["done"], status["model"]["version"]) == (1, 1)
    assert [8, 11, "PER"] in json.loads(workspace.run("tag", "mongolian-news", "-", input="Өчигдөр Бат ирлээ.").stdout)[
        "label"
    ]
    assert "Imported 0 documents" in workspace.run("fetch", "mongolian-news").stderr
    assert owner.asked == list(FILES)


@pytest.mark.parametrize(
    ("content", "message"), [(b"\xd0", "cut off after 1 bytes"), ("Иран\n".encode(), "SHA-256"), (None, "Not Found")]
)
def test_bad_download_makes_no_collection_and_the_next_attempt_goes_on(workspace, owner, content, message):
    owner.files = {NEWS: FILES[NEWS]} | ({"countries.csv": content} if content else {})
    said = workspace.run("fetch", "mongolian-news", fails=True).stderr
    assert "countries.csv" in said
    assert message in said
    assert not list(workspace.data.iterdir())
    owner.files = FILES
    workspace.run("fetch", "mongolian-news")
    assert owner.asked == [NEWS, "countries.csv", "countries.csv"]


def test_files_already_downloaded_are_checked_too(workspace, owner, tmp_path):
    (folder := tmp_path / "saved/datasets").mkdir(parents=True)
    command = "fetch", "mongolian-news", "--name", "news", "--from", folder.parent
    assert f"There is no {NEWS}" in workspace.run(*command, fails=True).stderr
    for name in FILES:
        (folder / name).write_bytes(FILES[NEWS])
    assert "countries.csv is not the published file" in workspace.run(*command, fails=True).stderr
    (folder / "countries.csv").write_bytes(FILES["countries.csv"])
    workspace.run(*command)
    assert (workspace.status("news")["done"], owner.asked) == (1, [])


def test_hashes_are_those_of_the_published_files(corpora):
    published = {"ewondo-bible": CORPORA["ewondo-bible"].documents, "mongolian-lists": CORPORA["mongolian-news"].lists}
    for folder, files in published.items():
        assert {name: hashlib.sha256((corpora / folder / name).read_bytes()).hexdigest() for name in files} == files


def test_ewondo_bible_is_ready_to_work_with(workspace, owner, corpora):
    workspace.run("fetch", "ewondo-bible", "--from", corpora)
    status = workspace.status("ewondo-bible")
    assert (status["done"], status["model"]["version"], owner.asked) == (5, 1, [])


def test_biblical_terms_go_to_the_parallel_collections(workspace, corpora):
    terms = corpora / "bible-terms"
    assert "Import a Bible first" in workspace.run("fetch", "bible-terms", "--from", terms, fails=True).stderr
    workspace.run("fetch", "bible-terms", "--from", terms, "--name", "bible")
    (workspace.data / "bible/GEN-029.txt").write_text(
        "35\nShe named him Judah, and praised God for Levi and Simeon.\n\nAngayole nyè Yuda, alugu Zamba.\n"
    )
    assert "bible: model 1" in workspace.run("fetch", "bible-terms", "--from", terms).stderr
    workspace.run("suggest")
    assert "Person 17 22\tJudah" in (workspace.data / "bible/GEN-029.ann").read_text()
    assert not (workspace.data / "bible/README").exists()
