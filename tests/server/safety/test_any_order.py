"""Annotators, models, a stock Brat's races and crashes, in any order, on real files and a real ledger."""

import json
import re
import tempfile
from contextlib import contextmanager, suppress
from pathlib import Path
from unittest.mock import patch

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from brat_plugin import standoff
from brat_plugin.standoff.documents import DocumentFiles
from ner.messages import Message
from ner.spans import Span, Suggestion
from server.annotation import actions, history
from server.documents import transitions
from server.documents.locking import LockedDocument, change_document, lock_document
from server.documents.records import Action
from server.suggestions.reconcile import reconcile
from tests.workspace import Workspace

TEXT = "Anna met Boris in Lima\nand Clara left\n"
TYPES = ("Person", "Location")
words = st.sampled_from([match.span() for match in re.finditer(r"[A-Z]\w+", TEXT)])
spans = st.builds(lambda bounds, kind: Span(*bounds, kind), words, st.sampled_from(TYPES))
crashes = st.sampled_from([None, None, "before the file", "after the file", "in the ledger"])
decisions = st.sampled_from(["keep", "retype", "delete"])


class Crash(BaseException):
    pass


class DocumentMachine(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder, self.no_waiting = tempfile.TemporaryDirectory(), patch("server.documents.locking.QUIET", 0)
        self.no_waiting.start()
        self.workspace, self.name = Workspace(Path(self.folder.name)), "a"
        self.workspace.write("c/a", TEXT.replace("Anna", "[Person Anna]"))
        self.workspace.run("add", "c", "--task", "text")
        self.project = self.workspace.project()
        #: What people have made, rejected and finished, as they would tell it.
        self.human, self.rejected, self.done = self.human_lines(), set(), False
        self.model_writes([], is_open=False, crash=None)
        self.next_number, self.deleted_unseen = 2, set()

    def teardown(self):
        self.project.ledger.close()
        self.no_waiting.stop()
        self.folder.cleanup()

    @property
    def collection(self):
        return self.project.collection("c")

    @property
    def ann(self):
        return self.workspace.ann(f"c/{self.name}")

    def annotations(self):
        return self.workspace.marks(f"c/{self.name}")

    def human_lines(self):
        return {line.span: line.raw for line in self.annotations().human.values()}

    def entity_at(self, bounds):
        return next((line for line in self.annotations().entities.values() if line.span.bounds == bounds), None)

    def write(self, step, crash):
        """Take a step of ours, dying at that point, and say whether the file was replaced."""
        before = self.ann.read_bytes()
        with suppress(Crash), dying(crash):
            change_document(self.collection, self.name, step)
        if crash:
            self.project.ledger.close()
            self.project = self.workspace.project()
        return self.ann.read_bytes() != before

    @rule(proposed=st.lists(spans, min_size=1, max_size=4), is_open=st.booleans(), crash=crashes)
    def model_writes(self, proposed, is_open, crash):
        def step(locked):
            suggestions = [Suggestion(span, 0.9, Message("")) for span in proposed]
            annotations, suggestions = reconcile(locked.state, suggestions, TYPES, is_open=is_open)
            if not annotations.done:
                locked.write(annotations, Action("model"), suggestions=suggestions)

        if self.write(step, crash) or not crash:
            #: The spans that we have had a chance to see.
            self.seen = set(self.annotations().entities)

    @rule(span=spans, decision=decisions, seen_at_once=st.booleans())
    def annotator_edits_in_brat(self, span, decision, seen_at_once):
        if seen_at_once:
            with lock_document(self.collection, self.name) as locked:
                self.seen = set(self.annotations().entities)
                self.save(span, decision)
                locked.sync_from_disk()
            self.seen = set(self.annotations().entities)
        else:
            self.save(span, decision)

    def save(self, span, decision):
        annotations, old = self.annotations(), self.entity_at(span.bounds)
        if old is None:
            self.next_number += 1
            annotations = annotations.with_lines(
                [*annotations.lines, standoff.text_bound(f"T{self.next_number}", span, TEXT)]
            )
        elif decision == "delete":
            annotations = annotations.without({old.id})
            (self.rejected if old.id in self.seen else self.deleted_unseen).add(span.bounds)
        else:
            new = standoff.text_bound(old.id, span if decision == "retype" else old.span, TEXT)
            annotations = annotations.with_replaced(new).with_accepted({old.id})
        self.ann.write_bytes(annotations.to_bytes())
        self.human = self.human_lines()

    @rule(bounds=words, accepts=st.booleans(), crash=crashes)
    def annotator_reviews_through_us(self, bounds, accepts, crash):
        if old := self.entity_at(bounds):
            verb = actions.accept if accepts else actions.reject
            if self.write(lambda locked: verb(locked, {old.id}, Action("review", "annotator")), crash):
                self.human.pop(old.span, None)
                self.human |= {old.span: old.raw} if accepts else {}
                self.rejected |= set() if accepts else {bounds}

    @rule(accepts=st.booleans(), crash=crashes)
    def annotator_finishes_or_reopens(self, accepts, crash):
        pending = {line.span: line.raw for line in self.annotations().pending.values()}
        if self.done:
            self.done = not self.write(lambda locked: actions.reopen(locked, Action("reopen")), crash)
        elif self.write(
            lambda locked: actions.finish(locked, Action("done"), "accept" if accepts else "reject"), crash
        ):
            self.done = True
            self.human |= pending if accepts else {}
            self.rejected |= set() if accepts else {span.bounds for span in pending}

    @precondition(lambda self: not self.done)
    @rule(proposed=st.lists(spans, max_size=4), crash=crashes)
    def stock_brat_undoes_a_write_of_ours(self, proposed, crash):
        before = self.ann.read_bytes()
        self.model_writes(proposed, is_open=False, crash=crash)
        self.ann.write_bytes(before)
        # By design nothing is decided in a file that was set back, until we have seen it.
        change_document(self.collection, self.name, LockedDocument.sync_from_disk)
        self.seen = set(self.annotations().entities)

    @precondition(lambda self: not self.done and self.annotations().pending)
    @rule(proposed=st.lists(spans, max_size=4), crash=crashes)
    def stock_brat_saves_a_deletion_over_a_write_of_ours(self, proposed, crash):
        change_document(self.collection, self.name, LockedDocument.sync_from_disk)
        read = self.annotations()
        deleted = min(read.pending.values())
        self.model_writes(proposed, is_open=True, crash=crash)
        self.ann.write_bytes(read.without({deleted.id}).to_bytes())
        with lock_document(self.collection, self.name) as locked:
            # It is passed over only where an old copy could look the same.
            (self.rejected if deleted.span.bounds in locked.state.rejected else self.deleted_unseen).add(
                deleted.span.bounds
            )
        self.seen = set(self.annotations().entities)

    @precondition(lambda self: self.human)
    @rule()
    def stock_brat_empties_the_file_and_the_lead_restores_it(self):
        change_document(self.collection, self.name, LockedDocument.sync_from_disk)
        self.ann.write_bytes(b"")
        lost = change_document(self.collection, self.name, lambda locked: locked.record.lost)
        history.restore_step(self.collection, self.name, lost, "lead")
        self.seen = set(self.annotations().entities)

    @rule()
    def lead_renames_the_document(self):
        for suffix in (".txt", ".ann"):
            self.ann.with_suffix(suffix).rename(self.ann.with_name(f"{self.name}x{suffix}"))
        self.name += "x"

    @precondition(lambda self: self.done)
    @rule()
    def export_holds_the_human_spans_and_nothing_pending(self):
        output = Path(self.folder.name, f"{len(list(Path(self.folder.name).iterdir()))}.jsonl")
        self.workspace.run("export", "c", "--format", "jsonl", "--output", output)
        rows = map(json.loads, output.read_text().splitlines())
        exported = [(row["text"][start:end], kind) for row in rows for start, end, kind in row["label"]]
        assert exported == [(TEXT[start:end], kind) for start, end, kind in sorted(self.human)]

    @invariant()
    def human_lines_never_change(self):
        assert (self.human_lines(), self.annotations().done) == (self.human, self.done)

    @invariant()
    def rejection_never_returns(self):
        assert self.rejected.isdisjoint(line.span.bounds for line in self.annotations().pending.values())

    @rule()
    def nothing_pending_is_gold_and_no_rejection_is_invented(self):
        with lock_document(self.collection, self.name) as locked:
            assert set(locked.state.document.spans) == self.human.keys() and not locked.record.lost
        sql = "SELECT start, end FROM decisions WHERE kind = 'rejected' AND NOT undone"
        assert self.rejected <= locked.state.rejected
        assert (
            set(map(tuple, self.project.ledger.documents._database.query(sql))) <= self.rejected | self.deleted_unseen
        )


@contextmanager
def dying(point):
    replace, record = DocumentFiles.replace_annotations, transitions.record_transition

    def replace_and_die(files, old, new, sync):
        if point == "after the file":
            replace(files, old, new)
        raise Crash

    def record_and_die(*arguments):
        record(*arguments)
        raise Crash

    if point is None:
        yield
    elif point == "in the ledger":
        with patch.object(transitions, "record_transition", record_and_die):
            yield
    else:
        with patch.object(DocumentFiles, "replace_annotations", replace_and_die):
            yield


TestAnyOrder = DocumentMachine.TestCase
TestAnyOrder.settings = settings(max_examples=20, stateful_step_count=30)
