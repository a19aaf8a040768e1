"""An annotator reaches only what the settings list and allow, wherever a path really leads."""

import io
import shutil
import tarfile

import pytest

from server.documents import scanning

SEARCH = {"action": "searchTextInDocument", "scope": "document", "text": "keeps", "concordancing": "true"}
SEARCH_ALL = SEARCH | {"action": "searchTextInCollection", "scope": "collection"}
SPAN = {"action": "createSpan", "offsets": "[[5, 10]]", "type": "Person"}
READS = [{"action": "getDocument"}, {"action": "downloadFile", "extension": "txt"}, SEARCH, SEARCH_ALL]


@pytest.fixture
def team(workspace, front):
    """`shelf/open` is for everybody, and `shelf/closed` for leads."""
    workspace.write("shelf/open/a", "Paul keeps sheep.\n")
    workspace.write("shelf/closed/b", "[Person Mary] keeps a secret.\n")
    for name in ("shelf/open", "shelf/closed"):
        workspace.run("add", name, "--task", "text")
    team = front()
    team.project.configure("shelf/closed", accounts=[])
    return team


def post_to_brat(client, collection, **params):
    return client.post("/ajax.cgi", data={"collection": collection} | params)


def listed_names(client, collection):
    return sorted(item[2] for item in post_to_brat(client, collection, action="getCollectionInformation").json["items"])


def download_all(client):
    packed = post_to_brat(client, "/", action="downloadCollection", include_conf="1").data
    with tarfile.open(fileobj=io.BytesIO(packed)) as archive:
        return b"".join(archive.extractfile(each).read() for each in archive)


def review(client, document):
    to = {"start": 5, "end": 10, "type": "Person", "words": "keeps"}
    steps = [{"id": "0" * 16, "kind": "add", "to": to}]
    return client.post("/plugin/review", json={"document": document, "account": "annotator", "steps": steps})


def assert_out_of_reach(workspace, client, path):
    folder, _, document = path.rpartition("/")
    files = workspace.files()
    replies = [post_to_brat(client, f"/{folder}/", document=document, **ask) for ask in (*READS, SPAN)]
    replies.append(review(client, path))
    for start in (path, "shelf/open/a"):
        replies.append(client.post("/plugin/by-name", json={"document": start, "words": "keeps", "most": 9}))
    for content in (download_all(client), *(reply.data for reply in replies)):
        assert b"secret" not in content and b"Mary" not in content
    assert workspace.files() == files


@pytest.mark.parametrize("move", [shutil.copytree, shutil.move])
@pytest.mark.parametrize("place", ["copy", "shelf/closed (old)"])
def test_copied_or_renamed_collection_is_for_leads_only(team, workspace, move, place):
    move(workspace.data / "shelf/closed", workspace.data / place)
    annotator = team.client("annotator")
    assert_out_of_reach(workspace, annotator, f"{place}/b")
    assert (listed_names(annotator, "/"), listed_names(annotator, "/shelf/")) == (["shelf"], ["..", "open"])
    for ask in READS:
        assert "secret" in post_to_brat(team.client("lead"), f"/{place}/", document="b", **ask).text


@pytest.mark.parametrize("folder", ["", "shelf/"])
def test_folder_above_a_collection_shows_only_the_way_to_it(team, workspace, folder):
    workspace.write(f"{folder}loose", "[Person Mary] keeps a secret.\n")
    (workspace.data / folder / "README").write_text("secret")
    annotator = team.client("annotator")
    assert_out_of_reach(workspace, annotator, f"{folder}loose")
    listing = post_to_brat(annotator, f"/{folder}", action="getCollectionInformation").text
    assert "items" in listing and "loose" not in listing and "secret" not in listing
    assert (
        post_to_brat(annotator, "/shelf/", action="getDocument", document="open").json["exception"]
        == "isDirectoryError"
    )


@pytest.mark.parametrize("suffixes", [["txt", "ann"], ["txt"], ["ann"]])
def test_link_to_a_limited_file_is_refused(team, workspace, suffixes):
    workspace.write("shelf/open/x", "Anna keeps a garden.\n")
    for suffix in suffixes:
        (workspace.data / f"shelf/open/x.{suffix}").unlink(missing_ok=True)
        (workspace.data / f"shelf/open/x.{suffix}").symlink_to(f"../closed/b.{suffix}")
    for name in ("README", "a.wav"):
        (workspace.data / "shelf/open" / name).symlink_to("../closed/b.txt")
    annotator = team.client("annotator")
    assert_out_of_reach(workspace, annotator, "shelf/open/x")
    assert listed_names(annotator, "/shelf/open/") == ["..", "a"]
    assert "sheep" in post_to_brat(annotator, "/shelf/open/", document="a", **SEARCH_ALL).text


