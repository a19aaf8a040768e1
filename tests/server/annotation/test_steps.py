"""The plugin's steps, which may come twice, late, or after a colleague's."""

import secrets
from contextlib import nullcontext

import pytest

from brat_plugin.standoff.documents import Changed, DocumentFiles
from ner.errors import UserError
from ner.suggester import no_progress
from server.annotation import history
from server.annotation.steps import Seen, Step, apply_step, claim_next
from server.annotation.view import changed_parts as news_of
from server.annotation.view import view
from server.documents.locking import lock_document
from server.exporting.selection import select
from server.quality.repair import repair
from server.team.guidelines import MAX_SIZE, guidelines

ANNA, LIMA = ("Anna", "Person"), ("Lima", "Location")
FLEW = Seen(start=15, end=19, type="Location", words="flew")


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
        apply_step(collection, "a", each, "ann")
    files = news.files()
    for each in steps:
        apply_step(collection, "a", each, "ann")
    assert news.files() == files
    assert news.pending("c/a") == [LIMA]


def test_a_step_that_changed_nothing_is_not_taken_when_sent_again(news, collection, seen):
    apply_step(collection, "a", step("accept", seen["Anna"]), "bob")
    for each in [step("accept", seen["Anna"]), step("doubt", seen["Anna"])] * 2:
        apply_step(collection, "a", each, "ann")
    assert news.marks("c/a").unsure == {seen["Anna"].id}


def test_a_done_that_is_sent_again_does_not_finish_what_a_colleague_has_reopened(news, collection, seen):
    apply_step(collection, "a", done := step("done", *seen.values(), leftovers="accept"), "ann")
    apply_step(collection, "a", step("reopen"), "bob")
    apply_step(collection, "a", done, "ann")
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
    apply_step(collection, "a", step("accept", *withdrawn.values()), "ann")
    assert news.human("c/a") == [ANNA, LIMA]


def test_a_late_rejection_holds_although_a_model_has_withdrawn_the_suggestion(news, collection, withdrawn):
    apply_step(collection, "a", reject := step("reject", withdrawn["Lima"]), "ann")
    collection.project.configure("c", blind_share=0)
    news.run("suggest")
    assert news.pending("c/a") == [ANNA]
    apply_step(collection, "a", step("undo", undoes=reject.id), "ann")
    assert news.pending("c/a") == [ANNA, LIMA]


def test_a_late_done_accepts_what_the_page_showed_although_a_model_has_withdrawn_it(news, collection, withdrawn):
    apply_step(collection, "a", step("done", *withdrawn.values(), leftovers="accept"), "ann")
    assert (news.human("c/a"), news.marks("c/a").done) == ([ANNA, LIMA], True)


def test_a_stale_page_does_not_overrule_a_colleague(news, collection, seen):
    apply_step(collection, "a", retyped(seen["Anna"], "Location"), "bob")
    apply_step(collection, "a", step("reject", seen["Lima"]), "bob")
    with pytest.raises(UserError, match=r"has corrected “Anna” meanwhile\. That was bob"):
        apply_step(collection, "a", step("accept", *seen.values()), "ann")
    apply_step(collection, "a", step("accept", *seen.values(), keep="theirs"), "ann")
    with pytest.raises(UserError, match="has corrected “Anna”"):
        apply_step(collection, "a", step("reject", seen["Anna"]), "ann")
    with pytest.raises(UserError, match="has removed “Lima”"):
        apply_step(collection, "a", step("accept", seen["Lima"]), "ann")
    assert news.human("c/a") == [("Anna", "Location")]


@pytest.mark.parametrize("first", ["accept", "reject", "doubt", "Location"])
@pytest.mark.parametrize("second", ["accept", "reject", "Location"])
def test_the_second_decision_on_a_span_is_refused_unless_it_is_the_same(news, collection, seen, first, second):
    anna = seen["Anna"].model_copy(update={"status": "pending"})
    one, other = (retyped(anna, kind) if kind.istitle() else step(kind, anna) for kind in (first, second))
    apply_step(collection, "a", one, "bob")
    files = news.files()
    with nullcontext() if first == second else pytest.raises(UserError, match="Somebody else has"):
        apply_step(collection, "a", other, "ann")
    assert news.files() == files


