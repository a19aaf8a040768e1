"""The reading view on the five Ewondo chapters: the verses on a screen of 1280 x 720, and the bytes that it fetches."""

import statistics

from playwright.sync_api import Request

from benchmarks.harness import report
from benchmarks.plugin_setup import chapters
from benchmarks.projection_corpora import ewondo

#: With each verse at the top in turn, as long as the text fills the screen: how many numbered verses are shown whole.
_VERSES_SHOWN = """() => {
    const { clientHeight } = document.querySelector("#assist-reading");
    const rows = [...document.querySelectorAll(".assist-verse:has(.assist-target)")];
    const boxes = rows.map((row) => row.getBoundingClientRect());
    const verses = boxes.filter((box, index) => Number(rows[index].querySelector(".assist-number")?.textContent));
    return verses
        .filter(({ top }) => top + clientHeight <= boxes.at(-1).bottom)
        .map(({ top }) => verses.filter((box) => box.top >= top && box.bottom <= top + clientHeight).length);
}"""
#: In milliseconds: long enough for the documents ahead and the first listing of names to arrive.
_SETTLING = 5000


def main() -> None:
    sizes, shown, visits = list[int](), list[int](), list[float]()

    def count(request: Request) -> None:
        if request.resource_type != "font":
            sizes.append(request.sizes()["responseHeadersSize"] + request.sizes()["responseBodySize"])

    with chapters(view="reading") as (annotator, _):
        annotator.page.on("requestfinished", count)
        for document, _ in ewondo():
            sizes.clear()
            annotator.open(f"bible/{document.name}")
            annotator.page.wait_for_timeout(_SETTLING)
            visits.append(sum(sizes) / 1000)
            shown += annotator.page.evaluate(_VERSES_SHOWN)
    report("Whole verses on a screen, median / least", f"{statistics.median(shown):.0f} / {min(shown)}", "", "10")
    report("A first visit, with three documents ahead and without fonts", f"{visits[0]:.0f} kB", "", "300 kB")
    report("A further document, at most", f"{max(visits[1:]):.0f} kB", "", "30 kB")


if __name__ == "__main__":
    main()
