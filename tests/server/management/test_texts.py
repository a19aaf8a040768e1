import pytest

from ner.errors import UserError
from server.annotation.history import undo_action
from server.management.searching import Query, mark_hits, search
from server.management.typos import SpansWouldBeLost, correct_text, with_line_ends_of
from server.storage.texts import digest
from tests.server.conftest import LESSONS

NAME = "Mbɔ̀lɔ́"


@pytest.mark.parametrize(
    ("task", "text", "query", "found"),
    [
        ("text", f"{NAME} a ne {NAME}, {NAME}m.", Query(NAME), [NAME, NAME]),
        ("text", f"{NAME} a ne.", Query(NAME[:-1]), []),
        ("text", "Noe\u0308l et NOËL", Query("noël"), ["Noe\u0308l", "NOËL"]),
        ("text", "Rose et rose", Query("Rose", match_case=True), ["Rose"]),
        ("text", "In New  York\r\nNew Yorkers", Query("new york"), ["New  York"]),
        ("mongolian", "Монголын хүн", Query("Монгол", inside=True), ["Монголын"]),
        ("mongolian", "ᠮᠣᠩᠭᠣᠯ\u202fᠤᠨ ᠬᠦᠮᠦᠨ", Query("ᠮᠤᠩᠭᠤᠯ"), ["ᠮᠣᠩᠭᠣᠯ"]),
    ],
)
def test_search_finds_whole_words_in_any_spelling(workspace, task, text, query, found):
    workspace.write("c/a", text)
    workspace.run("add", "c", "--task", task)
    with workspace.project() as project:
        assert [hit.words for hit in search(project.collection("c"), query)] == found


def test_brat_finds_a_whole_word_that_ends_in_a_combining_mark(workspace, front):
    workspace.write("c/a", f"A ne {NAME} ai {NAME}m.\n")
    workspace.run("add", "c", "--task", "text")
    client = front().client("lead")

    def hits(text):
        request = {"action": "searchTextInCollection", "collection": "/c/", "document": "a", "protocol": 1}
        options = {"scope": "collection", "concordancing": "false", "context_length": 50, "match_case": "false"}
        return len(
            client.post("/ajax.cgi", data=request | options | {"text": text, "text_match": "word"}).json["items"]
        )

    assert (hits(NAME), hits(NAME[:-1]), hits("ne")) == (1, 0, 1)


def test_hits_are_marked_as_one_step_that_spares_what_people_marked(news):
    with news.project() as project:
        collection = project.collection("c")
        hits, taught = search(collection, Query("Anna")), news.human("c/taught")
        count, action = mark_hits(collection, hits, "Location", "lead")
        assert (count, news.human("c/a"), news.human("c/taught")) == (2, [("Anna", "Location")], taught)
        assert mark_hits(collection, hits, "Location", "lead")[0] == 0
        undo_action(collection, action.id, "lead")
        assert news.human("c/a") == news.human("c/sub/b") == []


def test_spans_follow_a_corrected_typo_and_the_document_stays_gold(news):
    text = (news.data / "c/taught.txt").read_text()
    typed = text.replace("Yesterday Anna", "Yesterdday Annna", 1).replace("\n", "\r\n")
    with news.project() as project:
        collection = project.collection("c")
        action = correct_text(collection, "taught", typed, digest(text), "lead")
        assert news.human("c/taught")[:2] == [("Annna", "Person"), ("Paris", "Location")]
        assert news.status("c")["gold"] == 1
        assert correct_text(collection, "taught", typed, digest(text), "lead") is None
        with pytest.raises(UserError, match="changed elsewhere"):
            correct_text(collection, "taught", LESSONS, digest(text), "lead")
        undo_action(collection, action.id, "lead")
        assert (news.data / "c/taught.txt").read_text() == text
        correct_text(collection, "taught", text + "Then Zoe came.\n", digest(text), "lead")
        assert news.status("c")["gold"] == 0


def test_a_correction_that_takes_a_marked_name_away_must_be_confirmed(workspace):
    workspace.write("c/a", "It rained.\nThen [Person Anna] came.\n")
    workspace.run("add", "c", "--task", "text")
    with workspace.project() as project:
        arguments = project.collection("c"), "a", "It rained.\n", digest("It rained.\nThen Anna came.\n"), "lead"
        with pytest.raises(SpansWouldBeLost, match="Anna"):
            correct_text(*arguments)
        assert workspace.human("c/a") == [("Anna", "Person")]
        correct_text(*arguments, drop_spans=True)
        assert workspace.human("c/a") == []


@pytest.mark.parametrize("old", ["a\nb\n", "a\r\nb", "\ufeffa\r\nb\nc\rd", "\n\nb"])
def test_a_browser_changes_no_line_end(old):
    typed = "\r\n".join(old.replace("\r\n", "\n").replace("\r", "\n").split("\n"))
    assert with_line_ends_of(old, typed.replace("b", "B")) == old.replace("b", "B")
