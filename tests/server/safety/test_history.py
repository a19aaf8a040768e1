import json
import re

from ner.spans import Span
from server.annotation import actions, history
from server.annotation.steps import Seen, Step, apply_step
from server.documents.locking import lock_document
from server.documents.records import Action


def changes(workspace, path="c/a"):
    return json.loads(workspace.run("history", path, "--json").stdout)


def edit(client, **params):
    return client.post("/ajax.cgi", data={"collection": "/c/", "document": "a", "type": "Location"} | params).json


def test_history_lists_who_changed_what_and_restores_each_state(news, front):
    front, states = front(), []
    for name, params in (
        ("annotator", {"action": "createSpan", "offsets": "[[0,9]]"}),
        ("lead", {"action": "deleteSpan", "id": news.id_of("c/a", "Lima")}),
    ):
        edit(front.client(name), **params)
        states.append((changes(news)[0]["id"], news.marks("c/a").unstamped().lines))
    listed = news.run("history", "c/a").stdout
    assert listed.index("lead  edited") < listed.index("Lima") < listed.index("annotator  edited")
    assert "+ T1  Location 0 9  Yesterday" in listed
    for number, lines in states:
        news.run("history", "c/a", "--restore", number)
        assert news.marks("c/a").unstamped().lines == lines
    news.run("suggest")
    assert "Lima" not in dict(news.pending("c/a"))
    assert "has no snapshot 999" in news.run("history", "c/a", "--restore", 999, fails=True).stderr


def test_undoing_one_change_keeps_the_later_ones(news):
    news.delete("c/a", "Lima")
    number = changes(news)[0]["id"]
    news.accept("c/a", "Anna")
    news.run("history", "c/a", "--undo", number)
    assert (news.human("c/a"), news.pending("c/a")) == ([("Anna", "Person")], [("Lima", "Location")])


def test_stale_page_cannot_hit_another_span_through_a_reused_id(news, front):
    client = front().client("annotator")
    edit(client, action="createSpan", offsets="[[0,9]]")
    edit(client, action="deleteSpan", id="T1")
    edit(client, action="createSpan", offsets="[[15,19]]")
    assert "no longer in the document" in edit(client, action="deleteSpan", id="T1")["messages"][0][0]
    assert news.human("c/a") == [("flew", "Location")]


def test_history_prints_nothing_that_a_terminal_obeys(news):
    news.append("c/a", "#1\tAnnotatorNotes T100001\t\x1b[2J")
    assert "\x1b" not in (listed := news.run("history", "c/a").stdout) and "[2J" in listed


def test_the_finished_state_can_be_restored_after_112_spans_were_removed_one_by_one(news):
    news.write("c/long", "Anna " * 112)
    with news.project() as project, lock_document(project.collection("c"), "long") as locked:
        for start in range(0, 560, 5):
            actions.add(locked, Span(start, start + 4, "Person"), Action("review", "ann"))
        finished = history.changes(locked)[0].id
        for key in list(locked.state.annotations.human):
            actions.reject(locked, {key}, Action("review", "bob"))
        assert [len(locked.snapshot(each.id).human) for each in history.changes(locked)] == [
            *range(112),
            *range(112, -1, -1),
        ]
    news.run("history", "c/long", "--restore", finished)
    assert len(news.human("c/long")) == 112


def spread(collection, *names):
    spans = [Seen(start=15, end=19, type="Location", words="flew", document=name) for name in names]
    apply_step(collection, "a", step := Step(id="0" * 16, kind="spread", spans=spans), "ann")
    return step


def test_a_step_whose_snapshot_an_earlier_release_thinned_out_is_undone_and_not_taken_twice(news):
    news.append("c/a", "T9\tLocation 0 9\tYesterday")
    with news.project() as project:
        step = spread(collection := project.collection("c"), "a", "sub/b")
        project.ledger.documents._database.query("UPDATE snapshots SET content = NULL WHERE action = ?", step.id)
        assert step.id not in [change["action"] for change in changes(news)]
        history.undo_action(collection, step.id, "ann")
        apply_step(collection, "a", step, "ann")
    assert (news.human("c/a"), news.human("c/sub/b")) == ([("Yesterday", "Location")], [])


def test_an_undo_says_that_a_document_has_moved_to_another_collection(news):
    news.run("add", "d", "--task", "text")
    with news.project() as project:
        step = spread(collection := project.collection("c"), "a", "sub/b")
        for suffix in (".txt", ".ann"):
            (news.data / f"c/a{suffix}").rename(news.data / f"d/a{suffix}")
        news.run("status")
        assert "a is in another collection" in str(history.undo_action(collection, step.id, "ann").message)
    assert (news.human("d/a"), news.human("c/sub/b")) == ([("flew", "Location")], [])


def test_an_undo_names_the_documents_that_it_had_to_leave(news):
    news.write("c/z", "Yesterday Anna flew to Lima again.\n")
    news.write("c/zz", "Yesterday Anna flew to Oslo again!\n")
    with news.project() as project:
        step = spread(collection := project.collection("c"), "a", "sub/b", "z", "zz")
        for path in ("c/a", "c/z", "c/zz"):
            news.ann(path).write_text(news.ann(path).read_text().replace("Location 15", "Person 15"))
        message = str(history.undo_action(collection, step.id, "ann").message)
    assert re.match(r"1 span went back.*c/a has been changed since.* not undone in z, zz either", message)
    assert news.human("c/sub/b") == []