def test_accepting_many_is_marked_as_such_and_leaves_a_colleagues_unsure_flag(news, collection, seen):
    apply_step(collection, "a", step("doubt", seen["Anna"]), "bob")
    apply_step(collection, "a", step("accept", *seen.values()), "ann")
    assert news.marks("c/a").unsure == {seen["Anna"].id}
    decisions = collection.project.ledger.documents._database.query(
        "SELECT words, bulk FROM decisions WHERE author = 'ann'"
    )
    assert [tuple(row) for row in decisions] == [("Lima", 1)]


def test_a_step_is_refused_when_the_text_has_moved_under_it(news, collection):
    (news.data / "c/a.txt").write_text("And yesterday Anna flew to Lima again.\n")
    with pytest.raises(UserError, match="“flew” is no longer where it was"):
        apply_step(collection, "a", step("add", to=Seen(start=15, end=19, type="Location", words="flew")), "ann")


def prepend(news, words):
    path = news.data / "c/a.txt"
    path.write_text(words + path.read_text())


def test_an_unsure_suggestion_keeps_its_sentence_out_of_exports_when_the_text_moves(news, collection, seen):
    def exported():
        sentences = select(collection, silver=False, progress=no_progress).targets()
        return [each.text for each in sentences if each.document == "a"]

    apply_step(collection, "a", step("doubt", seen["Lima"]), "ann")
    apply_step(collection, "a", step("done", seen["Anna"], leftovers="reject"), "ann")
    prepend(news, "It rained all day and nobody came.\n")
    assert exported() == []
    repair(collection)
    apply_step(collection, "a", step("done"), "ann")
    assert exported() == ["It rained all day and nobody came."]


def test_steps_that_are_undone_after_a_repair_leave_suggestions(news, collection, seen):
    steps = step("doubt", seen["Lima"]), step("accept", seen["Anna"])
    for each in steps:
        apply_step(collection, "a", each, "ann")
    prepend(news, "Oh.\n")
    repair(collection)
    for each in steps:
        apply_step(collection, "a", step("undo", undoes=each.id), "ann")
    assert news.pending("c/a") == [ANNA, LIMA]


def test_restoring_to_an_undo_frees_a_rejection_that_another_restore_brought_back(news, collection, seen):
    apply_step(collection, "a", reject := step("reject", seen["Lima"]), "ann")
    apply_step(collection, "a", step("undo", undoes=reject.id), "ann")
    with lock_document(collection, "a") as locked:
        undone, rejected = (each.id for each in history.changes(locked)[:2])
    for snapshot, is_rejected in ((rejected, True), (undone, False)):
        history.restore_step(collection, "a", snapshot, "lead")
        with lock_document(collection, "a") as locked:
            assert bool(locked.state.rejected) == is_rejected


def test_restoring_a_state_from_before_a_repair_accepts_nothing(news, collection, seen):
    apply_step(collection, "a", step("add", to=FLEW), "ann")
    earlier = collection.project.ledger.documents._database.value("SELECT max(id) FROM snapshots")
    apply_step(collection, "a", step("accept", seen["Anna"]), "ann")
    text = (news.data / "c/a.txt").read_text()
    prepend(news, "Oh.\n")
    repair(collection)
    (news.data / "c/a.txt").write_text(text)
    news.run("history", "c/a", "--restore", earlier)
    news.run("done", "c/a", "--reject")
    assert news.human("c/a") == [("flew", "Location")]


def test_suggestions_that_the_text_has_left_are_not_dropped_by_accepting_them(news):
    prepend(news, "Oh.\n")
    assert "Run `brat-assist suggest`" in news.run("done", "c/a", "--accept", fails=True).stderr
    news.run("suggest")
    news.run("done", "c/a", "--accept")
    assert {ANNA, LIMA} <= set(news.human("c/a"))


