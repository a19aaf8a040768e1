"""The plugin's steps, which may come twice, late, or after a colleague's."""

import secrets

import pytest

from ner.errors import UserError
from server.review.guidelines import MAX_SIZE, guidelines
from server.review.places import places
from server.review.steps import Seen, Step, claim_next, take
from server.review.view import news as news_of
from server.review.view import view

ANNA, LIMA = ("Anna", "Person"), ("Lima", "Location")


@pytest.fixture
def collection(news):
    with news.project() as project:
        yield project.collection("c")


@pytest.fixture
def seen(news):
    """How a page that is opened now sees the suggestions of c/a."""
    lines = news.marks("c/a").pending.values()
    return {line.tail: Seen(id=line.id, **line.span._asdict(), words=line.tail) for line in lines}


def step(kind, *spans, **more):
    return Step(id=secrets.token_hex(8), kind=kind, spans=list(spans), **more)


def retyped(seen, kind):
    return step("correct", seen, to=seen.model_copy(update={"type": kind}))


def test_steps_that_are_sent_again_change_nothing(news, collection, seen):
    accept = step("accept", seen["Lima"])
    steps = [step("doubt", seen["Anna"], note="who?"), accept, step("undo", undoes=accept.id)]
    for each in steps:
        take(collection, "a", each, "ann")
    files = news.files()
    for each in steps:
        take(collection, "a", each, "ann")
    assert news.files() == files
    assert news.pending("c/a") == [LIMA]


def test_a_done_that_is_sent_again_does_not_finish_what_a_colleague_has_reopened(news, collection, seen):
    take(collection, "a", done := step("done", *seen.values(), leftovers="accept"), "ann")
    take(collection, "a", step("reopen"), "bob")
    take(collection, "a", done, "ann")
    assert not news.marks("c/a").done


@pytest.fixture
def withdrawn(news, collection, seen):
    """What the page saw, after a model has taken it all out of the file."""
    collection.project.configure("c", blind_share=1)
    news.close_documents()
    news.run("suggest")
    assert news.pending("c/a") == []
    return seen


def test_a_late_acceptance_counts_although_a_model_has_withdrawn_the_suggestion(news, collection, withdrawn):
    take(collection, "a", step("accept", *withdrawn.values()), "ann")
    assert news.human("c/a") == [ANNA, LIMA]


def test_a_late_rejection_holds_although_a_model_has_withdrawn_the_suggestion(news, collection, withdrawn):
    take(collection, "a", reject := step("reject", withdrawn["Lima"]), "ann")
    collection.project.configure("c", blind_share=0)
    news.run("suggest")
    assert news.pending("c/a") == [ANNA]
    take(collection, "a", step("undo", undoes=reject.id), "ann")
    assert news.pending("c/a") == [ANNA, LIMA]


def test_a_late_done_accepts_what_the_page_showed_although_a_model_has_withdrawn_it(news, collection, withdrawn):
    take(collection, "a", step("done", *withdrawn.values(), leftovers="accept"), "ann")
    assert (news.human("c/a"), news.marks("c/a").done) == ([ANNA, LIMA], True)


def test_a_stale_page_does_not_overrule_a_colleague(news, collection, seen):
    take(collection, "a", retyped(seen["Anna"], "Location"), "bob")
    take(collection, "a", step("reject", seen["Lima"]), "bob")
    take(collection, "a", step("accept", *seen.values()), "ann")
    with pytest.raises(UserError, match="has corrected “Anna”"):
        take(collection, "a", step("reject", seen["Anna"]), "ann")
    with pytest.raises(UserError, match="has removed “Lima”"):
        take(collection, "a", step("accept", seen["Lima"]), "ann")
    assert news.human("c/a") == [("Anna", "Location")]


