"""What 0.1.0 recorded is on its author's undo stack, and what waits in one of its outboxes is still understood."""

from server.annotation.steps import Step, apply_step
from server.annotation.view import view


def test_an_old_outbox_is_applied_once_and_its_undo_can_be_redone(stored):
    with stored.project() as project:
        notes = project.collection("notes")
        _, rejection, acceptance = (each["step"] for each in view(notes, "a", "annotator", patience=1)["undoable"])
        files = stored.files()
        anna = {"id": None, "start": 10, "end": 14, "type": "Person", "status": "pending", "words": "Anna"}
        apply_step(notes, "a", Step.model_validate({"id": acceptance, "kind": "reject", "spans": [anna]}), "annotator")
        assert stored.files() == files
        apply_step(notes, "a", Step.model_validate({"id": "1" * 16, "kind": "undo", "undoes": rejection}), "annotator")
        assert "Lima" in dict(stored.pending("notes/a"))
        apply_step(notes, "a", Step(id="2" * 16, kind="redo", undoes=rejection), "annotator")
        assert "Lima" not in dict(stored.pending("notes/a"))