def test_unsure_words_are_not_settled_when_another_writer_interrupts(news, collection, monkeypatch):
    replace, turns = DocumentFiles.replace_annotations, iter([False, True, False])

    def interrupted(*arguments, **options):
        if next(turns):
            raise Changed
        replace(*arguments, **options)

    monkeypatch.setattr(DocumentFiles, "replace_annotations", interrupted)
    apply_step(collection, "a", step("doubt", FLEW), "ann")
    assert news.marks("c/a").unsure == {news.id_of("c/a", "flew")}


def test_words_that_two_people_mark_get_one_span_and_a_disagreement_is_refused(news, collection):
    apply_step(collection, "a", step("add", to=FLEW), "bob")
    apply_step(collection, "a", step("add", to=FLEW), "dan")
    for other in ({"type": "Person"}, {"end": 22, "words": "flew to"}):
        with pytest.raises(UserError, match="has marked “flew”"):
            apply_step(collection, "a", step("add", to=FLEW.model_copy(update=other)), "ann")
    apply_step(collection, "a", step("doubt", FLEW), "cat")
    assert news.human("c/a") == [("flew", "Location")]
    assert news.marks("c/a").unsure == {news.id_of("c/a", "flew")}


def test_an_undo_does_not_put_a_span_back_on_words_that_a_colleague_has_marked_since(news, collection):
    apply_step(collection, "a", step("add", to=FLEW), "ann")
    apply_step(collection, "a", reject := step("reject", FLEW), "ann")
    apply_step(collection, "a", step("add", to=FLEW.model_copy(update={"type": "Person"})), "bob")
    with pytest.raises(UserError, match="has been changed since"):
        apply_step(collection, "a", step("undo", undoes=reject.id), "ann")
    assert news.human("c/a") == [("flew", "Person")]


def test_spreading_a_name_replaces_a_suggestion_that_came_to_overlap_it(news, collection):
    place = Seen(start=10, end=19, type="Person", words="Anna flew", document="sub/b")
    apply_step(collection, "a", step("spread", place), "ann")
    assert (news.human("c/sub/b"), news.pending("c/sub/b")) == ([("Anna flew", "Person")], [("Oslo", "Location")])


def test_done_is_refused_while_a_suggestion_was_never_shown(news, collection, seen):
    with pytest.raises(UserError, match="New suggestions have just arrived"):
        apply_step(collection, "a", step("done", seen["Anna"], leftovers="accept"), "ann")
    assert news.pending("c/a") == [ANNA, LIMA]


def test_two_annotators_are_never_sent_to_the_same_document(news, collection):
    news.close_documents()
    claimed = [claim_next(collection, "taught", name) for name in ("ann", "bob", "cat")]
    assert sorted(claimed[:2]) == ["a", "sub/b"]
    assert claimed[2] is None


def test_spreading_a_name_retypes_and_adds_but_leaves_what_was_decided(news, collection, seen):
    other = seen["Anna"].model_copy(update={"id": None, "document": "sub/b", "type": "Location"})
    flew = Seen(start=15, end=19, type="Location", words="flew", document="sub/b")
    apply_step(collection, "a", step("reject", seen["Anna"]), "bob")
    spread = step("spread", other.model_copy(update={"document": "a"}), other, flew, keep="theirs")
    assert apply_step(collection, "a", spread, "ann") == {"a", "sub/b"}
    assert (news.human("c/a"), news.human("c/sub/b")) == ([], [("Anna", "Location"), ("flew", "Location")])


def test_an_unchanged_view_is_not_sent_again(collection, seen):
    first = news_of(view(collection, "a", "ann", patience=1), {})
    known = {part: digest for part, (digest, _) in first.items()}
    assert news_of(view(collection, "a", "ann", patience=1), known) == {}
    apply_step(collection, "a", step("accept", seen["Anna"]), "ann")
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
