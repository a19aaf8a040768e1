"""Nobody vouches for a text, or overwrites a colleague's change, that their page did not show."""

import pytest
from playwright.sync_api import expect

from tests.browser.plugin_site import write

#: Stretches the plugin's wait of a second, so that a slow machine's second press still falls within it.
_LONG_GLANCE = """() => {
    const wait = setTimeout;
    setTimeout = (run, delay, ...rest) => wait(run, delay === 1000 ? 50_000 : delay, ...rest);
}"""


def insert_line(desk):
    path = desk.workspace.data / f"{desk.path}.txt"
    path.write_text("A new line about Boris.\n" + path.read_text())


def test_a_drag_in_a_text_that_has_changed_is_refused_and_the_new_text_is_drawn(desk):
    desk.start("Here is Anna today.\n")
    desk.drag(8, 12)
    expect(desk.page.locator("#span_form")).to_be_visible()
    insert_line(desk)
    desk.press("p", "Enter")
    expect(desk.page.locator("#messages")).to_contain_text("The text has changed since it was shown")
    expect(desk.page.locator("#svg .text")).to_contain_text("Boris")
    assert desk.human() == []
    desk.drag(32, 36)
    desk.answer("p", "Enter")
    assert desk.human() == [("Anna", "Person")]


def test_done_does_not_vouch_for_words_that_were_never_shown(desk):
    desk.start("\ufeffHere is 😀 Anna.\r\n")
    desk.page.route("**/ajax.cgi", lambda route: None)
    insert_line(desk)
    desk.press("Control+Enter")
    expect(desk.notice).to_contain_text("The text has changed since it was shown")
    assert not desk.marks().done


@pytest.mark.parametrize("second", ["key at once", "key in the next document", "click in the next document"])
def test_done_twice_finishes_one_document(desk, second):
    write(desk.workspace, f"still/{second}", "Nobody has read about Boris.\n")
    desk.start("\ufeffHere is 😀 [Person Anna].\r\n")
    before = {path for path in desk.workspace.data.glob("still/*.ann") if b" done" in path.read_bytes()}
    desk.page.clock.install()
    desk.page.evaluate(_LONG_GLANCE)
    desk.press("Control+Enter")
    if "next" in second:
        expect(desk.notice).to_contain_text("is done.")
        expect(desk.left).to_contain_text("left")
    if "click" in second:
        desk.button("done").click(force=True)
    else:
        desk.press("Control+Enter")
    expect(desk.notice).to_contain_text("is done.")
    desk.saved()
    desk.page.clock.fast_forward(60_000)
    expect(desk.button("done")).to_be_enabled()
    after = {path for path in desk.workspace.data.glob("still/*.ann") if b" done" in path.read_bytes()}
    assert after - before == {desk.workspace.ann(desk.path)}
    expect(desk.page.locator("#assist-leftovers")).to_have_count(0)


@pytest.mark.parametrize(
    ("old", "new", "said", "keep", "kind"),
    [
        ("T1\tPerson", "T1\tMisc", "corrected", "theirs", "Misc"),
        ("T1\tPerson", "T1\tMisc", "corrected", "mine", "Location"),
        ("her name", "a ship", "changed", "mine", "Location"),
    ],
)
def test_who_edits_in_brats_dialog_over_a_colleagues_change_is_told_and_chooses(desk, old, new, said, keep, kind):
    desk.start("Here is [Person Anna].\n", "#1\tAnnotatorNotes T1\ther name", "A1\tNickname T1")
    desk.double_click("T1")
    expect(desk.page.locator("#span_form")).to_be_visible()
    ann = desk.workspace.ann(desk.path)
    ann.write_text(ann.read_text().replace(old, new))
    desk.answer("l", "Enter")
    expect(desk.trouble).to_contain_text(f"Somebody else has {said} “Anna” meanwhile. Whose decision should stand?")
    assert new in ann.read_text()
    desk.button(keep).click()
    assert desk.human() == [("Anna", kind)]
    expect(desk.trouble).to_be_hidden()


def test_a_key_does_not_overrule_a_colleagues_acceptance(desk):
    desk.start("Here is [Person? Anna].\n")
    held = []
    desk.page.route("**/plugin/review", lambda route: held.append(route))
    desk.press("l")
    ann = desk.workspace.ann(desk.path)
    ann.write_text(ann.read_text().replace("A1\tSuggested T1\n", ""))
    desk.page.unroute_all()
    expect(desk.trouble).to_contain_text("Somebody else has changed “Anna” meanwhile.")
    assert desk.workspace.human(desk.path) == [("Anna", "Person")]


def test_sentences_that_a_done_document_gained_are_marked_and_in_view(desk):
    desk.start("Nobody came here.\n" * 60)
    path, text = desk.path, desk.workspace.data / f"{desk.path}.txt"
    desk.page.goto("about:blank")
    desk.workspace.run("done", path)
    text.write_text(text.read_text() + "Then Boris came.\n")
    desk.open(path)
    expect(desk.left).to_contain_text("Only the underlined sentences are new")
    expect(desk.page.locator(".assist-unread")).to_be_in_viewport()
    assert desk.highlights(".assist-unread", "Then Boris came.")


def test_a_conflict_copy_can_be_read_but_not_edited(desk):
    desk.start("Here is [Person Anna].\n")
    copy = f"{desk.path}.sync-conflict-20270102-120000-ABCDEFG"
    write(desk.workspace, copy, "There is [Location Anna].\n")
    desk.open(copy, plugin=False)
    expect(desk.page.locator("#svg .text")).to_contain_text("There")
    expect(desk.trouble).to_contain_text("conflict")
    desk.double_click("T1")
    desk.press("m", "Enter")
    expect(desk.page.locator("#messages")).to_contain_text("conflict")
    assert desk.workspace.human(copy) == [("Anna", "Location")]
    desk.page.goto("about:blank")
    desk.errors[:] = [error for error in desk.errors if not error.startswith("Failed to load resource")]
