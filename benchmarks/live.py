"""How long people wait under `serve`, and its memory: python -m benchmarks.live [--keep FOLDER] [PART...]

`usual` has the size of the Mongolian paper's corpus, and `large` ten times that. It reads Linux's /proc.
"""

import http.client
import json
import os
import random
import re
import signal
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from urllib.parse import urlencode, urlsplit

from benchmarks import large_project
from benchmarks import learning_news as news
from benchmarks.harness import COMMAND, measure, report, run_parts, write_document
from benchmarks.large_project import DOCUMENTS
from ner.text import TextTask
from server.project import Collection, Project
from server.team.accounts import Accounts
from server.training.registry import ModelRegistry

ROUNDS, COLLECTIONS = 3, 30
#: By the number of documents: seconds after Done, seconds of a restart, and megabytes.
TARGETS = {DOCUMENTS: ("2 s", "", "500 MB"), 10 * DOCUMENTS: ("6 s", "10 s", "1,500 MB")}


class Client:
    """A signed-in annotator's browser, as far as requests go."""

    def __init__(self, url: str, account: str, password: str) -> None:
        self._address = urlsplit(url).netloc
        self._headers = {"Origin": f"http://{self._address}", "Content-Type": "application/x-www-form-urlencoded"}
        self._headers["Cookie"] = (
            self.request("/login", name=account, password=password).headers["Set-Cookie"].split(";")[0]
        )

    def request(self, path: str, body: str = "", /, **form: str) -> http.client.HTTPResponse:
        connection = http.client.HTTPConnection(self._address)
        connection.request("POST" if body or form else "GET", path, body or urlencode(form), self._headers)
        reply = connection.getresponse()
        reply.read()
        connection.close()
        assert reply.status < 400, (path, reply.status)
        return reply

    def brat(self, action: str, name: str, **more: str) -> None:
        folder, last = name.split("/")
        self.request("/ajax.cgi", action=action, collection=f"/news/{folder}/", document=last, protocol="1", **more)


