import errno
import gzip
import io
import os
import re
import tarfile

import pytest

from server.web.guard import MAX_REQUEST, MAX_UPLOAD

SPAN = {"action": "createSpan", "offsets": "[[0, 4]]", "type": "Person"}


def routes(app):
    """Each method of each route, with made-up values in its path."""
    for rule in app.url_map.iter_rules():
        path = re.sub(r"<any\(\W*(\w+)[^>]*>", r"\1", rule.rule)
        path = re.sub("<[^>]*>", "open", re.sub("<int:[^>]*>", "1", path))
        for method in rule.methods - {"OPTIONS"}:
            yield rule, method, path


@pytest.fixture
def team(workspace, front):
    """A front with the collection `open`, and `shelf/closed`, which only leads may open."""
    workspace.write("open/a", "Paul went home.\n")
    workspace.write("shelf/closed/b", "[Person Mary] keeps a secret.\n")
    for name in ("open", "shelf/closed"):
        workspace.run("add", name, "--task", "text")
    team = front()
    team.project.configure("shelf/closed", accounts=[])
    return team


def brat(client, **params):
    return client.post("/ajax.cgi", data=params)


def packed_names(response):
    with tarfile.open(fileobj=io.BytesIO(response.data)) as archive:
        return archive.getnames()


def test_every_route_but_the_login_page_needs_a_login(team):
    client, reached = team.client(), set()
    for rule, method, path in routes(team.app):
        script = client.open(path, method=method, headers={"Authorization": "Bearer ba_wrong"})
        person = client.open(path, method=method, headers={"Accept": "text/html"})
        if script.status_code != 401 or not person.headers.get("Location", "").startswith("/login"):
            reached.add(rule.rule)
    assert reached == {"/login", "/language", "/assets/<path:filename>", "/healthz"}


def test_annotator_is_refused_every_route_of_the_leads(team):
    client, views = team.client("annotator"), team.app.view_functions
    theirs = [each for each in routes(team.app) if getattr(views[each[0].endpoint], "role", "") == "lead"]
    assert {client.open(path, method=method).status_code for _, method, path in theirs} == {403}


def test_no_route_shows_a_limited_collection(team):
    client = team.client("annotator")
    query = {"collection": "shelf/closed", "document": "shelf/closed/b", "path": "shelf/closed/b", "q": "keeps"}
    for _, method, path in routes(team.app):
        for place in ("shelf/closed", "shelf/closed/b", "open") if method == "GET" else ():
            with client.get(path.replace("open", place), query_string=query) as response:
                assert b"secret" not in response.data and b"Mary" not in response.data, path


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://other.test"},
        {"Origin": "http://localhost:9"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
        {"Referer": "http://other.test/localhost"},
    ],
)
def test_every_write_from_another_site_is_refused(team, headers):
    client = team.client("lead")
    writes = [(method, path) for _, method, path in routes(team.app) if method not in ("GET", "HEAD")]
    assert {client.open(path, method=method, headers=headers).status_code for method, path in writes} == {403}


def test_link_changes_nothing(team, workspace):
    client, edit = team.client("lead"), SPAN | {"collection": "/open/", "document": "a"}
    for params in (edit, {"action": "saveConf", "config": "{}"}):
        assert "must be sent with POST" in client.get("/ajax.cgi", query_string=params).text
    assert not workspace.ann("open/a").read_bytes()
    client.post("/ajax.cgi", data=edit, headers={"Origin": "http://localhost", "Sec-Fetch-Site": "same-origin"})
    assert workspace.human("open/a") == [("Paul", "Person")]


def test_unknown_host_is_refused(front):
    client = front().client()
    for host in ("other.test", "localhost.other.test", "127.0.0.1.other.test:8001", "localhost:1@other.test"):
        assert "`url` in brat-assist.toml" in client.get("/login", headers={"Host": host}).json["error"]
    for host in ("localhost:8001", "192.0.2.7:8001", "[::1]:8001"):
        assert client.get("/healthz", headers={"Host": host}).status_code == 200


def test_login_leads_on_only_within_the_site(front):
    front = front()
    for onward in ("//other.test", "/\\other.test", "https://other.test", "/\t/other.test"):
        form = {"name": "lead", "password": front.password}
        assert re.match(
            r"/(?![/\\\s])", front.client().post("/login", query_string={"next": onward}, data=form).location
        )


