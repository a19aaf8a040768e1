"""From a pinned test set to a release and a tagger, in Chromium."""

import zipfile

from playwright.sync_api import expect

import brat_assist
from tests.server.conftest import LESSONS
from tests.serving import eventually, served


def test_a_lead_pins_a_test_set_releases_twice_and_passes_the_tagger_on(workspace, page, sign_in, tmp_path):
    def press(label, role="button"):
        with page.expect_navigation():
            page.get_by_role(role, name=label, exact=True).first.click()

    def download(label, name):
        with page.expect_download() as started:
            page.get_by_role("link", name=label, exact=True).first.click()
        started.value.save_as(tmp_path / name)
        return tmp_path / name

    def is_scored():
        page.goto(f"{server.url}scores/c")
        return page.get_by_role("heading", name="On the test set").count()

    workspace.write("c/train/a", LESSONS * 3)
    workspace.write("c/test/b", "Yesterday [Person Emil] flew to [Location Riga] again.\n")
    workspace.write("new/a", "Yesterday Anna flew to Lima again.\n")
    for name in ("c", "new"):
        workspace.run("add", name, "--task", "text")
    workspace.run("done", "c")
    with served(workspace) as server:
        sign_in(server)
        page.goto(f"{server.url}scores/c")
        press("Pin the test split")
        expect(page.get_by_role("status")).to_contain_text("The test set has 1 document.")
        eventually(is_scored)

        press("Releases", "link")
        for label, value in (("Version", "1.0"), ("Language code or name", "en"), ("Licence", "cc-by-4.0")):
            page.get_by_label(label).fill(value)
        press("Make the release")
        assert "Emil\tB-Person" in zipfile.ZipFile(download("Download", "1.zip")).read("conll/test.conll").decode()
        workspace.delete("c/test/b", "Riga")
        page.get_by_label("Version").fill("1.1")
        press("Make the release")
        press("Changes since 1.0", "link")
        expect(page.locator("main table")).to_contain_text("names removed: Riga (Location)")

        press("Export", "link")
        file = download("Download the tagger", "c.tagger")
        assert "pinned test set" in brat_assist.load_tagger(file).card
        page.goto(f"{server.url}training/new")
        page.get_by_label("Tagger file").set_input_files(file)
        press("Start from it")
        eventually(lambda: workspace.pending("new/a") == [("Anna", "Person"), ("Lima", "Location")])
