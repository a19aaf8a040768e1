"""Keys and clicks that bring the Ewondo side of Acts 1 to the authors' labels, given the English ones.

A script plays the annotator in a real browser. It makes no mistakes, works in reading order, and takes the cheapest way
that each tool offers. A drag counts one, a double click two, and scrolling nothing. Each run must end with exactly the
authors' labels in the file.
"""

from collections.abc import Iterator

from benchmarks.harness import report
from benchmarks.plugin_setup import chapters
from benchmarks.projection_corpora import ewondo
from brat_plugin.standoff import Line
from ner.spans import Span, overlap
from ner.tokens import TOKEN
from tests.browser.annotator import Annotator
from tests.workspace import Workspace

NAME = "Acts1-en-ewo"
#: How long the annotator reads after a correction, in milliseconds. The sidecar acts on it meanwhile.
READING = 700


class Chapter:
    def __init__(self, annotator: Annotator, workspace: Workspace, *, plugin: bool) -> None:
        self.annotator, self._workspace = annotator, workspace
        self.document, self.wanted = next(each for each in ewondo() if each.document.name == NAME)
        self._words = [match.span() for match in TOKEN.finditer(self.document.text) if match[0][0].isalnum()]
        annotator.page.on("dialog", self._confirm)
        annotator.open(f"bible/{NAME}", plugin=plugin)

    def lines(self, status: str) -> list[Line]:
        """The `pending` or `human` entities of the Ewondo side, in text order."""
        lines = getattr(self._workspace.marks(f"bible/{NAME}"), status).values()
        return sorted((line for line in lines if self.document.on("target", [line.span])), key=lambda line: line.span)

    def work(self, *, skipping: bool = False) -> Iterator[tuple[Line | None, Span | None]]:
        """Each suggestion with the span that it should be, and each missed span. `skipping` passes over right ones."""
        while True:
            pending = self.lines("pending")
            missing = set(self.wanted) - {line.span for line in self.lines("human")}
            right = {line.span for line in pending} & missing
            pairs: list[tuple[Line | None, Span | None]] = []
            for line in pending:
                nearby = [line.span] if line.span in right else sorted(missing - right)
                pairs.append((line, next((span for span in nearby if overlap(span, line.span)), None)))
            pairs += [(None, span) for span in missing - {span for _, span in pairs}]
            pairs = [(line, span) for line, span in pairs if not (skipping and span in right)]
            if not pairs:
                return
            yield min(pairs, key=lambda pair: pair[1] or pair[0].span)

    def moves(self, old: tuple[int, int], new: Span) -> list[str] | None:
        """The keys that resize one span to another, unless it cuts a word."""
        starts, ends = zip(*self._words, strict=True)
        if new.start not in starts or new.end not in ends:
            return None
        left, right = starts.index(old[0]) - starts.index(new.start), ends.index(new.end) - ends.index(old[1])
        return ["s"] * left + ["g"] * right + ["d"] * -left + ["f"] * -right

    def word_at(self, offset: int) -> tuple[int, int]:
        return next(word for word in self._words if word[1] > offset)

    def select(self, span: Span) -> None:
        """Add a span in Brat's dialog, which remembers the last type."""
        self.annotator.drag(*span.bounds)
        chosen = self.annotator.page.locator("#span_form input[type=radio]:checked").get_attribute("value")
        self.annotator.answer(*span.type[0].lower() * (chosen != span.type), "Enter")

    def count(self) -> int:
        assert not self.lines("pending")
        assert [line.span for line in self.lines("human")] == self.wanted
        return self.annotator.actions

    def _confirm(self, dialog) -> None:
        self.annotator.actions += 1
        dialog.accept()


def in_stock_brat(*, suggestions: bool) -> int:
    with chapters(suggestions=suggestions, plugin=False) as (annotator, workspace):
        chapter = Chapter(annotator, workspace, plugin=False)
        for line, span in chapter.work():
            if line and not annotator.label(line.id).count():
                annotator.page.reload()  # Stock Brat shows a new suggestion only after the next edit. Not counted.
            if span and not (line and line.span.bounds == span.bounds):
                chapter.select(span)
            else:
                annotator.double_click(line.id)
                annotator.answer(*([*span.type[0].lower() * (span.type != line.type), "Enter"] if span else ["Delete"]))
            annotator.page.wait_for_timeout(READING * (suggestions and not (line and line.span == span)))
        return chapter.count()


def with_plugin(*, one_by_one: bool) -> int:
    """Either every suggestion gets a key, or only the wrong ones do and one key accepts the rest."""
    with chapters() as (annotator, workspace):
        chapter = Chapter(annotator, workspace, plugin=True)
        for line, span in chapter.work(skipping=not one_by_one):
            bounds = line.span.bounds if line else chapter.word_at(span.start)
            moves = chapter.moves(bounds, span) if span else []
            if moves is None:
                chapter.select(span)
            else:
                if not _is_in_focus(annotator, bounds):
                    annotator.click(bounds[0])
                annotator.press(*moves, span.type[0].lower() if span else "x")
            annotator.saved()
            annotator.page.wait_for_timeout(READING * (not (line and line.span == span)))
        if chapter.lines("pending"):
            annotator.page.wait_for_timeout(3 * READING)
            annotator.press("a")
            annotator.saved()
        return chapter.count()


def _is_in_focus(annotator: Annotator, bounds: tuple[int, int]) -> bool:
    ring, box = annotator.page.locator(".assist-focus").first, annotator.box(bounds[0], bounds[0] + 1)
    at = ring.bounding_box() if ring.count() else None
    return bool(at and abs(at["x"] - box["x"]) < 4 and abs(at["y"] - box["y"]) < 4)


def main() -> None:
    by_hand = in_stock_brat(suggestions=False)
    report("Keys and clicks for Acts 1: stock Brat, no suggestions", str(by_hand))
    for what, count, target in (
        ("stock Brat, with suggestions", lambda: in_stock_brat(suggestions=True), ""),
        ("the plugin, a key for each suggestion", lambda: with_plugin(one_by_one=True), ""),
        ("the plugin, mending what is wrong and accepting the rest", lambda: with_plugin(one_by_one=False), "20%"),
    ):
        actions = count()
        report(f"  {what}", str(actions), f"{actions / by_hand:.0%} of the first", target)


if __name__ == "__main__":
    main()
