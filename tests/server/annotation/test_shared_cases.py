"""The rules that the browser repeats. tests/plugin/ runs the same cases against the plugin's scripts."""

import json
import secrets
from pathlib import Path

import pytest
import regex

from server.annotation.keys import find_shown
from server.annotation.steps import Seen, Step, apply_step
from server.documents.locking import lock_document
from server.tasks import task_class

EDITS, WORDS = (
    json.loads((Path(__file__).parents[2] / f"cases/{name}.json").read_bytes()) for name in ("edits", "words")
)
TEXT = EDITS["text"]
MARKERS = {"pending": "Suggested", "unsure": "Unsure"}


def name_of(case):
    return case["name"]


def seen(span):
    return Seen(**span, words=TEXT[span["start"] : span["end"]])


@pytest.fixture
def collection(workspace, case):
    """A collection whose document `a` has the case's entities."""
    workspace.run("add", "c", "--task", "text")
    workspace.write("c/a", TEXT)
    for number, entity in enumerate(map(seen, case["entities"]), 1):
        workspace.append("c/a", f"{entity.id}\t{entity.type} {entity.start} {entity.end}\t{entity.words}")
        if entity.status in MARKERS:
            workspace.append("c/a", f"A{number}\t{MARKERS[entity.status]} {entity.id}")
    with workspace.project() as project:
        yield project.collection("c")


@pytest.mark.parametrize("case", EDITS["displacing"], ids=name_of)
def test_an_edit_displaces(workspace, collection, case):
    shown = list(map(seen, case["entities"]))
    step = Step(
        id=secrets.token_hex(8),
        kind="correct" if case["changes"] else "add",
        spans=[entity for entity in shown if entity.id == case["changes"]],
        to=seen(case["to"] | {"type": "Person"}),
        overlapped=shown,
        nested=case["nested"],
    )
    apply_step(collection, "a", step, "ann")
    entities = workspace.marks("c/a").entities
    assert [entity.id for entity in shown if entity.id not in entities] == case["displaced"]
    assert step.to.span in [line.span for line in entities.values()]


@pytest.mark.parametrize("case", EDITS["finding"], ids=name_of)
def test_a_shown_entity_is_found(collection, case):
    with lock_document(collection, "a") as locked:
        assert find_shown(locked.state, seen(case["seen"])) == case["found"]


@pytest.mark.parametrize("case", WORDS, ids=name_of)
def test_the_browsers_words_are_the_tokens_without_punctuation(case):
    text = case["text"]
    for task in case["tasks"]:
        tokens = (text[start:end] for start, end in task_class(task)().tokens(text))
        assert [token for token in tokens if regex.match(r"\w", token)] == case["words"], task
