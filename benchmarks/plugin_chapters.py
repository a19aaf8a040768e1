"""Actions and screens that bring the five Ewondo chapters, both sides, from no labels at all to the authors' labels.

A script plays an annotator who makes no mistakes, in a real browser at 1280 x 720. A key, a click or a drag is one
action, and so is a held Ctrl, Shift or Alt. Every verse is read in every tool. The screens of a chapter are its first,
and the distance that must be scrolled, either way, to reach each action and the end, in heights of the visible text.

    python -m benchmarks.plugin_chapters [--earlier CHECKOUT] [stock] [earlier] [documents] [names]
"""

import argparse
import json
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote

from playwright.sync_api import expect

from benchmarks.harness import report
from benchmarks.plugin_setup import TYPES, annotating, new_project
from benchmarks.projection_corpora import ewondo
from brat_plugin.standoff.annotations import Annotations
from ner.spans import Span, overlap
from ner.tokens import TOKEN
from tests.browser.annotator import Annotator
from tests.browser.name_list import NameList

#: In seconds: how long a file must rest before the annotator goes on, and the pause after a chapter.
REST, PAUSE = 0.8, 5
#: Of the text in either view: how far down the window its top is, its height, and how much of it is visible at once.
_LAYOUT = """() => {
    const reading = document.querySelector(".assist-reads #assist-reading");
    const boxOf = (selector) => document.querySelector(selector)?.getBoundingClientRect();
    if (reading) return [boxOf("#assist-reading").top - reading.scrollTop, reading.scrollHeight, reading.clientHeight];
    const { top, height } = boxOf("#svg svg");
    return [top, height, (boxOf("#assist-bar")?.top ?? innerHeight) - boxOf("#mainHeader").height];
}"""

_IS_CUT = """([x, y]) => {
    const line = document.elementFromPoint(x, y)?.closest("p");
    return !line || (line.scrollWidth > line.clientWidth && x > line.getBoundingClientRect().right - 20);
}"""


