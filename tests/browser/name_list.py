"""The list of review by name, as an annotator sees it. The benchmarks use it too."""

from playwright.sync_api import expect

#: In milliseconds: a little longer than a screen must be shown before it can be settled.
LOOKING = 550


class NameList:
    def __init__(self, annotator):
        self.annotator, self.dialog = annotator, annotator.page.locator("#assist-places")
        self.places, self.headings = self.dialog.locator(".assist-place"), self.dialog.locator(".assist-heading")
        self.status = self.dialog.get_by_role("status")

    def words(self):
        """The marked words of each place on the screen, once there is a screen."""
        expect(self.dialog).to_be_visible()
        expect(self.dialog).not_to_contain_text("Looking…")
        return self.places.locator("mark").all_text_contents()

    def ticks(self):
        return self.places.locator("input").evaluate_all("boxes => boxes.map(box => box.checked)")

    def look(self):
        self.words()
        self.annotator.page.wait_for_timeout(LOOKING)

    def settle(self):
        self.look()
        self.annotator.press("Enter")