@pytest.mark.parametrize("linked", ["part/b.txt", "part"])
def test_document_that_becomes_a_link_is_no_longer_read(team, workspace, linked):
    workspace.write("shelf/open/part/b", "Mary keeps a secret.\n")
    collection = team.project.collection("shelf/open")
    assert "part/b" in scanning.scan(collection).versions
    place, target = (workspace.data / "shelf" / name / linked for name in ("open", "closed"))
    target.parent.mkdir(exist_ok=True)
    place.rename(target)
    place.symlink_to(target)
    assert_out_of_reach(workspace, team.client("annotator"), "shelf/open/part/b")
    assert list(scanning.scan(collection).versions) == ["a"]
    assert [entry.name for entry in collection.ledger.documents.with_problems(collection.name)] == ["part/b"]


def test_link_to_a_limited_folder_is_refused(team, workspace):
    (workspace.data / "shelf/open/alias").symlink_to("../closed")
    assert_out_of_reach(workspace, team.client("annotator"), "shelf/open/alias/b")


def test_configuration_that_is_a_link_to_a_limited_file_is_not_downloaded(team, workspace):
    (workspace.data / "shelf/open/kb_shortcuts.conf").unlink()
    (workspace.data / "shelf/open/kb_shortcuts.conf").symlink_to("../closed/b.txt")
    content = download_all(team.client("annotator"))
    assert b"sheep" in content and b"secret" not in content


@pytest.mark.parametrize(("target", "document"), [("shelf/closed", "alias/b"), ("shelf", "alias/closed/b")])
def test_collection_that_is_a_link_opens_no_other(team, workspace, target, document):
    (workspace.data / "alias").symlink_to(target)
    team.project.configure("alias", task="text")
    annotator = team.client("annotator")
    assert_out_of_reach(workspace, annotator, document)
    assert list(annotator.get("/api/v1/status").json["collections"]) == ["shelf/open"]


def test_link_into_a_collection_cannot_be_added_as_another(team, workspace):
    (workspace.data / "alias").symlink_to("shelf/closed")
    assert "link into the collection" in workspace.run("add", "alias", "--task", "text", fails=True).stderr


def test_link_within_a_collection_works(team, workspace):
    (workspace.data / "shelf/open/twin.txt").symlink_to("a.txt")
    for ask in READS:
        assert "sheep" in post_to_brat(team.client("annotator"), "/shelf/open/", document="twin", **ask).text


def test_limit_holds_from_the_next_request(team, workspace):
    annotator = team.client("annotator")
    assert "sheep" in post_to_brat(annotator, "/shelf/open/", action="getDocument", document="a").text
    with workspace.project() as other_process:
        other_process.configure("shelf/open", accounts=[])
    assert "no folder" in post_to_brat(annotator, "/shelf/open/", action="getDocument", document="a").text
    assert listed_names(annotator, "/") == []


def test_unknown_key_shuts_its_collection_and_no_other(team, workspace):
    file, annotator = team.project.settings_file, team.client("annotator")
    file.write_text(file.read_text().replace("accounts", "acounts"))
    assert_out_of_reach(workspace, annotator, "shelf/closed/b")
    assert "shut until a lead mends" in annotator.get("/documents/shelf/closed").json["error"]
    assert listed_names(annotator, "/shelf/") == ["..", "open"]
    assert "secret" in post_to_brat(team.client("lead"), "/shelf/closed/", action="getDocument", document="b").text
    assert "acounts`: there is no such setting" in workspace.run("check", fails=True).output


@pytest.mark.parametrize("content", [None, "", "[collections", "acounts = []", "[collections.x]\naccounts = []"])
def test_settings_that_cannot_be_read_shut_everything_until_they_are_mended(team, workspace, content):
    file, annotator = team.project.settings_file, team.client("annotator")
    good = file.read_text()
    file.unlink() if content is None else file.write_text(content)
    assert "shut until a lead mends" in post_to_brat(annotator, "/shelf/open/", action="getDocument", document="a").text
    assert review(annotator, "shelf/open/a").status_code == 503
    assert review(annotator, "shelf/closed/b").status_code == 404
    assert "sheep" in post_to_brat(team.client("lead"), "/shelf/open/", action="getDocument", document="a").text
    file.write_text(good)
    assert review(annotator, "shelf/open/a").json["refused"] == {}
    assert workspace.human("shelf/open/a") == [("keeps", "Person")]


@pytest.mark.parametrize(
    "path", ["shelf/open/../closed/b", "shelf/open/..", "shelf/open/\0", "shelf/\0/a", "", "loop/a"]
)
def test_path_that_names_no_document_is_refused(team, workspace, path):
    (workspace.data / "loop").symlink_to("loop")
    assert review(team.client("annotator"), path).status_code in (400, 404)


def test_only_a_lead_imports_through_brat(team, workspace):
    ask = {"action": "importDocument", "docid": "new", "text": "Anna sings."}
    assert "Only a lead" in post_to_brat(team.client("annotator"), "/shelf/open/", **ask).text
    assert not (workspace.data / "shelf/open/new.txt").exists()
    post_to_brat(team.client("lead"), "/shelf/open/", **ask)
    assert (workspace.data / "shelf/open/new.txt").read_text() == "Anna sings.\n"
