"""A kill between two documents of a step, of an undo or of a redo leaves none of them half applied."""

import secrets
from contextlib import contextmanager
from itertools import count
from unittest.mock import patch

import pytest

from server.annotation import history
from server.annotation.recovery import recover
from server.annotation.stepping import take_step
from server.annotation.steps import Seen, Step, apply_step
from server.documents import transitions
from tests.server.annotation.test_stepping import SOMETHING

NAMES = ("a", "b", "d")


class Killed(BaseException):
    pass


@contextmanager
def killed_in_write(number):
    """Die when that many files are replaced, before the ledger has recorded the last of them."""
    record, calls = transitions.record_transition, count(1)

    def record_or_die(*arguments):
        if next(calls) == number:
            raise Killed
        return record(*arguments)

    with patch.object(transitions, "record_transition", record_or_die), pytest.raises(Killed):
        yield


@pytest.fixture
def collection(workspace):
    for name in NAMES:
        workspace.write(f"c/{name}", f"Anna sang in {name}.\n")
    workspace.run("add", "c", "--task", "text")
    workspace.run("status")
    with workspace.project() as project:
        yield project.collection("c")


@pytest.fixture
def spread():
    places = [Seen(start=0, end=4, type="Person", words="Anna", document=name) for name in NAMES]
    return Step(id=secrets.token_hex(8), kind="spread", spans=places)


def marked(workspace):
    return [len(workspace.human(f"c/{name}")) for name in NAMES]


@pytest.mark.parametrize("number", [1, 2, 3])
def test_the_next_command_takes_a_cut_off_step_back_and_it_can_be_sent_again(workspace, collection, spread, number):
    with killed_in_write(number):
        apply_step(collection, "a", spread, "ann")
    assert sum(marked(workspace)) == number
    assert "was cut off, and is taken back: marking “Anna” in 3 places" in workspace.run("status").stderr
    assert (marked(workspace), collection.ledger.decisions.standing("c")) == ([0, 0, 0], [])
    assert collection.ledger.steps.undoable("c", "ann", 9) == []
    apply_step(collection, "a", spread, "ann")
    assert marked(workspace) == [1, 1, 1]


@pytest.mark.parametrize("number", [1, 2, 3])
def test_a_cut_off_undo_and_redo_are_completed(workspace, collection, spread, number):
    apply_step(collection, "a", spread, "ann")
    steps = collection.ledger.steps
    for move, expected, stack in ((history.undo_action, 0, steps.redoable), (history.redo_action, 1, steps.undoable)):
        with killed_in_write(number):
            move(collection, spread.id, "ann")
        recover(collection.project)
        assert (marked(workspace), [each.id for each in stack("c", "ann", 9)]) == ([expected] * 3, [spread.id])
    assert not list((collection.project.state / "steps").iterdir())


def test_a_step_that_is_still_under_way_is_left_alone(workspace, collection):
    with take_step(collection, "ann", SOMETHING, cause="done") as taken:
        taken.change("a", lambda locked: locked.write(locked.state.annotations, taken.action, done=True))
        recover(collection.project)
    assert workspace.marks("c/a").done
