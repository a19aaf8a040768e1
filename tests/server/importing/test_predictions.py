"""Another system's predictions, which come in as suggestions."""

import json

import pytest

from server.documents.locking import lock_document
from tests.server.importing.test_versions import record, take_back

FIRST, SECOND = "We met zorblat at the quay.", "Then Anna sailed to quux."
PREDICTED = record(FIRST, ("zorblat", "PER")) + record(SECOND, ("Anna", "PER"), ("quux", "LOC"))
ALL = [("zorblat", "Person"), ("Anna", "Person"), ("quux", "Location")]


@pytest.fixture
def desk(desk):
    desk.workspace.write("c/a", f"{FIRST}\n{SECOND}\n")
    desk.predict = lambda content=PREDICTED, *more, **how: desk.bring(
        desk.file("p.jsonl", content), "--predictions-of", "spaCy", *more, **how
    )
    return desk


def reasons(desk):
    with desk.workspace.project() as project, lock_document(project.collection("c"), "a") as locked:
        return {
            line.tail: str(locked.state.suggestions[key].reason)
            for key, line in locked.state.annotations.pending.items()
        }


def suggest(desk):
    desk.workspace.close_documents()
    desk.workspace.run("suggest", "c")


def test_predictions_stand_beside_ours_outlast_a_pass_and_are_taken_back(desk):
    desk.finish(old="Then [Person Anna] sailed home.\nAnd [Person Anna] slept.\n")
    suggest(desk)
    ours = reasons(desk)
    assert list(ours) == ["Anna"]
    assert "3 predictions" in desk.predict()
    for _ in range(2):
        assert (desk.workspace.pending("c/a"), desk.workspace.human("c/a")) == (ALL, [])
        assert reasons(desk)["quux"] == "Suggested by spaCy"
        assert reasons(desk)["Anna"] == f"{ours['Anna']} (also suggested by spaCy)"
        suggest(desk)
    desk.workspace.accept("c/a", "zorblat")
    take_back(desk)
    assert (reasons(desk), desk.workspace.human("c/a")) == (ours, [("zorblat", "Person")])
    suggest(desk)
    assert "quux" not in reasons(desk)


def test_rejected_prediction_never_returns_and_the_rest_follow_an_edit(desk):
    desk.predict()
    desk.workspace.delete("c/a", "quux")
    assert "Imported 0 predictions" in desk.predict()
    desk.bring(desk.file("a.txt", f"It rained.\n{FIRST}\n{SECOND}\n"))
    suggest(desk)
    assert desk.workspace.pending("c/a") == ALL[:2]


def test_done_documents_unknown_texts_and_unknown_types_are_counted_and_get_nothing(desk):
    desk.finish(old="Bob slept.\n")
    before = desk.tree()
    said = desk.predict(record("Bob slept.", ("Bob", "PER")) + record("Elsewhere.") + record(FIRST, ("quay", "FAC")))
    for part in ("that are done: 1.", "in no document: 1.", "type FAC, which the collection lacks: 1."):
        assert part in said
    assert "cannot be done" in desk.predict(PREDICTED, "--done", fails=True)
    assert "No text of these files" in desk.predict(record("We met zorblat", ("zorblat", "PER")), fails=True)
    desk.predict(PREDICTED, "--dry-run")
    assert desk.tree() == before


def test_record_may_be_a_whole_article_with_other_spacing(desk):
    desk.predict(record(f" {FIRST}  {SECOND}", ("zorblat", "PER"), ("Anna", "PER"), ("quux", "LOC")))
    assert desk.workspace.pending("c/a") == ALL


def test_confidence_of_the_other_system_is_kept(desk):
    desk.predict(json.dumps({"text": FIRST, "spans": [{"start": 7, "end": 14, "label": "PER", "score": 0.4}]}))
    with desk.workspace.project() as project, lock_document(project.collection("c"), "a") as locked:
        assert [each.confidence for each in locked.state.suggestions.values()] == [0.4]


def test_predictions_follow_a_type_that_is_renamed(desk):
    desk.predict()
    conf = desk.data / "annotation.conf"
    conf.write_text(conf.read_text().replace("Location", "Gazar"))
    with desk.workspace.project() as project:
        project.configure("c", aliases={"Location": "Gazar"})
    suggest(desk)
    assert desk.workspace.pending("c/a") == [*ALL[:2], ("quux", "Gazar")]
