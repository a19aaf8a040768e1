"""A collection of verses called `bible`, served to an annotator in a real browser by this checkout or another."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from benchmarks.harness import COMMAND, write_document
from benchmarks.projection_corpora import ewondo
from ner.documents import Document
from tests.browser.annotator import Annotator
from tests.serving import running
from tests.workspace import Workspace

#: The template's types, and one more that the authors used.
TYPES = ("Person", "Location", "Organization", "Misc", "Hour")

expect.set_options(timeout=60_000)


def _command(root: Path, checkout: Path | None, *words: object) -> list[str]:
    path = f"PYTHONPATH={checkout.resolve() if checkout else os.environ.get('PYTHONPATH', '')}"
    return ["env", path, COMMAND, "-C", str(root), *map(str, words)]


def run(root: Path, *words: object, checkout: Path | None = None) -> str:
    return subprocess.run(_command(root, checkout, *words), check=True, capture_output=True, text=True).stdout


@contextmanager
def new_project(documents: Iterable[Document], checkout: Path | None = None, *, suggest: bool = True) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        run(root := Path(folder), "init", root, checkout=checkout)
        for document in documents:
            write_document(root / "data/bible", document)
        run(root, "add", "bible", "--task", "projection", checkout=checkout)
        types, keys = (root / "data/bible" / name for name in ("annotation.conf", "kb_shortcuts.conf"))
        if "\nHour\n" not in types.read_text():
            types.write_text(types.read_text().replace("\nMisc\n", "\nMisc\nHour\n"))
            keys.write_text(keys.read_text() + "H Hour\n")
        if suggest:
            run(root, "suggest", checkout=checkout)
        yield root


@contextmanager
def annotating(
    root: Path, checkout: Path | None = None, *, plugin: bool = True, view: str = "brat"
) -> Iterator[Annotator]:
    """An annotator who has signed in. `view` is `brat` or `reading`."""
    password = "for the benchmark only"
    adding = _command(root, checkout, "user", "add", "lead", "--role", "lead", "--ask")
    subprocess.run(adding, input=f"{password}\n" * 2, check=True, capture_output=True, text=True)
    serving = running(_command(root, checkout, "serve", "--port", 0), root / "serve.log")
    with serving as (url, _), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        page = browser.new_page(viewport={"width": 1280, "height": 720}, locale="en")
        page.add_init_script(f"try {{ localStorage['brat-assist view'] = '{view}'; }} catch {{}}")
        if not plugin:
            page.route("**/plugin/**", lambda route: route.abort())
            # The sidecar's page leaves it to the plugin to start Brat.
            page.add_init_script("addEventListener('DOMContentLoaded', () => window.startBrat?.())")
        page.request.post(f"{url}login", form={"name": "lead", "password": password})
        yield Annotator(page, url)


@contextmanager
def chapters(
    *, suggestions: bool = True, plugin: bool = True, view: str = "brat"
) -> Iterator[tuple[Annotator, Workspace]]:
    """The paper's five chapters with only their English labels, in which nothing is done yet."""
    with tempfile.TemporaryDirectory() as folder:
        workspace = Workspace(Path(folder))
        for document, _ in ewondo():
            write_document(workspace.data / "bible", document)
        workspace.run("add", "bible", "--task", "projection")
        with workspace.project() as project:
            project.configure("bible", blind_share=0 if suggestions else 1)
        workspace.run("suggest")
        with annotating(workspace.root, plugin=plugin, view=view) as annotator:
            yield annotator, workspace
