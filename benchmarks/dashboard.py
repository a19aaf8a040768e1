"""How long the dashboard's pages take to open with 1,650 documents, in Chromium with an empty cache.

The collection is the Cyrillic news, repeated to 33,000 sentences. 1,500 documents are done, with a decision for every
name. Their trials are made up, since only their number matters here. The peer is Brat's own list of the documents.
"""

import shutil
import statistics
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from benchmarks.harness import report
from benchmarks.learning_news import documents, sentences
from brat_plugin import standoff
from ner.evaluation.scores import Score
from ner.text import TextTask
from server.adoption import add_collection
from server.annotation.finishing import finish_all
from server.storage.models import Trial
from server.suggestions.passes import suggest_once
from server.suggestions.session import SuggesterSession
from server.training.train import train
from tests.serving import Server, eventually, served
from tests.workspace import Workspace

DOCUMENTS, DONE, TRAINED_ON = 1650, 1500, 20
REPEATS = 5
PAGES = ("", "documents/news", "scores/news", "training/news", "decisions", "unsure/news", "problems/news")


def build(workspace: Workspace) -> None:
    labelled = documents(TextTask(), list(islice(cycle(sentences("train")), 20 * DOCUMENTS)), "all")
    with workspace.project() as project:
        folder = project.data / "news"
        (folder / "all").mkdir(parents=True)

        def label(first: int, after: int) -> None:
            for each in labelled[first:after]:
                lines = (standoff.text_bound(f"T{n}", span, each.text) for n, span in enumerate(each.spans, 1))
                (folder / f"{each.name}.ann").write_bytes(standoff.serialise(lines))
            finish_all(project, [f"news/{each.name}" for each in labelled[first:after]], "reject")

        for each in labelled:
            (folder / f"{each.name}.txt").write_bytes(each.text.encode())
        (folder / "annotation.conf").write_text(
            "[entities]\nPER\nLOC\nORG\nMISC\n[relations]\n[events]\n[attributes]\n"
        )
        add_collection(project, "news", "text")
        label(0, TRAINED_ON)
        train(SuggesterSession(project.collection("news")))
        collection = project.configure("news", auto_train=False)
        label(TRAINED_ON, DONE)
        suggest_once(collection)
        scores = dict.fromkeys(collection.types(), Score(7, 9, 9))
        done = [row for row in collection.documents() if row.done]
        collection.ledger.trials.add(Trial(row.id, 1, False, scores) for row in done[TRAINED_ON:])


def measure_page_load(browser: Browser, server: Server, path: str) -> tuple[float, int]:
    """Seconds until the page has loaded, and the bytes that it took."""
    with browser.new_context() as context:
        form = {"name": "lead", "password": server.password}
        context.request.post(f"{server.url}login", form=form, max_redirects=0)
        page = context.new_page()
        assert page.goto(server.url + path).ok
        entries = page.evaluate("performance.getEntries().filter(e => e.transferSize).map(e => e.toJSON())")
        return entries[0]["loadEventStart"] / 1000, sum(entry["transferSize"] for entry in entries)


def measure_brat_listing(browser: Browser, server: Server) -> float:
    """Seconds until Brat answers, once it has cached its statistics. Its page has yet to draw the list then."""
    with browser.new_context() as context:
        context.request.post(f"{server.url}login", form={"name": "lead", "password": server.password}, max_redirects=0)
        # Tagging waits until the sidecar has read the collection, which it does once when it starts.
        eventually(lambda: context.request.post(f"{server.url}api/v1/tag/news", data={"lines": []}, timeout=0).ok)
        form = {"action": "getCollectionInformation", "collection": "/news/all/", "protocol": "1"}
        times = []
        for _ in range(REPEATS):
            started = time.perf_counter()
            answer = context.request.post(f"{server.url}ajax.cgi", form=form, timeout=600_000)
            times.append(time.perf_counter() - started)
            assert len(answer.json()["items"]) >= DOCUMENTS
        return statistics.median(times)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        build(workspace := Workspace(Path(folder)))
        with served(workspace) as server, sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            peer = f"Brat's list, answer only: {measure_brat_listing(browser, server):.3f} s"
            for path in PAGES:
                runs = [measure_page_load(browser, server, path) for _ in range(REPEATS)]
                ours = f"{statistics.median(seconds for seconds, _ in runs):.3f} s, {runs[0][1] / 1000:.0f} kB"
                report(f"Dashboard, /{path}", ours, peer * (path == "documents/news"), "0.3 s")
            for when in ("first", "again"):
                seconds, _ = measure_page_load(browser, server, "names/news")
                report(f"Dashboard, /names/news, {when}", f"{seconds:.3f} s", target="0.3 s")


if __name__ == "__main__":
    main()
