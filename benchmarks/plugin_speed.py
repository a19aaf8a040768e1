"""How soon the next suggestion is in focus on the longest chapter, and whether a burst of keys loses a decision."""

import statistics
import time
from itertools import pairwise

from benchmarks.harness import report, run_parts
from benchmarks.plugin_setup import chapters

PATH = "bible/Luke1-en-ewo"
#: From the moment at which the browser got each key, busy or not, until the frame after it has been painted.
TIMER = """() => {
    window.delays = [];
    const painted = (event) => setTimeout(() => delays.push(performance.now() - event.timeStamp));
    addEventListener("keydown", (event) => requestAnimationFrame(() => painted(event)), { capture: true });
}"""
REDRAW = """() => {
    window.drawing = 0;
    dispatcher.on("startedRendering", null, () => void (window.started = performance.now()));
    dispatcher.on("doneRendering", null, () => void (window.drawing += performance.now() - window.started));
}"""
#: Mostly acceptances, with a rejection and a change of type, which gets a stand-in.
KEYS = ["Enter", "Enter", "Enter", "x", "Enter", "Enter", "o", "Enter", "Enter", "Enter"] * 3


def _summary(delays: list[float]) -> str:
    return f"{statistics.median(delays):.0f} / {max(delays):.0f} ms"


def in_stock_brat() -> list[float]:
    """From Enter in Brat's dialog until Brat has drawn the accepted span."""
    delays = []
    with chapters(plugin=False) as (annotator, workspace):
        annotator.open(PATH, plugin=False)
        annotator.page.evaluate("""() => {
            addEventListener("keydown", (event) => (window.pressed = event.timeStamp), { capture: true });
            dispatcher.on("doneRendering", null, () => void (window.delay = performance.now() - window.pressed));
        }""")
        for identifier in list(workspace.marks(PATH).pending)[:7]:
            annotator.double_click(identifier)
            annotator.answer("Enter")
            delays.append(annotator.page.evaluate("delay"))
    return delays


def in_reading_view() -> None:
    """Beside the delays, the page's CPU time from each key to the next, which other programs do not inflate."""
    with chapters(view="reading") as (annotator, _):
        page = annotator.page
        annotator.open(PATH)
        page.wait_for_timeout(3000)
        page.evaluate(TIMER)
        session = page.context.new_cdp_session(page)
        session.send("Performance.enable", {"timeDomain": "threadTicks"})
        spent = []
        for key in (*KEYS, None):
            metrics = session.send("Performance.getMetrics")["metrics"]
            spent.append(1000 * next(each["value"] for each in metrics if each["name"] == "TaskDuration"))
            if key:
                annotator.press(key)
                page.wait_for_timeout(700)
        delays, costs = page.evaluate("delays"), [later - earlier for earlier, later in pairwise(spent)]
    report("Key to next suggestion in the reading view, median / worst", _summary(delays), "", "50 ms")
    report("  the page's CPU time for a key, with saving it", _summary(costs))


def in_brats_drawing() -> None:
    stock = in_stock_brat()
    with chapters() as (annotator, workspace):
        page = annotator.page
        annotator.open(PATH)
        page.wait_for_timeout(3000)
        page.evaluate(TIMER)
        for key in KEYS:
            annotator.press(key)
            page.wait_for_timeout(700)
        peer = f"stock Brat {_summary(stock)}"
        report("Key to next suggestion in Luke 1, median / worst", _summary(page.evaluate("delays")), peer, "50 ms")
        page.evaluate(REDRAW)
        page.wait_for_timeout(10_000)
        report("  Brat's redrawing in the next 10 s, which would hold a key up", f"{page.evaluate('drawing'):.0f} ms")

        before = workspace.marks(PATH).human.keys()
        dismissed = "SELECT count(*) FROM dismissed_hints"
        with workspace.project() as project:
            decided = -project.ledger.documents._database.value(dismissed)
            started = time.perf_counter()
            annotator.press(*["Enter"] * 30)
            typed = time.perf_counter() - started
            annotator.saved()
            saved = time.perf_counter() - started
            decided += project.ledger.documents._database.value(dismissed) + len(
                workspace.marks(PATH).human.keys() - before
            )
        report(
            "Decisions saved of 30 quick keys", str(decided), f"typed in {typed:.1f} s, saved in {saved:.1f} s", "30"
        )


if __name__ == "__main__":
    run_parts({"reading": in_reading_view, "drawing": in_brats_drawing}, __doc__)
