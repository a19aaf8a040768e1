"""Somebody at the keyboard in Brat's page. The benchmarks use it too, so it counts its keys and clicks."""

import re
from urllib.parse import unquote

from playwright.sync_api import expect

#: Where the characters from one offset to another are in either view, scrolled into view if asked.
_BOX = """([start, end, scroll]) => {
    const range = new Range();
    const reading = document.querySelector(".assist-reads #assist-reading");
    const parts = reading?.querySelectorAll("[data-start]") ?? document.querySelectorAll("#svg .text [data-chunk-id]");
    let offset = 0;
    for (const { firstChild: node, dataset } of parts) {
        if (dataset.start && node.parentNode.closest(".assist-foreign")) continue;
        const characters = Array.from(node.data);
        const units = (count) => characters.slice(0, count).join("").length;
        offset = Number(dataset.start ?? offset);
        if (offset <= start && start < offset + characters.length) range.setStart(node, units(start - offset));
        if (offset < end && end <= offset + characters.length) range.setEnd(node, units(end - offset));
        offset += characters.length;
    }
    const { top, left } = range.getBoundingClientRect();
    if (scroll && reading) reading.scrollBy(left - innerWidth / 2, top - reading.clientHeight / 2);
    else if (scroll) scrollBy(0, top - innerHeight / 2);
    return range.getBoundingClientRect().toJSON();
}"""
#: A point on the label of each stand-in, or on the strip that a cramped one has instead.
_LABELS = """(marks) => marks.map((mark) => {
    const { x, y, width } = mark.getBoundingClientRect();
    return [x + width / 2, mark.matches(".assist-cramped") ? y : y - 9];
})"""


class Annotator:
    def __init__(self, page, url):
        self.page, self.url, self.actions = page, url, 0
        self.name = page.locator("#assist-current .assist-name")
        self.current = page.locator("#assist-current")
        self.left = page.locator("#assist-left")
        self.notice = page.locator("#assist-notice")
        self.trouble = page.locator("#assist-trouble")
        self.reading = page.locator("#assist-reading")

    def open(self, path, *, plugin=True):
        self.page.goto(f"{self.url}index.xhtml#/{path}")
        shown = self.page.locator("html:not(.assist-reads) #svg .text").or_(
            self.reading.get_by_text(unquote(path.split("?")[0]), exact=True)
        )
        expect(shown).to_be_visible()
        if plugin:
            self.saved()
        expect(self.page.locator("#waiter")).to_be_hidden()

    def saved(self):
        """Wait until the server has every step."""
        expect(self.page.locator("#assist-saving")).to_have_text(re.compile("^(Saved|Enregistré)$"))

    def drawn(self):
        """Wait until Brat has drawn every span itself, which pointing at a stand-in's label brings about."""
        self.saved()
        stand_ins = self.page.locator(".assist-new")
        if label := next(((x, y) for x, y in stand_ins.evaluate_all(_LABELS) if y > 50), None):
            self.page.mouse.move(*label)
        expect(stand_ins).to_have_count(0)
        expect(self.page.locator("#waiter")).to_be_hidden()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self.actions += len(key.split("+"))

    def box(self, start, end, *, scroll=False):
        return self.page.evaluate(_BOX, [start, end, scroll])

    def click(self, start):
        """Click the character at an offset."""
        box = self.box(start, start + 1, scroll=True)
        self.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        self.actions += 1

    def drag(self, start, end):
        """Select characters, which in Brat's drawing opens its dialog."""
        first, last = self.box(start, start + 1, scroll=True), self.box(end - 1, end)
        is_vertical = self.page.locator(".assist-traditional.assist-reads").count()
        for box, inset in ((first, 1), (last, -1)):
            x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
            self.page.mouse.move(x if is_vertical else x - inset * (box["width"] / 2 - 1), y, steps=2)
            if box is first:
                self.page.mouse.down()
        self.page.mouse.up()
        self.actions += 1

    def label(self, identifier):
        return self.page.locator(f'rect[data-span-id="{identifier}"]').first

    def double_click(self, identifier):
        """Open Brat's dialog for a span."""
        self.label(identifier).evaluate("label => label.scrollIntoView({block: 'center'})")
        self.label(identifier).dblclick(force=True)
        self.actions += 2

    def answer(self, *keys):
        """Press keys in Brat's dialog, and wait for Brat to draw the result."""
        expect(self.page.locator("#span_form")).to_be_visible()
        old = self.page.query_selector("#svg .text")
        self.press(*keys)
        old.wait_for_element_state("hidden")
        expect(self.page.locator("#waiter")).to_be_hidden()
