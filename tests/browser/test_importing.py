"""An import from its preview to taking it back, in English and in French."""

import json

import pytest
from playwright.sync_api import expect

from tests.serving import served
from tests.workspace import Workspace

WORDS = {
    "en": ("Preview", "Update the preview", "Import", "Take back", "Taken back", "1 is updated.", "likely duplicate"),
    "fr": (
        "Aperçu",
        "Actualiser l’aperçu",
        "Importer",
        "Annuler l’import",
        "Annulé",
        "1 est mis à jour.",
        "doublon probable",
    ),
}
STORY = "We met zorblat at the quay before the rain began.\nThe boat had left without us an hour earlier.\n"


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    workspace = Workspace(tmp_path_factory.mktemp("importing") / "project")
    for language in WORDS:
        for name, task in (("news", "text"), ("verses", "projection")):
            workspace.run("add", f"{name}-{language}", "--task", task)
            workspace.run("models", f"{name}-{language}", "--pause")
    return workspace


@pytest.fixture(scope="module")
def server(project):
    with served(project) as server:
        yield server


@pytest.fixture(params=WORDS)
def language(request, page, server, sign_in):
    sign_in(server)
    page.on("dialog", lambda dialog: dialog.accept())
    if request.param == "fr":
        press(page, "Français")
    return request.param


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name, exact=True).first.click()


def choose(field, **files):
    field.set_input_files(
        [{"name": name, "mimeType": "text/plain", "buffer": text.encode()} for name, text in files.items()]
    )


def test_swapped_sides_are_mended_in_the_preview_and_the_rest_of_a_chapter_joins_it(page, server, project, language):
    preview, update, import_, take_back, taken_back, updated, _ = WORDS[language]
    chapter = project.data / f"verses-{language}/MAT-002.txt"
    page.goto(f"{server.url}upload/verses-{language}")
    for number, (english, ewondo) in enumerate(
        (("Jesus was born.", "Yesus abiali."), ("Herod heard.", "Herodes awog.")), 1
    ):
        choose(page.locator("[name=source]"), **{"ewo.tsv": f"MAT 2:{number}\t{ewondo}\n"})
        choose(page.locator("[name=target]"), **{"en.tsv": f"MAT 2:{number}\t{english}\n"})
        press(page, preview)
        expect(page.locator("td .words")).to_have_text([ewondo, english])
        page.check("[name=swapped]")
        press(page, update)
        page.reload()
        expect(page.locator("td .words")).to_have_text([english, ewondo])
        assert chapter.exists() == (number == 2)
        press(page, import_)
    expect(page.get_by_role("status")).to_contain_text(updated)
    assert chapter.read_text() == "MAT 2\n\n1\nJesus was born.\n\nYesus abiali.\n\n2\nHerod heard.\n\nHerodes awog.\n\n"
    press(page, take_back)
    assert chapter.read_text() == "MAT 2\n\n1\nJesus was born.\n\nYesus abiali.\n\n"
    press(page, take_back)
    expect(page.get_by_text(taken_back, exact=True)).to_have_count(2)
    assert not chapter.exists()


def test_likely_duplicate_is_shown_and_predictions_reach_the_annotator_and_go_again(page, server, project, language):
    preview, _, import_, take_back, _, _, duplicate = WORDS[language]
    name = f"news-{language}"
    page.goto(f"{server.url}upload/{name}")
    choose(page.locator("[name=files]"), **{"a.txt": f"3 May\n{STORY}", "b.txt": f"9 May\n{STORY}"})
    press(page, preview)
    expect(page.get_by_role("status")).to_contain_text(duplicate)
    page.get_by_role("button", name=import_, exact=True).dblclick()
    expect(page.locator(".notice.done")).to_be_visible()
    expect(page.locator("tbody tr")).to_have_count(1)
    page.locator("main summary").click()
    line = json.dumps({"text": STORY.splitlines()[0], "label": [[7, 14, "PER"]]})
    choose(page.locator("[name=predictions]"), **{"p.jsonl": line})
    page.fill("[name=system]", "<spaCy>")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    expect(page.locator("mark")).to_have_text("zorblat Person")
    press(page, import_)
    page.goto(f"{server.url}index.xhtml#/{name}/a")
    expect(page.get_by_text({"en": "Suggested by <spaCy>", "fr": "Suggéré par <spaCy>"}[language])).to_be_visible()
    page.goto(f"{server.url}upload/{name}")
    press(page, take_back)
    assert (project.pending(f"{name}/a"), project.human(f"{name}/a")) == ([], [])
