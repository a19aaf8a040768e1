"""How long people wait under `serve`, on Cyrillic news repeated to the size of the Mongolian paper's corpus.

    python -m benchmarks.live [TIMES]     TIMES that size; 1 by default. Larger ones skip the full retrain.

It reads processor time and memory from Linux's /proc.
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
from itertools import cycle, islice
from pathlib import Path
from urllib.parse import urlencode, urlsplit

from benchmarks.harness import COMMAND, measure, report, write_document
from benchmarks.learning_news import documents as news_documents
from benchmarks.learning_news import sentences
from ner.documents import Document
from ner.text import TextTask
from server.project import Project
from server.team.accounts import Accounts
from server.training.registry import ModelRegistry

DOCUMENTS, SENTENCES = 1650, 20
#: Invented, so that no model or list knows them.
NAMES = [f"зүрх{letter}вдэл" for letter in "аэиоуөү"]


class Client:
    """A signed-in annotator's browser, as far as requests go."""

    def __init__(self, url: str, password: str) -> None:
        self._address = urlsplit(url).netloc
        self._headers = {"Origin": f"http://{self._address}", "Content-Type": "application/x-www-form-urlencoded"}
        self._headers["Cookie"] = (
            self.request("/login", name="lead", password=password).headers["Set-Cookie"].split(";")[0]
        )

    def request(self, path: str, **form: str) -> http.client.HTTPResponse:
        connection = http.client.HTTPConnection(self._address)
        connection.request("POST" if form else "GET", path, urlencode(form), self._headers)
        reply = connection.getresponse()
        reply.read()
        connection.close()
        assert reply.status < 400, (path, reply.status)
        return reply

    def brat(self, action: str, name: str, **more: str) -> None:
        self.request("/ajax.cgi", action=action, collection="/news/pending/", document=name, protocol="1", **more)


def write_collection(folder: Path, documents: int) -> None:
    """A fifth of the documents have their labels, in `done/`."""
    records = sentences("train") + sentences("dev")
    labelled, rng = documents // 5, random.Random(0)
    for document in news_documents(TextTask(), list(islice(cycle(records), SENTENCES * labelled)), "done", SENTENCES):
        write_document(folder, document)
    for number in range(documents - labelled):
        text = "".join(f"{sentence}\n" for sentence, _ in rng.sample(records, SENTENCES))
        if number < 2 * len(NAMES):
            text += f"Тэр {NAMES[number // 2]} гэж хэлэв.\n"
        write_document(folder, Document(f"pending/{number:05}", text, ()))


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


def peak_megabytes(pid: int) -> float:
    return (
        sum(
            int(re.findall(r"VmHWM:\s+(\d+)", Path(f"/proc/{each}/status").read_text())[0])
            for each in process_tree(pid)
        )
        / 1024
    )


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


def last_write(folder: Path) -> float:
    return max(path.stat().st_mtime for path in folder.glob("*.ann"))


def time_new_document(folder: Path, number: int) -> float:
    (folder / f"new{number}.txt").write_text((folder / f"{100 + number:05}.txt").read_text())
    ann = folder / f"new{number}.ann"
    return seconds_until(lambda: ann.exists() and b"Suggested" in ann.read_bytes())


def time_decision(client: Client, folder: Path, number: int) -> float:
    name, here, there = NAMES[number], f"{2 * number:05}", folder / f"{2 * number + 1:05}.ann"
    start = (folder / f"{here}.txt").read_text().index(name)
    assert name not in there.read_text()
    client.brat("createSpan", here, type="PER", offsets=json.dumps([[start, start + len(name)]]))
    return seconds_until(lambda: name in there.read_text())


def time_done(root: Path, pid: int, number: int) -> float:
    """Seconds from the done stamp to the last suggestion that the new model writes."""
    folder = root / "data/news/pending"
    subprocess.run(
        [COMMAND, "-C", root, "done", f"news/pending/{200 + number:05}", "--accept"], capture_output=True, check=True
    )
    marked = (folder / f"{200 + number:05}.ann").stat().st_mtime
    time.sleep(1)
    wait_until_idle(pid)
    return last_write(folder) - marked


def pages_during_training(client: Client, root: Path) -> list[float]:
    training = threading.Thread(target=measure, args=(COMMAND, "-C", root, "train", "news", "--full"))
    training.start()
    waits, extra = [], 60
    while training.is_alive() or (extra := extra - 1):
        started = time.perf_counter()
        client.brat("getDocument", f"{300 + len(waits) % 50:05}") if len(waits) % 4 else client.request("/")
        waits.append(time.perf_counter() - started)
        time.sleep(0.05)
    return waits


def main(times: int = 1) -> None:
    size, rounds = f"{DOCUMENTS * times:,} documents", len(NAMES) if times == 1 else 3
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        folder = root / "data/news/pending"
        measure(COMMAND, "init", root)
        write_collection(root / "data/news", DOCUMENTS * times)
        for words in (("add", "news", "--task", "mongolian"), ("done", "news/done"), ("train", "news"), ("suggest",)):
            cost = measure(COMMAND, "-C", root, *words)
            report(f"`{words[0]}` from nothing, {size}", f"{cost.seconds:.1f} s, {cost.megabytes:.0f} MB")
        for word in ("--help", "status"):
            seconds = statistics.median(measure(COMMAND, "-C", root, word).seconds for _ in range(5))
            report(f"`{word}`, {size}", f"{seconds:.2f} s", target="0.5 s")

        with Project(root) as project:
            password = Accounts(project).add("lead", "lead")
            models = ModelRegistry(project.collection("news"))
            before = last_write(folder), models.latest()
            with serving(root) as (url, pid):
                started = time.perf_counter()
                report("A restart is idle after", f"{wait_until_idle(pid) - started:.1f} s")
                untouched = before == (last_write(folder), models.latest())
                report("It retrained or rewrote", "nothing" if untouched else "something", target="nothing")
                spent = cpu_seconds(pid)
                time.sleep(61)
                report("Processor use in an idle minute", f"{(cpu_seconds(pid) - spent) / 61:.2%}", target="1%")

                client = Client(url, password)
                for what, target, step in (
                    (
                        "A decision reaches another document",
                        "1 s",
                        lambda number: time_decision(client, folder, number),
                    ),
                    ("A new document has suggestions", "0.5 s", lambda number: time_new_document(folder, number)),
                    (
                        "From done to the new model's last suggestion",
                        "5 s",
                        lambda number: time_done(root, pid, number),
                    ),
                ):
                    waits = [(step(number), wait_until_idle(pid))[0] for number in range(rounds)]
                    report(f"{what} (median of {rounds})", f"{statistics.median(waits):.2f} s", target=target)
                if times == 1:
                    slow = statistics.quantiles(pages_during_training(client, root), n=20)[-1]
                    report("Pages during a full retrain, 95th percentile", f"{1000 * slow:.0f} ms", target="200 ms")
                report("Peak memory of all its processes, summed", f"{peak_megabytes(pid):.0f} MB", target="1,000 MB")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