def test_accepting_many_is_marked_as_such_and_leaves_a_colleagues_doubt(news, collection, seen):
    take(collection, "a", step("doubt", seen["Anna"]), "bob")
    take(collection, "a", step("accept", *seen.values()), "ann")
    assert news.marks("c/a").unsure == {seen["Anna"].id}
    decisions = collection.project.database.query("SELECT words, bulk FROM decisions WHERE author = 'ann'")
    assert [tuple(row) for row in decisions] == [("Lima", 1)]


def test_a_step_is_refused_when_the_text_has_moved_under_it(news, collection):
    (news.data / "c/a.txt").write_text("And yesterday Anna flew to Lima again.\n")
    with pytest.raises(UserError, match="“flew” is no longer where it was"):
        take(collection, "a", step("add", to=Seen(start=15, end=19, type="Location", words="flew")), "ann")


def test_done_is_refused_while_a_suggestion_was_never_shown(news, collection, seen):
    with pytest.raises(UserError, match="New suggestions have just arrived"):
        take(collection, "a", step("done", seen["Anna"], leftovers="accept"), "ann")
    assert news.pending("c/a") == [ANNA, LIMA]


def test_two_annotators_are_never_sent_to_the_same_document(news, collection):
    news.close_documents()
    claimed = [claim_next(collection, "taught", name) for name in ("ann", "bob", "cat")]
    assert sorted(claimed[:2]) == ["a", "sub/b"]
    assert claimed[2] is None


def test_places_are_whole_undecided_words_however_they_are_composed(news, collection):
    news.write("c/z", "bë-Zoë, Zoe\u0308 and Zoës.\n[Person Zoë] is marked.\nNot Zoë.\n")
    news.write("c/finished", "Zoë\n")
    news.run("done", "c/finished", "--reject")
    rejected = Seen(start=42, end=45, type="Person", words="Zoë")
    take(collection, "z", step("add", to=rejected), "ann")
    take(collection, "z", step("reject", rejected), "ann")
    found = places(collection, "Zoë", "a")
    assert [(each.document, each.before, each.words) for each in found] == [
        ("z", "bë-", "Zoë"),
        ("z", "bë-Zoë, ", "Zoe\u0308"),
    ]
    assert places(collection.project.configure("c", blind_share=1), "Zoë", "a") == []


def test_spreading_a_name_retypes_and_adds_but_leaves_what_was_decided(news, collection, seen):
    other = seen["Anna"].model_copy(update={"id": None, "document": "sub/b", "type": "Location"})
    flew = Seen(start=15, end=19, type="Location", words="flew", document="sub/b")
    take(collection, "a", step("reject", seen["Anna"]), "bob")
    spread = step("spread", other.model_copy(update={"document": "a"}), other, flew)
    assert take(collection, "a", spread, "ann") == {"a", "sub/b"}
    assert (news.human("c/a"), news.human("c/sub/b")) == ([], [("Anna", "Location"), ("flew", "Location")])


def test_an_unchanged_view_is_not_sent_again(collection, seen):
    first = news_of(view(collection, "a", "ann", patience=1), {})
    known = {part: digest for part, (digest, _) in first.items()}
    assert news_of(view(collection, "a", "ann", patience=1), known) == {}
    take(collection, "a", step("accept", seen["Anna"]), "ann")
    assert news_of(view(collection, "a", "ann", patience=1), known).keys() == {"entities", "undoable"}


def test_guidelines_read_the_same_from_windows_and_refuse_what_is_not_text(news, collection):
    assert guidelines(collection) == ""
    path = news.root / "guidelines/c.txt"
    path.parent.mkdir()
    path.write_bytes("\ufeffZamba is Misc.\r\n\r\nNti too.\r\n".encode())
    assert guidelines(collection) == "Zamba is Misc.\n\nNti too."
    for content, cause in ((b"Zamb\xe0", "line 1, is not UTF-8"), (b"a" * (MAX_SIZE + 1), "is larger than")):
        path.write_bytes(content)
        with pytest.raises(UserError, match=f"guidelines/c.txt.*{cause}"):
            guidelines(collection)