@contextmanager
def serving(root: Path) -> Iterator[tuple[str, int]]:
    command = [COMMAND, "-C", str(root), "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        try:
            yield process.stdout.readline().strip(), process.pid
        finally:
            process.send_signal(signal.SIGINT)


def process_tree(pid: int) -> list[int]:
    children = (int(each) for path in Path(f"/proc/{pid}/task").glob("*/children") for each in path.read_text().split())
    return [pid, *children]


def cpu_seconds(pid: int) -> float:
    fields = (Path(f"/proc/{each}/stat").read_text().rpartition(")")[2].split() for each in process_tree(pid))
    return sum(int(each[11]) + int(each[12]) for each in fields) / os.sysconf("SC_CLK_TCK")


def report_peak_memory(what: str, pid: int, target: str) -> None:
    statuses = (Path(f"/proc/{each}/status").read_text() for each in process_tree(pid))
    peaks = [int(re.findall(r"VmHWM:\s+(\d+)", status)[0]) // 1024 for status in statuses]
    report(what, f"{sum(peaks)} MB", " + ".join(map(str, peaks)), target)


def proportional_megabytes(pid: int) -> float:
    summaries = (Path(f"/proc/{each}/smaps_rollup").read_text() for each in process_tree(pid))
    return sum(int(re.findall(r"Pss:\s+(\d+)", summary)[0]) for summary in summaries) / 1024


def wait_until_idle(pid: int) -> float:
    """Wait until the server does nothing, and return when it was last at work."""
    while True:
        before, moment = cpu_seconds(pid), time.perf_counter()
        time.sleep(0.7)
        if cpu_seconds(pid) - before < 0.03:
            return moment


def seconds_until(condition: Callable[[], object]) -> float:
    started = time.perf_counter()
    while not condition():
        if time.perf_counter() - started > 900:
            sys.exit("The server never got there.")
        time.sleep(0.005)
    return time.perf_counter() - started


def write_times(collection: Collection) -> dict[str, float]:
    return {f"pending/{path.stem}": path.stat().st_mtime for path in collection.folder.glob("pending/*.ann")}


def time_decision(client: Client, collection: Collection, pid: int) -> tuple[float, float]:
    """The seconds until a new document has suggestions, and until a name that is marked in one reaches another."""
    word = "зүрх" + "".join(random.choices("аэиоуөүвдлм", k=8))  # No model or list knows it.
    text = (collection.folder / "pending/00000.txt").read_text() + f"Тэр {word} гэж хэлэв.\n"
    there = collection.folder / f"pending/{word}2.ann"
    for number in (1, 2):
        (collection.folder / f"pending/{word}{number}.txt").write_text(text)
    arrival = seconds_until(lambda: there.exists() and b"Suggested" in there.read_bytes())
    wait_until_idle(pid)
    start = text.index(word)
    client.brat("createSpan", f"pending/{word}1", type="PER", offsets=json.dumps([[start, start + len(word)]]))
    spreading = seconds_until(lambda: word in there.read_text())
    wait_until_idle(pid)
    return arrival, spreading


def time_done(client: Client, collection: Collection, pid: int) -> tuple[float, float]:
    """The seconds from Done until the open and the next ten documents are refreshed, and until the last file is.

    A refresh may change nothing in a file. They come first, so the first write to any other shows they are through.
    """
    models, queue = ModelRegistry(collection), collection.ledger.documents.queue
    finished, opened = (row.name for row in queue(collection.name, 2))
    before = models.in_service().version
    client.brat("getDocument", opened)
    measure(COMMAND, "-C", collection.project.root, "done", f"news/{finished}", "--accept")
    marked = (collection.folder / f"{finished}.ann").stat().st_mtime
    first = {row.name for place, row in enumerate(queue(collection.name)) if place <= 10 or row.is_open}
    while (model := models.in_service()).version == before:
        assert not models.held_back(), "The new model was refused."
        time.sleep(0.1)
    wait_until_idle(pid)
    written = {name: moment for name, moment in write_times(collection).items() if moment > model.time}
    through = min(moment for name, moment in written.items() if name not in first)
    return max([through, *(written[name] for name in first & written.keys())]) - marked, max(written.values()) - marked


def pages_during_training(client: Client, collection: Collection, pid: int) -> list[float]:
    """From one Done until the server is idle again."""
    waits, finished = [], threading.Event()

    def browse() -> None:
        while not finished.wait(0.05):
            started = time.perf_counter()
            client.brat("getDocument", f"done/{len(waits) % 50:05}") if len(waits) % 4 else client.request("/")
            waits.append(time.perf_counter() - started)

    models = ModelRegistry(collection)
    before, browser = models.latest().version, threading.Thread(target=browse)
    name = collection.ledger.documents.queue(collection.name, 1)[0].name
    measure(COMMAND, "-C", collection.project.root, "done", f"news/{name}", "--accept")
    browser.start()
    while models.latest().version == before:
        time.sleep(0.1)
    time.sleep(2)  # The new model's suggestions are being written.
    finished.set()
    browser.join()
    wait_until_idle(pid)
    return waits


def time_reopening(collection: Collection, pid: int) -> float:
    """Unlearning a document takes the pass over all the others that is otherwise made after 3% are new."""
    models, run = ModelRegistry(collection), partial(measure, COMMAND, "-C", collection.project.root)
    before = models.latest().version
    run("done", f"news/{next(row.name for row in collection.documents() if row.done)}", "--undo")
    seconds = seconds_until(lambda: models.latest().version != before)
    wait_until_idle(pid)
    return seconds


def waits(documents: int) -> None:
    size, (done_target, restart_target, memory_target) = f"{documents:,} documents", TARGETS[documents]
    with large_project.trained_project(documents) as root, Project(root) as project:
        collection, account = project.collection("news"), f"lead{time.time_ns()}"
        password, models = Accounts(project).add(account, "lead"), ModelRegistry(collection)
        seconds = statistics.median(measure(COMMAND, "-C", root, "status").seconds for _ in range(3))
        report(f"`status`, {size}", f"{seconds:.2f} s", target="0.5 s")
        measure(COMMAND, "-C", root, "train", "news")  # A kept project may come from other code, and have to catch up.
        with serving(root) as (_, pid):
            wait_until_idle(pid)
        before, started = (write_times(collection), models.latest()), time.perf_counter()
        with serving(root) as (url, pid):
            report(f"A restart is idle after, {size}", f"{wait_until_idle(pid) - started:.1f} s", target=restart_target)
            untouched = before == (write_times(collection), models.latest())
            report("It retrained or rewrote", "nothing" if untouched else "something", target="nothing")
            client = Client(url, account, password)
            arrival, spreading = time_decision(client, collection, pid)
            report("A new document has suggestions", f"{arrival:.2f} s", target="0.5 s")
            report("A decision reaches another document", f"{spreading:.2f} s", target="1 s")
            rounds = [time_done(client, collection, pid) for _ in range(ROUNDS if documents == DOCUMENTS else 1)]
            first, last = map(statistics.median, zip(*rounds, strict=True))
            report("From Done to the open and the next ten documents", f"{first:.2f} s", target=done_target)
            report("From Done to the last file", f"{last:.2f} s")
            pages = [1000 * each for each in pages_during_training(client, collection, pid)]
            slow, worst = statistics.quantiles(pages, n=20)[-1], f"worst {max(pages):.0f} ms of {len(pages)}"
            report("Pages during training, 95th percentile", f"{slow:.0f} ms", worst, "200 ms")
            report_peak_memory("Peak memory of all its processes, summed", pid, memory_target)
            seconds = time_reopening(collection, pid)
            report("From reopening to the next model, a pass over all", f"{seconds:.1f} s")
            report_peak_memory("Peak memory with that pass", pid, memory_target)


def small_collections() -> None:
    """Each has two done documents and three others, and is trained by the server."""
    examples = news.documents(TextTask(), news.sentences("train"), "all")
    with tempfile.TemporaryDirectory() as scratch, Project.create(Path(scratch)) as project:
        for number in range(COLLECTIONS):
            folder, some = project.data / f"news{number}", examples[5 * number : 5 * number + 5]
            for document in [*some[:2], *news.blank(some[2:])]:
                write_document(folder, document)
            for document in some[:2]:
                with (folder / f"{document.name}.ann").open("a") as file:
                    file.write("#100000\tSTATUS #100000\trev 1 next 100001 done\n")
            (folder / "annotation.conf").write_text(
                "[entities]\nPER\nLOC\nORG\nMISC\n[relations]\n[events]\n[attributes]\n"
            )
            project.configure(folder.name, task="mongolian")
        registries = [ModelRegistry(collection) for collection in project.collections.values()]
        with serving(project.root) as (_, pid):
            while not all(registry.in_service() for registry in registries):
                time.sleep(0.5)
            time.sleep(3)
            what = f"{COLLECTIONS} small collections, idle: proportional set size"
            report(what, f"{proportional_megabytes(pid):.0f} MB", target="400 MB")


def idle() -> None:
    with large_project.trained_project(DOCUMENTS) as root, serving(root) as (_, pid):
        wait_until_idle(pid)
        spent = cpu_seconds(pid)
        time.sleep(61)
        report("Processor use in an idle minute", f"{(cpu_seconds(pid) - spent) / 61:.2%}", target="1%")


PARTS = {
    "usual": partial(waits, DOCUMENTS),
    "large": partial(waits, 10 * DOCUMENTS),
    "collections": small_collections,
    "idle": idle,
}

if __name__ == "__main__":
    run_parts(PARTS, __doc__)
