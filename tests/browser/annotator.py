"""Somebody at the keyboard in Brat's page. The benchmarks use it too, so it counts its keys and clicks."""

from playwright.sync_api import expect

#: Where Brat has drawn the characters from one offset to another, scrolled into view if asked.
_BOX = """([start, end, scroll]) => {
    const range = new Range();
    let offset = 0;
    for (const { firstChild: node } of document.querySelectorAll("#svg .text [data-chunk-id]")) {
        const characters = Array.from(node.data);
        const units = (count) => characters.slice(0, count).join("").length;
        if (offset <= start) range.setStart(node, units(start - offset));
        if (offset < end) range.setEnd(node, units(end - offset));
        offset += characters.length;
    }
    if (scroll) scrollBy(0, range.getBoundingClientRect().top - innerHeight / 2);
    return range.getBoundingClientRect().toJSON();
}"""


class Annotator:
    def __init__(self, page, url):
        self.page, self.url, self.actions = page, url, 0
        self.name = page.locator("#assist-current .assist-name")
        self.current = page.locator("#assist-current")
        self.left = page.locator("#assist-left")
        self.notice = page.locator("#assist-notice")
        self.trouble = page.locator("#assist-trouble")

    def open(self, path, *, plugin=True):
        self.page.goto(f"{self.url}index.xhtml#/{path}")
        expect(self.page.locator("#svg .text")).to_be_visible()
        if plugin:
            self.saved()
        expect(self.page.locator("#waiter")).to_be_hidden()

    def saved(self):
        """Wait until the server has every step."""
        expect(self.page.locator("#assist-saving")).to_have_text("Saved")

    def drawn(self):
        """Wait until Brat has drawn every span itself, which pointing at a stand-in's label brings about."""
        self.saved()
        stand_ins = self.page.locator(".assist-new")
        boxes = stand_ins.evaluate_all("marks => marks.map(mark => mark.getBoundingClientRect().toJSON())")
        if box := next((box for box in boxes if box["y"] > 50), None):
            self.page.mouse.move(box["x"] + box["width"] / 2, box["y"] - 9)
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
        """Select characters, which opens Brat's dialog."""
        first, last = self.box(start, start + 1, scroll=True), self.box(end - 1, end)
        self.page.mouse.move(first["left"] + 1, first["y"] + first["height"] / 2)
        self.page.mouse.down()
        self.page.mouse.move(last["right"] - 1, last["y"] + last["height"] / 2, steps=2)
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