class Run:
    """One annotator's way through the chapters with a plugin."""

    def __init__(self, annotator: Annotator, folder: Path) -> None:
        self.annotator, self.page, self.folder, self.screens = annotator, annotator.page, folder, 0.0
        self.chapters = {each.document.name: each.done() for each in ewondo()}
        self._scrolled, self._has_reached_end = 0.0, False

    def by_name(self) -> None:
        """Retype or reject what is wrong, a whole name at once if it can be. Wrong bounds are left for the document."""
        names = NameList(self.annotator)
        self.annotator.press("Shift+N")
        while names.words():
            for section in names.dialog.locator("section").all():
                rows = section.locator(".assist-place").all()
                keys = [self._remedy(*json.loads(row.get_attribute("data-place"))) for row in rows]
                if len(set(keys)) == 1:
                    rows, keys = [section.locator(".assist-heading")], keys[:1]
                for row, key in zip(rows, keys, strict=True):
                    if key is not None:
                        row.click()
                        self.annotator.actions += 1
                        self.annotator.press(*key)
            names.settle()
            self.screens += 1
            self.annotator.saved()
        self.annotator.press("Escape")

    def by_document(self) -> None:
        """In the order in which Done opens them."""
        for left in reversed(range(len(self.chapters))):
            name = unquote(self.page.url).rpartition("/")[2].partition("?")[0]
            self.annotator.open(f"bible/{name}")
            self._label(name)
            self.annotator.press("Control+Enter")
            if left:
                self.page.wait_for_url(lambda url, name=name: name not in url)
            self.page.wait_for_timeout(1000 * PAUSE)
            marks = self._marks(name)
            assert marks.done and sorted(line.span for line in marks.entities.values()) == [*self.chapters[name].spans]
            print(f"    after {name}: {self.annotator.actions} actions, {self.screens:.1f} screens", flush=True)

    def _remedy(self, name: str, start: int, end: int, kind: str) -> str | None:
        """The key that follows a click on a place, which is none if the click only unticks it. None if it is right."""
        wanted = next((span for span in self.chapters[name].spans if overlap(span, (start, end))), None)
        if wanted is None:
            return "x"
        return None if wanted == (start, end, kind) else _key(wanted) * (wanted.bounds == (start, end))

    def _label(self, name: str) -> None:
        """Mend what is wrong in reading order, and accept the rest with one command.

        A plugin without Shift+A has A, and the source names that A leaves are accepted one by one.
        """
        chapter, tries = self.chapters[name], Counter[object]()
        wanted, self._scrolled, self._has_reached_end = set(chapter.spans), 0, False
        both_sides = self.page.locator('[data-command="both-sides"]')
        while True:
            marks = self._rested(name)
            present = {line.span for line in marks.entities.values()}
            pending = sorted(line.span for line in marks.pending.values())
            if faults := wanted ^ present:
                first = min(faults)
                span = next((each for each in sorted(wanted - present) if overlap(each, first)), None)
                tries[first] += 1
                assert tries[first] < 5, f"{name}: {first} cannot be mended"
                self._look_at(first.start)
                self._mend(chapter.text, span, first, present, is_retry=tries[first] > 1)
            elif chapter.on("target", pending) or (pending and both_sides.count()):
                if not self._has_reached_end:
                    self._look_at(None)
                takes_both = both_sides.count() and chapter.on("source", pending)
                expect(both_sides if takes_both else self.page.locator('[data-command="all"]')).to_be_enabled()
                self.annotator.press("Shift+A" if takes_both else "a")
            elif pending:
                self._look_at(pending[0].start)
                self.annotator.click(pending[0].start)
                self.annotator.press("Enter")
            else:
                break
        if not self._has_reached_end:
            self._look_at(None)
        self.screens += 1

    def _mend(self, text: str, span: Span | None, fault: Span, present: set[Span], *, is_retry: bool) -> None:
        """Remove the fault, or put the span in its place. A first click on a hinted name reaches only the hint."""
        annotator = self.annotator
        self._unfold(text, span or fault)
        if span is None:
            annotator.click(fault.start)
            return annotator.press("x")
        words = [match.span() for match in TOKEN.finditer(text) if match[0][0].isalnum()]
        under = [each.bounds for each in present if overlap(each, span)]
        if not is_retry and (under == [span.bounds] or (not under and span.bounds in words)):
            annotator.click(span.start)
            return annotator.press(_key(span))
        if not self.page.locator(".assist-reads").count():
            annotator.drag(*span.bounds)
            chosen = self.page.locator("#span_form input[type=radio]:checked").get_attribute("value")
            return annotator.answer(*span.type[0].lower() * (chosen != span.type), "Enter")
        starts, ends = zip(*words, strict=True)
        if span.start in starts and span.end in ends:
            annotator.drag(*span.bounds)
        else:
            self._drag_letters(span)
        return annotator.press(_key(span))

    def _drag_letters(self, span: Span) -> None:
        """With Alt held. The mouse goes too far and comes back, since a drag over one narrow letter is a click."""
        mouse, first = self.page.mouse, self.annotator.box(span.start, span.start + 1, scroll=True)
        last = self.annotator.box(span.end - 1, span.end)
        self.page.keyboard.down("Alt")
        mouse.move(*_middle(first))
        mouse.down()
        mouse.move(last["right"] + 20, _middle(last)[1])
        mouse.move(*_middle(last))
        mouse.up()
        self.page.keyboard.up("Alt")
        self.annotator.actions += 2

    def _unfold(self, text: str, span: Span) -> None:
        """The reading view cuts the source of a verse without names short, until it is clicked."""
        if self.page.locator(".assist-reads").count():
            box = self.annotator.box(span.end - 1, span.end, scroll=True)
            if self.page.evaluate(_IS_CUT, _middle(box)):
                self.annotator.click(text.rfind("\n", 0, span.start) + 1)

    def _look_at(self, offset: int | None) -> None:
        """Scroll no further than it takes to see the character at an offset, or else the end of the text."""
        top, height, visible = self.page.evaluate(_LAYOUT)
        box = None if offset is None else self.annotator.box(offset, offset + 1)
        upper, lower = (box["top"] - top, box["bottom"] - top) if box else (height, height)
        position = min(max(self._scrolled, lower - visible), upper)
        self.screens += abs(position - self._scrolled) / visible
        self._scrolled, self._has_reached_end = position, self._has_reached_end or offset is None

    def _marks(self, name: str) -> Annotations:
        return Annotations.parse((self.folder / f"{name}.ann").read_bytes())

    def _rested(self, name: str) -> Annotations:
        """The file once the sidecar has reacted, and the page shows it."""
        self.annotator.saved()
        while True:
            marks = self._marks(name)
            time.sleep(REST)
            with self.page.expect_response("**/plugin/review"):
                self.page.evaluate("dispatchEvent(new Event('online'))")
            if self._marks(name).lines == marks.lines:
                self.page.evaluate("new Promise((resolve) => setTimeout(resolve, 50))")
                return marks


