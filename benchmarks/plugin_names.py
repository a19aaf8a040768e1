"""Review by name: the actions that settle the Ewondo New Testament, and how soon places are listed in a whole Bible.

Nobody has labelled that New Testament, so the script accepts every screen as it comes. It also counts the doubtful
places, each of which would take at most a click and a key. `plugin_chapters` has a pass with real exceptions.
"""

import json
import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect

from benchmarks.harness import corpora, report, run_parts
from benchmarks.plugin_setup import annotating, new_project, run
from benchmarks.plugin_speed import TIMER
from benchmarks.projection_corpora import TEXTS
from server.project import Project
from server.suggestions.by_name import commonest_names, one_name
from tests.browser.name_list import NameList


@contextmanager
def _imported(title: str) -> Iterator[Path]:
    with new_project([], suggest=False) as root:
        run(root, "import", "bible", "--source", corpora() / "bible/eng-bsb.tsv", "--target", corpora() / TEXTS[title])
        run(root, "suggest")
        yield root


def _counts(root: Path) -> tuple[int, int]:
    status = json.loads(run(root, "status", "--json"))["collections"]["bible"]
    return status["spans"], status["pending"]


def actions() -> None:
    with _imported("Ewondo New Testament") as root, annotating(root, view="reading") as annotator:
        page, names, (_, first) = annotator.page, NameList(annotator), _counts(root)
        page.goto(f"{annotator.url}by-name/bible")
        annotator.actions += 1
        page.evaluate(TIMER)
        screens = shown = doubtful = 0
        while words := names.words():
            screens, shown = screens + 1, shown + len(words)
            doubtful += names.dialog.locator(".assist-doubtful").count()
            names.settle()
            if screens % 20 == 0:
                print(f"    {screens} screens, {shown} places, {doubtful} doubtful", flush=True)
        expect(page.locator("#assist-saving")).to_have_text("Saved", timeout=900_000)
        (settled, pending), count, delays = _counts(root), annotator.actions, page.evaluate("delays")
    report("Suggestions at first / shown / accepted / left", f"{first} / {shown} / {settled} / {pending}")
    report(
        "Actions, with no exception", str(count), f"one for {settled / count:.1f}, in {screens} screens", "one for 5"
    )
    worst = count + 2 * doubtful
    report(f"  if all {doubtful} doubtful places were wrong", str(worst), f"one for {settled / worst:.1f}")
    report("Enter to the next screen, median / worst", f"{statistics.median(delays):.0f} / {max(delays):.0f} ms")


def _milliseconds(work: Callable[[], object]) -> str:
    started = time.process_time()
    work()
    return f"{1000 * (time.process_time() - started):.0f}"


def listing() -> None:
    for title in TEXTS:
        with _imported(title) as root, Project(root) as project:
            _time_listing(title, project)


def _time_listing(title: str, project: Project) -> None:
    collection = project.collection("bible")
    times = [_milliseconds(lambda: commonest_names(collection, 120)) for _ in range(2)]
    report(f"CPU time to list 120 places, {title}: first / again", f"{' / '.join(times)} ms")
    places = commonest_names(collection, 10**6).places
    for what, words in (("its commonest", places[len(places) // 20].words), ("a rare", places[-1].words)):
        times = [_milliseconds(lambda words=words: one_name(collection, words, 120)) for _ in range(2)]
        report(f"  N on {what} name", f"{' / '.join(times)} ms")


if __name__ == "__main__":
    run_parts({"actions": actions, "listing": listing}, __doc__)
