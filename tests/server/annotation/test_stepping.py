"""A step is applied whole or not at all, and has an inverse."""

import secrets
from functools import partial

import pytest

from brat_plugin.standoff.documents import DocumentFiles
from ner.errors import UserError
from ner.messages import Message
from ner.spans import Span
from server.annotation import actions, history
from server.annotation.stepping import take_step
from server.annotation.steps import Seen, Step, apply_step
from server.annotation.view import view
from server.documents.locking import lock_document
from server.quality.repair import repair
from tests.server.annotation.test_view import SOURCE, TARGET, numbered, project

PENDING = [("Anna", "Person"), ("Lima", "Location")]
SOMETHING = Message("an earlier step")


@pytest.fixture
def collection(news):
    with news.project() as opened:
        yield opened.collection("c")


def step(kind, **more):
    return Step(id=secrets.token_hex(8), kind=kind, **more)


def finish(collection, name, leftovers):
    with take_step(collection, "ann", SOMETHING, cause="done") as taken:
        taken.change(name, partial(actions.finish, action=taken.action, leftovers=leftovers))


def reopen(collection, name):
    with take_step(collection, "lead", SOMETHING, cause="reopen") as taken:
        assert history.reopen(taken, name)
    return taken.action.id


def test_a_step_that_is_refused_in_one_document_changes_none(news, collection):
    places = [Seen(start=15, end=19, type="Location", words="flew", document=name) for name in ("a", "sub/b")]
    (news.data / "c/sub/b.txt").write_text("Today Anna flew to Oslo again.\n")
    with pytest.raises(UserError, match="no longer where it was"):
        apply_step(collection, "a", step("spread", spans=places), "ann")
    assert (news.human("c/a"), collection.ledger.steps.undoable("c", "ann", 9)) == ([], [])
    assert not [each for each in collection.ledger.decisions.standing("c") if each.author == "ann"]


def test_nobody_undoes_a_colleagues_step_with_the_key(news, collection):
    apply_step(collection, "a", add := step("add", to=Seen(start=15, end=19, type="Person", words="flew")), "ann")
    with pytest.raises(UserError, match="somebody else's"):
        apply_step(collection, "a", step("undo", undoes=add.id), "bob")
    assert news.human("c/a") == [("flew", "Person")]


@pytest.mark.parametrize("leftovers", ["accept", "reject"])
def test_reopening_makes_the_bulk_verdicts_pending_and_can_itself_be_undone_and_redone(news, collection, leftovers):
    def state():
        with lock_document(collection, "a") as locked:
            verdicts = [each.kind for each in collection.ledger.decisions.standing("c") if each.bulk]
            return locked.record.exclusion, news.human("c/a"), news.pending("c/a"), len(locked.state.rejected), verdicts

    untouched = state()
    finish(collection, "a", leftovers)
    finished, reopening = state(), reopen(collection, "a")
    assert finished[0] is None and untouched == state() == ("not_done", [], PENDING, 0, [])
    history.undo_action(collection, reopening, "lead")
    assert state() == finished
    history.redo_action(collection, reopening, "lead")
    assert state() == untouched


@pytest.mark.parametrize("paired", [True, False])
def test_a_name_accepted_with_its_source_is_one_decision_and_reopening_frees_both(workspace, paired):
    source = "Then Paul spoke."
    pair = {"acts.en": numbered([source], "1"), "acts.ewo": numbered(TARGET[:1], "1")}
    documents = pair if paired else {"acts": f"1\n{source}\n\n{TARGET[0]}\n"}
    project(workspace, documents | {"taught.en": numbered(SOURCE, "123")})
    with workspace.project() as opened:
        finish(collection := opened.collection("bible"), max(documents), "accept")
        assert ("Paul", "Person") in workspace.human(f"bible/{min(documents)}")
        assert [each.words for each in collection.ledger.decisions.standing("bible")] == ["Paulus"]
        reopen(collection, max(documents))
    workspace.run("suggest")
    assert [workspace.human(f"bible/{name}") for name in documents] == [[]] * len(documents)


def test_a_dismissed_hint_stays_dismissed_when_the_text_moves(workspace):
    project(workspace, {"acts": "1\nHe praised [Person Bartholomew].\n\nangalugu nyè.\n"})
    with workspace.project() as opened:
        collection = opened.collection("bible")
        [hint] = view(collection, "acts", "ann", patience=1)["hints"]
        apply_step(collection, "acts", step("accept", hints=[(hint["start"], hint["end"])]), "ann")
        (path := workspace.data / "bible/acts.txt").write_text(path.read_text().replace("He", "Then he"))
        repair(collection)
        workspace.run("suggest")
        assert "Person" in collection.ledger.documents.find("bible", "acts").unmatched
        assert view(collection, "acts", "ann", patience=1)["hints"] == []


def shift(locked, action):
    annotations = locked.state.annotations.without(locked.state.annotations.entities)
    text = "Oh. " + locked.state.text
    locked.write(annotations.with_span(Span(14, 18, "Person"), text), action, text=text)


def test_a_text_goes_back_with_its_spans(news, collection):
    text = (path := news.data / "c/a.txt").read_text()
    with take_step(collection, "lead", SOMETHING, cause="repair") as taken:
        taken.change("a", partial(shift, action=taken.action))
    history.undo_action(collection, taken.action.id, "lead")
    assert (path.read_text(), news.human("c/a"), news.pending("c/a")) == (text, [], PENDING)
    history.redo_action(collection, taken.action.id, "lead")
    assert (path.read_text(), news.human("c/a")) == ("Oh. " + text, PENDING[:1])


def test_a_crash_between_the_text_and_its_spans_is_completed(news, collection, monkeypatch):
    def crash(*_, **__):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(DocumentFiles, "replace_annotations", crash)
        with take_step(collection, "lead", SOMETHING, cause="repair") as taken:
            taken.change("a", partial(shift, action=taken.action))
    with lock_document(collection, "a") as locked:
        assert (locked.state.spans, history.changes(locked)[0].author) == ([Span(14, 18, "Person")], "lead")


def test_a_restore_is_a_step_that_can_be_undone_and_redone(news, collection):
    apply_step(collection, "a", step("add", to=Seen(start=15, end=19, type="Person", words="flew")), "ann")
    with lock_document(collection, "a") as locked:
        first = history.changes(locked)[-1].id
    restore = history.restore_step(collection, "a", first, "lead").id
    for move, expected in [(history.undo_action, [("flew", "Person")]), (history.redo_action, [])] * 2:
        move(collection, restore, "lead")
        assert news.human("c/a") == expected
        assert sum(each.author == "ann" for each in collection.ledger.decisions.standing("c")) == len(expected)


def test_a_name_on_the_words_of_an_unseen_suggestion_is_one_correction(news, collection):
    apply_step(collection, "a", add := step("add", to=Seen(start=10, end=14, type="Location", words="Anna")), "ann")
    assert [each.kind for each in collection.ledger.decisions.standing("c") if each.author == "ann"] == ["corrected"]
    apply_step(collection, "a", step("undo", undoes=add.id), "ann")
    assert (news.human("c/a"), news.pending("c/a")) == ([], PENDING)
