"""Input that nobody meant: it is refused quickly, or else kept as it is."""

import csv
import gzip
import os
import resource
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from brat_plugin.standoff.annotations import Annotations
from ner.messages import Message
from ner.spans import Span, Suggestion
from ner.text import TextTask
from projector.task import ProjectionTask
from server.documents.decisions import decisions, is_lost_write, vanished
from server.documents.state import DocumentState, without_stale_markers
from server.suggestions.reconcile import reconcile
from tests.serving import COMMAND

VERSES = "1\nPaul went home.\n\nPaulus akë a nda.\n\n"
IDS = ["T1", "T2", "T100001", "A100001", "#100000", "#1", "R1", "E1", "*", "N1", "T", "\ufeffT1", "T²", ""]
DATA = ["Person 2 6", "Person 6 2", "Person 2 6;19 25", "Person 0 999999999", "Person 3 3", "Person", "Suggested", " "]
DATA += ["Suggested T100001", "Unsure T1", "STATUS #100000", "Near Arg1:T1 Arg2:T100001", "Go:T2", "Equiv T1 T2", ":"]
TAILS = ["Paul", "Paul Paulus", "rev 1 next 100002", "rev 9 next 0 done", "\udcff", "\t", "", "\u2028"]
pieces = (IDS, ["\t", " "], DATA, ["\t", ""], TAILS, ["\n", "\n", "\r\n", "\r", ""])
files = st.lists(st.tuples(*map(st.sampled_from, pieces)).map("".join), max_size=6).map(
    lambda lines: "".join(lines).encode(errors="surrogateescape")
)
texts = st.lists(st.sampled_from([VERSES, "0\n", "2\n", "9" * 5000 + "\n", "²\n", "\r", "\n", "\0", "Paul ", "3 x\n"]))


@given(files, files, texts.map("".join), st.sampled_from([TextTask(), ProjectionTask()]))
def test_any_annotations_on_any_verses_are_reviewed_and_keep_every_human_span(old, new, text, task):
    before, after = (without_stale_markers(Annotations.parse(content), {}, text) for content in (old, new))
    decisions(before, after, text), vanished(before, after), is_lost_write(old, new)
    state = DocumentState("a", task, text, after, {}, frozenset())
    state.problems()
    proposed = [Suggestion(Span(start, end, "Person"), 0.5, Message("")) for start, end, *_ in state.document.segments]
    written = Annotations.parse(
        reconcile(state, proposed, ["Person"], is_open=False)[0].stamped(2, done=False).to_bytes()
    )
    assert {key: line.content for key, line in written.human.items()} == {
        key: line.content for key, line in after.human.items()
    }


def test_name_that_starts_with_an_equals_sign_stays_text_in_csv(workspace, tmp_path):
    workspace.write("c/=a", "1\n[Person =SUM(1)] went home.\n\n[Person =SUM(1)] akë a nda.\n\n")
    workspace.run("add", "c", "--task", "projection")
    workspace.run("done", "c")
    workspace.run("export", "c", "--format", "names", "--output", tmp_path / "names.csv")
    cells = [cell for row in csv.reader((tmp_path / "names.csv").read_text("utf-8-sig").splitlines()) for cell in row]
    assert "'=SUM(1)" in cells and not any(cell.startswith("=") for cell in cells)


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory with prlimit")
@pytest.mark.parametrize("way", ["document", "line", "gzip"])
def test_huge_input_is_refused_under_a_cap_on_memory(workspace, tmp_path, way):
    workspace.run("add", "c", "--task", "text")
    huge = {"document": workspace.data / "c/a.txt", "line": tmp_path / "a.txt", "gzip": tmp_path / "a.jsonl.gz"}[way]
    huge.write_bytes(gzip.compress(b"a" * 10**7) * 400 if way == "gzip" else b"")
    if way != "gzip":
        os.truncate(huge, 4 * 10**9)
    words = {"document": ["status"], "line": ["tag", "c", huge], "gzip": ["import", "c", huge]}[way]
    with subprocess.Popen([COMMAND, "-C", workspace.root, *words], stderr=subprocess.PIPE, text=True) as command:
        resource.prlimit(command.pid, resource.RLIMIT_DATA, (600 * 10**6,) * 2)
        message = command.stderr.read()
    assert huge.name in message and "Split" in message and "Traceback" not in message
