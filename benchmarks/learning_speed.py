"""Incremental training beside CRFsuite from scratch, and how time and memory grow with a collection."""

import multiprocessing
import statistics
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import cycle, islice
from pathlib import Path

from benchmarks import learning_news as news
from benchmarks.harness import report
from ner.crf.training import crfsuite
from ner.model import Model
from ner.ranking import PendingDocument, rank
from ner.suggester import Suggester
from ner.text import TextTask

STEPS = 100
#: The paper's collection, and the share of it that is done.
DOCUMENTS, DONE = 1650, 330


def learn_afresh(suggester: Suggester) -> tuple[Model, float]:
    """A full training, and the seconds of CRFsuite's own share of it."""
    seconds, train = [], crfsuite.train
    crfsuite.train = lambda *arguments: seconds.append(news.timed(partial(train, *arguments))[1])
    try:
        return suggester.learn(full=True), seconds[0]
    finally:
        crfsuite.train = train


def incremental() -> None:
    task = TextTask()
    examples = news.documents(task, news.sentences("train")[:6020], "done")
    gold = news.documents(task, news.sentences("dev"), "fresh")
    ours = news.suggester(task, examples[:-STEPS] + news.blank(examples[-STEPS:] + gold))
    ours.use(ours.learn())

    def step(number: int) -> None:
        ours.observe([examples[number]])
        ours.use(ours.learn())

    seconds = statistics.median([news.timed(partial(step, number))[1] for number in range(-STEPS, 0)][-5:])
    stepped = news.score(ours, gold).f1

    model, peer_seconds = learn_afresh(ours)
    ours.use(model)
    afresh = news.score(ours, gold).f1
    peer = f"CRFsuite afresh {peer_seconds:.1f} s: {peer_seconds / seconds:.0f}×"
    report("Learn one more document, 6,000 sentences done", f"{seconds:.2f} s", peer, "15×")
    report(f"F1 after {STEPS} such steps", f"{stepped:.2f}", f"CRFsuite afresh {afresh:.2f}", "within 0.3")


def scale() -> None:
    """Each role runs in a fresh process, so that the peak memory is its own. Larger collections repeat the text."""
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder) / "model"
        for role, times in ((_first, 1), (_trainer, 1), (_sidecar, 1), (_trainer, 10), (_sidecar, 10)):
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
                process.submit(role, model, times).result()


def _collection(times: int) -> tuple[list, list]:
    task = TextTask()
    labelled = news.sentences("train") + news.sentences("dev")
    plain = [line[start:end] for line in news.raw_lines() for start, end, _, _ in task.segments("", line)]
    unlabelled = [(sentence, []) for sentence in plain if len(sentence) > 50][: 20 * (DOCUMENTS - DONE)]
    done = news.documents(task, list(islice(cycle(labelled[: 20 * DONE]), 20 * DONE * times)), "done")
    return done, news.blank(news.documents(task, unlabelled * times, "pending"))


def _report(what: str, times: int, seconds: float) -> None:
    status = Path("/proc/self/status").read_text()
    peak = int(status.partition("VmHWM:")[2].split()[0]) // 1024
    report(f"{DOCUMENTS * times:,} documents: {what}", f"{seconds:.3f} s", f"peak so far {peak} MB")


def _first(path: Path, times: int) -> None:
    done, pending = _collection(times)
    model, seconds = news.timed(news.suggester(TextTask(), done[:-1] + pending).learn)
    path.write_bytes(model.to_bytes())
    _report("train afresh", times, seconds)


def _trainer(path: Path, times: int) -> None:
    done, pending = _collection(times)
    ours = news.suggester(TextTask(), done[:-1] + pending, Model.from_bytes(path.read_bytes(), path.name))
    if ours.needs_learning():
        ours.use(ours.learn())
    ours.observe(done[-1:])
    model, seconds = news.timed(ours.learn)
    path.write_bytes(model.to_bytes())
    _report("learn one more", times, seconds)


def _sidecar(path: Path, times: int) -> None:
    task = TextTask()
    done, pending = _collection(times)
    model = Model.from_bytes(path.read_bytes(), path.name)
    ours = news.suggester(task, [])
    names = [document.name for document in pending]

    def refresh() -> list:
        ours.use(model)
        return [proposal for first in range(0, len(names), 100) for proposal in ours.suggest(names[first:][:100])]

    _report(
        "start: observe and suggest for all", times, news.timed(lambda: (ours.observe(done + pending), refresh()))[1]
    )
    proposals, seconds = news.timed(refresh)
    _report("use a model, suggest for all", times, seconds)
    uncertainty = {
        document.name: PendingDocument(proposal.uncertainty, len(task.tokens(document.text)))
        for document, proposal in zip(pending, proposals, strict=True)
    }
    _report("rank", times, news.timed(lambda: rank(uncertainty))[1])

    def accept(number: int) -> None:
        name, spans = names[number], [proposals[number].suggestions[0].span]
        ours.suggest([name, *ours.observe([task.document(name, pending[number].text, spans)])])

    chosen = [number for number in range(0, DOCUMENTS - DONE, 30) if proposals[number].suggestions]
    _report("spread a decision", times, statistics.median(news.timed(partial(accept, each))[1] for each in chosen))
