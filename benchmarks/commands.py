"""Whole commands beside their peers, in wall time: python -m benchmarks.commands [--keep FOLDER] [PART...]"""

import statistics
import tempfile
import time
from functools import partial
from pathlib import Path

from benchmarks import learning_news as news
from benchmarks import learning_speed, projection_peer
from benchmarks.harness import COMMAND, measure, report, run_parts
from benchmarks.large_project import DOCUMENTS, trained_project, unlabelled
from benchmarks.learning_tagging import SAMPLE, TOKENS, TRAINING_SENTENCES, PlainPeer
from benchmarks.projection_corpora import TEXTS, bible
from benchmarks.projection_speed import from_nothing
from ner.tokens import tokenise
from server.project import Project
from server.suggestions.session import SuggesterSession

ROUNDS = 3


def _report(what: str, seconds: float, peer: str, peer_seconds: float, target: str) -> None:
    report(what, f"{seconds:.2f} s", f"{peer} {peer_seconds:.1f} s: {peer_seconds / seconds:.1f}×", target)


def tag() -> None:
    """The peer tags a sample of the lines, and is spared starting and writing."""
    lines, tokens, text = [], 0, unlabelled()
    while tokens < TOKENS:
        lines.append(next(text))
        tokens += len(tokenise(lines[-1]))
    with trained_project(DOCUMENTS) as root, tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "text.txt")
        file.write_text("\n".join(lines), "utf-8")
        seconds = statistics.median(measure(COMMAND, "-C", root, "tag", "news", file).seconds for _ in range(ROUNDS))
    peer = PlainPeer(news.sentences("train")[:TRAINING_SENTENCES])
    started = time.perf_counter()
    peer.tag(lines[::SAMPLE])
    _report("`tag` on a million Cyrillic tokens", seconds, "CRFsuite", SAMPLE * (time.perf_counter() - started), "7×")


def train() -> None:
    with trained_project(DOCUMENTS) as root, Project(root) as project:
        collection, run, seconds = project.collection("news"), partial(measure, COMMAND, "-C", root), []
        run("train", "news")  # A kept project may come from other code.
        for row in collection.ledger.documents.queue("news", ROUNDS):
            run("done", f"news/{row.name}", "--accept")
            seconds.append(run("train", "news").seconds)
        run("done", f"news/{row.name}", "--undo")
        unlearning = run("train", "news").seconds
        session = SuggesterSession(collection)
        session.adopt_model()
        session.sync_documents()
        peer_seconds = learning_speed.learn_afresh(session.suggester)[1]
    what = f"`train` after one more document, of {DOCUMENTS:,}"
    _report(what, statistics.median(seconds), "CRFsuite afresh", peer_seconds, "15×")
    _report("`train` after a document is reopened, a pass over all", unlearning, "CRFsuite afresh", peer_seconds, "")


def suggest() -> None:
    chapters = bible([*TEXTS.values()][-1])
    ours, peer = from_nothing(chapters), projection_peer.align(chapters)[0]
    _report("`suggest` on a whole Bible from nothing", ours.seconds, "eflomal", peer.seconds, "5×")


if __name__ == "__main__":
    run_parts({"tag": tag, "train": train, "suggest": suggest}, __doc__)