def test_limited_collection_is_not_listed_searched_or_downloaded(team, workspace):
    (workspace.data / "open/alias").symlink_to("../shelf/closed")
    (workspace.data / "edits.log").write_text("secret")
    annotator, lead = team.client("annotator"), team.client("lead")
    listing = brat(annotator, action="getCollectionInformation", collection="/open/").json["items"]
    assert [item[2] for item in listing if item[0] == "c"] == [".."]
    assert "no folder" in brat(annotator, action="getCollectionInformation", collection="/shelf/").text
    assert "closed" in brat(lead, action="getCollectionInformation", collection="/shelf/").text

    search = {"action": "searchTextInDocument", "scope": "document", "text": "keeps", "concordancing": "true"}
    asks = [{"action": "getDocument"}, {"action": "downloadFile", "extension": "txt"}, search]
    for ask in asks:
        assert "secret" in brat(lead, collection="/shelf/closed/", document="b", **ask).text
    # Brat's search drops `.ann` from anywhere in a path.
    for folder in ("/shelf/closed/", "shelf//closed", "/open/alias/", "/open/../shelf/closed/", "/shelf/clo.annsed/"):
        for ask in [*asks, SPAN, {"action": "downloadCollection"}, {"action": "importDocument", "docid": "c"}]:
            assert "no folder" in brat(annotator, collection=folder, document="b", **ask).text
    assert brat(annotator, action="downloadFile", collection="/", document="edits", extension="log").json["exception"]

    everything = {"action": "downloadCollection", "collection": "/"}
    assert packed_names(brat(annotator, **everything)) == ["data/open/a.txt", "data/open/a.ann"]
    assert "data/shelf/closed/tools.conf" in packed_names(brat(lead, **everything, include_conf="1"))


def test_no_path_or_link_leads_out_of_the_data_directory(team, workspace):
    outside = workspace.root / "outside"
    outside.mkdir()
    for name in ("x.txt", "x.ann"):
        (outside / name).write_text("T1\tPerson 0 4\tsecret\n")
        (workspace.data / "open" / name).symlink_to(outside / name)
        (workspace.data / name).symlink_to(outside / name)
    (workspace.data / "out").symlink_to(outside)
    client = team.client("lead")
    places = [("/out/", "x"), ("/../outside/", "x"), ("/", "../outside/x"), ("/open/", "x"), ("/", "x"), ("/\0/", "x")]
    for folder, document in places:
        for ask in ({"action": "getDocument"}, {"action": "downloadFile", "extension": "txt"}, SPAN):
            reply = brat(client, collection=folder, document=document, **ask)
            assert reply.json["exception"] and "secret" not in reply.text
    assert not [name for name in packed_names(brat(client, action="downloadCollection")) if "x." in name]
    assert (outside / "x.ann").read_text() == "T1\tPerson 0 4\tsecret\n"
    for path in ("/static/../server/src/auth.py", "/client/..%2f/ajax.cgi", "/assets/../guard.py", "/data/open/a.txt"):
        assert client.get(path).status_code == 404


def test_refusal_of_brats_process_is_in_the_annotators_language(team):
    edit = SPAN | {"collection": "/open/", "document": "a", "offsets": "[[0, 400]]"}
    reply = team.client("annotator").post("/ajax.cgi", data=edit, headers={"Accept-Language": "fr"}).json
    assert reply["exception"] and reply["messages"][0][0].startswith("La mention se trouve hors du texte")


def test_cause_that_the_system_gives_is_translated(team, workspace, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    workspace.write("loose/a", "Paul went home.\n")
    client, edit = team.client("lead"), SPAN | {"collection": "/loose/", "document": "a"}
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        reply = client.post("/ajax.cgi", data=edit, headers={"Accept-Language": "fr"}).json
    assert "le disque est plein" in reply["messages"][0][0]


def test_only_listed_actions_reach_brat(team):
    for action in ("login", "deleteDocument", "deleteCollection", "tag", "undo", "convert"):
        assert "is not offered" in brat(team.client("lead"), action=action, collection="/open/", document="a").text


@pytest.mark.parametrize(
    ("name", "kind", "size"),
    [
        (None, "application/x-www-form-urlencoded", 10_001),
        ("annotator", "multipart/form-data; boundary=x", MAX_REQUEST + 1),
        ("lead", "application/json", MAX_REQUEST + 1),
        ("lead", "multipart/form-data; boundary=x", MAX_UPLOAD + 1),
    ],
)
def test_body_past_the_limit_is_refused_unread(front, name, kind, size):
    announced = {"CONTENT_LENGTH": str(size), "CONTENT_TYPE": kind}
    response = front().client(name).post("/ajax.cgi" if name else "/login", environ_overrides=announced)
    assert response.status_code == 413 and "MB" in response.json["error"]


def test_pages_run_no_script_but_their_own_and_are_not_stored(team):
    client = team.client("lead")
    for path in ("/login", "/", "/missing", "/index.xhtml"):
        headers = client.get(path).headers
        policy = headers["Content-Security-Policy"].replace("style-src 'self' 'unsafe-inline'", "")
        assert policy.startswith("default-src 'self'") and "unsafe" not in policy
        assert (headers["Cache-Control"], headers["X-Content-Type-Options"]) == ("no-store", "nosniff")


@pytest.mark.parametrize("path", ["/client/lib/jquery.min.js", "/client/src/visualizer.js"])
def test_static_files_are_compressed_and_cached(front, path):
    client, packing = front().client("lead"), {"Accept-Encoding": "gzip"}
    with client.get(path) as plain, client.get(path, headers=packing) as packed:
        assert gzip.decompress(packed.data) == plain.data and len(packed.data) < len(plain.data) / 2
        assert packed.cache_control.private and packed.cache_control.max_age
    with client.get(path, headers=packing | {"If-None-Match": packed.headers["ETag"]}) as again:
        assert again.status_code == 304