def _middle(box: dict[str, float]) -> tuple[float, float]:
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def _key(span: Span) -> str:
    return str(TYPES.index(span.type) + 1)


def in_stock_brat() -> tuple[int, float]:
    """Nothing reacts to this annotator, so the actions follow from the labels; `plugin_keys` plays them for a chapter.

    A name takes a drag and Enter, and a key if its type is not the last one's. The next chapter takes a key.
    """
    chapters = [each.done() for each in ewondo()]
    types = [TYPES[0], *(span.type for chapter in chapters for span in chapter.spans)]
    actions, screens = sum(2 + (one != other) for one, other in pairwise(types)) + len(chapters) - 1, 0.0
    with new_project(chapters, suggest=False) as root, annotating(root, plugin=False) as annotator:
        for chapter in chapters:
            annotator.page.goto("about:blank")
            annotator.open(f"bible/{chapter.name}", plugin=False)
            _, height, visible = annotator.page.evaluate(_LAYOUT)
            screens += max(height / visible, 1)
    return actions, screens


@contextmanager
def _from_no_labels(checkout: Path | None) -> Iterator[Run]:
    empty = [replace(each.document, spans=()) for each in ewondo()]
    with new_project(empty, checkout) as root, annotating(root, checkout, view="reading") as annotator:
        annotator.page.goto(f"{annotator.url}continue/bible")
        annotator.saved()
        yield Run(annotator, root / "data/bible")


def with_plugin(checkout: Path | None = None, *, by_name: bool = False) -> tuple[int, float]:
    with _from_no_labels(checkout) as run:
        if by_name:
            run.by_name()
            print(f"    after the names: {run.annotator.actions} actions, {run.screens:.0f} screens", flush=True)
        run.by_document()
        return run.annotator.actions, run.screens


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--earlier", type=Path, metavar="CHECKOUT", help="a checkout of an earlier release")
    parser.add_argument("ways", nargs="*", metavar="WAY", help="stock, earlier, documents or names; all by default")
    options = parser.parse_args()
    ways = {
        "stock": ("stock Brat", in_stock_brat),
        **({"earlier": ("the earlier plugin", lambda: with_plugin(options.earlier))} if options.earlier else {}),
        "documents": ("the reading view", with_plugin),
        "names": ("by name, then the reading view", lambda: with_plugin(by_name=True)),
    }
    if unknown := set(options.ways) - ways.keys():
        parser.error(f"no way is called {min(unknown)}, or it needs --earlier")
    for way in options.ways or ways:
        what, measure = ways[way]
        actions, screens = measure()
        target = "a tenth / half of stock Brat's" * (way in ("documents", "names"))
        report(f"Actions / screens for five chapters: {what}", f"{actions} / {screens:.1f}", "", target)


if __name__ == "__main__":
    main()
