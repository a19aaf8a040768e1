"""The paper's five chapters with only their English labels, served to an annotator in a real browser."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.harness import write_document
from benchmarks.projection_corpora import ewondo
from tests.browser.annotator import Annotator
from tests.serving import served
from tests.workspace import Workspace


@contextmanager
def chapters(*, suggestions: bool = True, plugin: bool = True) -> Iterator[tuple[Annotator, Workspace]]:
    """An annotator who has signed in to the collection `bible`, in which nothing is done yet."""
    with tempfile.TemporaryDirectory() as folder:
        workspace = Workspace(Path(folder))
        for document, _ in ewondo():
            write_document(workspace.data / "bible", document)
        workspace.run("add", "bible", "--task", "projection")
        with workspace.project() as project:
            project.configure("bible", blind_share=0 if suggestions else 1)
        workspace.run("suggest")
        with served(workspace) as server, sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
            page = browser.new_page(viewport={"width": 1280, "height": 720}, locale="en")
            if not plugin:
                page.route("**/plugin/**", lambda route: route.abort())
            page.request.post(f"{server.url}login", form={"name": "lead", "password": server.password})
            yield Annotator(page, server.url), workspace
