import csv
import io
from datetime import date, datetime, timedelta

import pytest

from ner.messages import Message
from ner.spans import Span
from server.annotation import actions, history
from server.annotation.stepping import take_step
from server.sets.adjudication import merge_if_ready
from server.sets.copies import own_set, sets_lock
from server.team.work import Period, finishers, pace, work_by_person

DAY = date(2026, 3, 10)


@pytest.fixture
def clock(monkeypatch):
    """Sets the time that changes are recorded with."""

    def clock(minutes, day=DAY):
        moment = (datetime.combine(day, datetime.min.time()) + timedelta(minutes=minutes)).timestamp()
        monkeypatch.setattr("server.documents.records.time", type("Clock", (), {"time": lambda: moment}))

    return clock


@pytest.fixture
def served(workspace, site):
    for name in "abcd":
        workspace.write(f"c/{name}", f"Anna met Boris , in {name}-town.\nIt rained.\n")
    workspace.run("add", "c", "--task", "text")
    workspace.run("status")
    return site()


def do(served, author, name, what):
    with take_step(served.project.collection("c"), author, Message("a step")) as step:
        if what == "reopen":
            history.reopen(step, name)
        elif what == "done":
            step.change(name, lambda locked: actions.finish(locked, step.action))
        else:
            step.change(name, lambda locked: actions.add(locked, Span(*what, "Person"), step.action))
    return step.action.id


def figures(served, *days):
    found = work_by_person([served.project.collection("c")], Period(*days))
    return {name: (x.documents, x.sentences, x.words, x.decisions, x.active_minutes) for name, x in found.items()}


def test_a_period_holds_its_own_work_and_breaks_are_not_active_time(served, clock):
    for minutes, name, what in ((600, "a", (0, 4)), (602, "a", (9, 14)), (605, "a", "done"), (700, "b", (0, 4))):
        clock(minutes)
        do(served, "ann", name, what)
    clock(24 * 60 - 1)
    do(served, "ann", "b", (9, 14))
    clock(24 * 60 + 1)
    do(served, "ann", "b", "done")
    later = DAY + timedelta(days=1)
    assert figures(served, DAY, DAY) == {"ann": (1, 2, 7, 4, 5)}
    assert figures(served, later) == {"ann": (1, 2, 7, 0, 2)}
    assert figures(served) == {"ann": (2, 4, 14, 4, 7)}
    assert figures(served, None, DAY - timedelta(days=1)) == {}


def test_a_document_is_paid_once_and_a_leads_touch_does_not_take_it(served, clock):
    clock(0)
    for what in ((0, 4), (9, 14), "done"):
        do(served, "ann", "a", what)
    later = DAY + timedelta(days=40)
    clock(0, later)
    for author, what in (("ann", "reopen"), ("ann", "done"), ("lead", "reopen"), ("lead", (20, 26)), ("lead", "done")):
        do(served, author, "a", what)
    assert figures(served, DAY, DAY)["ann"][0] == 1
    assert figures(served, later) == {"lead": (0, 0, 0, 1, 0)}
    assert [each.author for each in finishers(served.project.collection("c"))["a"]] == ["lead"]


def test_what_was_undone_does_not_count(served, clock):
    clock(0)
    for what in ((0, 4), "done"):
        history.undo_action(served.project.collection("c"), do(served, "ann", "a", what), "ann")
    assert figures(served) == {}


def test_the_likely_end_follows_from_the_last_two_weeks(served, clock):
    collection, today = served.project.collection("c"), date.today()
    assert pace(collection).likely_end is None
    for name, days in (("a", 30), ("b", 3)):
        clock(0, today - timedelta(days=days))
        do(served, "ann", name, "done")
    assert pace(collection).likely_end == today + timedelta(days=28)


def test_the_page_and_the_table_show_an_annotator_only_their_own_figures(served):
    do(served, "annotator", "a", "done")
    do(served, "=other", "b", "done")
    lead, annotator = served.visitor().open("/work"), served.visitor("annotator").open("/").follow("Your work")
    assert [row[:4] for row in lead.rows[:2]] == [["=other", "1", "2", "7"], ["annotator", "1", "2", "7"]]
    assert lead.rows[2][:3] == ["c", "2.0", "2"]
    assert annotator.rows[0][:2] == ["annotator", "1"] and "other" not in annotator.text
    today = str(date.today())
    table = lead.press("Download as CSV", {"from": today, "to": "2020-01-01"}).answer.data.decode("utf-8-sig")
    rows = list(csv.DictReader(io.StringIO(table)))
    assert [(row["person"], row["from"], row["to"], row["words"]) for row in rows] == [
        *(("'=other", "2020-01-01", today, "7"), ("annotator", "2020-01-01", today, "7"))
    ]
    assert "other" not in annotator.open("/work.csv").answer.text
    assert lead.open("/documents/c").rows[0][1].startswith("Done annotator · ")


@pytest.mark.parametrize("day", ["soon", "0001-01-01", "9999-12-31"])
def test_a_bad_date_is_refused(served, day):
    assert served.visitor().open(f"/work?to={day}").answer.status_code == 400


def test_each_annotator_of_a_shared_document_is_credited_with_it(served):
    collection = served.project.collection("c")
    for person in ("ann", "bob"):
        with sets_lock(collection):
            copy = own_set(collection, "a", person)
        do(served, person, copy.copy_name, "done")
    merge_if_ready(collection, copy.document)
    assert {name: each[:3] for name, each in figures(served).items()} == {"ann": (1, 2, 7), "bob": (1, 2, 7)}
    assert [each.author for each in finishers(collection)["a"]] == ["ann", "bob"]
    assert pace(collection) == (1, 3)
