"""Every mistake can be taken back: across Done, a reload, a colleague and a dead link."""

import pytest
from playwright.sync_api import expect

from server.team.accounts import Accounts
from tests.browser.name_list import LOOKING
from tests.browser.plugin_site import Desk, write
from tests.serving import eventually

NEWS = "[Person? Anna] met [Person? Boris] on [Person? Monday] in [Location? Lima].\n"
VERSES = (
    "1\nThen Peter spoke.\n\nNdò Petrus angakòbò.\n\n2\nHe praised Bartholomew.\n\nangalugu nyè.\n\n"
    "3\nThen Philip slept.\n\nNdò Filipus angabòmbò.\n"
)


@pytest.fixture
def collection(desk, request):
    """A collection of its own, so that the queue and the undo stack hold only what the test puts there."""
    name, task = request.node.name[5:45].replace("[", "-").replace("]", ""), getattr(request, "param", "text")
    desk.workspace.run("add", name, "--task", task)
    with desk.workspace.project() as project:
        project.configure(name, auto_train=False)
    return name


@pytest.fixture
def verses(desk, collection):
    desk.path = f"{collection}/one"
    write(
        desk.workspace,
        f"{collection}/taught.en",
        "1 We saw [Person Peter], [Person Philip] and [Person Bartholomew].\n",
    )
    write(desk.workspace, desk.path, VERSES)
    eventually(lambda: ("Petrus", "Person") in desk.workspace.pending(desk.path))
    desk.open(desk.path)
    expect(desk.page.locator(".assist-hint")).to_have_count(1)


projection = pytest.mark.parametrize("collection", ["projection"], indirect=True)


def undoes(desk):
    return desk.page.locator("#assist-undo")


def test_z_in_the_next_document_takes_done_back_and_opens_that_document(desk, collection):
    write(desk.workspace, other := f"{collection}/b", "Here [Person? Anna] sang with [Person? Clara].\n")
    desk.start(NEWS, at=f"{collection}/a")
    expect(undoes(desk)).to_be_empty()
    desk.press("n")
    expect(desk.page.locator("#assist-places .assist-place")).to_have_count(2)
    desk.page.wait_for_timeout(LOOKING)
    desk.press("Enter")
    expect(undoes(desk)).to_have_text("Z undoes marking “Anna” in 2 places")
    desk.press("a", "Control+Enter")
    expect(desk.name).to_have_text("Clara")
    expect(undoes(desk)).to_have_text("Z undoes finishing a")
    desk.press("z")
    expect(desk.page.locator("#svg .text")).to_contain_text("Boris")
    expect(desk.notice).to_have_text("Undone: finishing a.")
    assert (desk.marks().done, len(desk.human()), desk.workspace.human(other)) == (False, 4, [("Anna", "Person")])
    expect(undoes(desk)).to_have_text("Z undoes accepting 3 suggestions")


def test_z_after_reopening_brings_back_what_done_rejected(desk, collection):
    desk.start(NEWS, at=f"{collection}/a")
    suggested = desk.pending()
    desk.press("Enter", "Enter", "Control+Enter", "x")
    expect(desk.left).to_have_text("✓ Done")
    desk.press("r")
    expect(desk.left).to_have_text("0 left")
    desk.press("z")
    expect(desk.left).to_have_text("2 left")
    assert (desk.human(), desk.pending()) == (suggested[:2], suggested[2:])


@projection
def test_a_dismissed_hint_returns_after_a_reload(desk, verses):
    desk.press("Enter")
    expect(desk.current).to_contain_text("has no counterpart")
    desk.press("x")
    accepted = desk.human()
    desk.page.reload()
    expect(undoes(desk)).to_have_text("Z undoes dismissing 1 hint")
    desk.press("z")
    expect(desk.page.locator(".assist-hint")).to_have_count(1)
    assert desk.human() == accepted == [("Peter", "Person"), ("Petrus", "Person")]


@projection
def test_undoing_an_acceptance_in_brats_dialog_takes_the_source_back_too(desk, verses):
    before = desk.pending()
    desk.double_click(desk.workspace.id_of(desk.path, "Petrus"))
    desk.answer("Enter")
    assert desk.human() == [("Peter", "Person"), ("Petrus", "Person")]
    desk.press("z")
    assert (desk.human(), desk.pending()) == ([], before)


@projection
def test_rejecting_a_clicked_hint_dismisses_it_and_keeps_the_source_span(desk, verses):
    before = desk.pending()
    desk.click(VERSES.index("Bartholomew") + 3)
    desk.button("reject").click()
    expect(desk.page.locator(".assist-hint")).to_have_count(0)
    assert desk.pending() == before and ("Bartholomew", "Person") in before


@projection
def test_shift_a_also_accepts_source_names_without_a_counterpart_as_one_step(desk, verses):
    before = desk.pending()
    desk.press("a")
    assert desk.pending() == [("Bartholomew", "Person")]
    desk.press("z", "Shift+A")
    assert (desk.human(), desk.pending()) == (before, [])
    desk.press("z")
    assert (desk.human(), desk.pending()) == ([], before)


@projection
def test_a_types_key_on_a_hint_is_about_its_source_name(desk, verses):
    desk.click(VERSES.index("Bartholomew") + 3)
    desk.press("l")
    assert desk.human() == [("Bartholomew", "Location")]


def test_z_in_a_done_document_changes_nothing_until_it_is_reopened(desk, collection):
    desk.start("[Person? Anna] sang.\n", at=f"{collection}/a")
    desk.press("Enter")
    desk.saved()
    desk.workspace.run("done", desk.path)
    expect(desk.left).to_have_text("✓ Done")
    desk.press("z")
    expect(desk.notice).to_contain_text("is done. Reopen it first.")
    assert (desk.human(), desk.marks().done) == ([("Anna", "Person")], True)
    desk.press("r")
    expect(desk.notice).to_contain_text("Only the person who finished a, or a lead, can reopen it.")
    expect(desk.trouble).to_be_hidden()
    desk.workspace.run("done", "--undo", desk.path)
    expect(desk.left).to_have_text("0 left")
    desk.press("z")
    assert (desk.pending(), desk.marks().done) == ([("Anna", "Person")], False)


def test_the_suggestions_of_a_word_go_everywhere_when_its_marking_is_undone(desk, collection):
    write(desk.workspace, other := f"{collection}/b", "We like Rain a lot.\n")
    desk.open(other)
    desk.start("Some Rain fell.\nMore Rain came.\n", at=f"{collection}/a")
    desk.click(6)
    desk.press("p")
    expect(desk.left).to_have_text("1 left")
    eventually(lambda: desk.workspace.pending(other))
    desk.press("z")
    expect(desk.left).to_have_text("0 left")
    eventually(lambda: not desk.workspace.pending(other))


@pytest.mark.parametrize(("key", "kind"), [("Shift+K", "Location"), ("Shift+T", "Organization")])
def test_the_later_of_two_decisions_is_told_and_chooses(desk, browser, key, kind):
    with desk.workspace.project() as project:
        password = Accounts(project).add(name := f"bob-{kind.lower()}", "annotator")
    desk.start(NEWS)
    with browser.new_context(locale="en") as context:
        bob = Desk(context.new_page(), desk.url, desk.workspace)
        bob.page.request.post(f"{desk.url}login", form={"name": name, "password": password})
        bob.open(desk.path)
        expect(bob.left).to_contain_text("Also here: ann")
        expect(desk.left).to_contain_text(f"Also here: {name}")
        desk.page.route("**/plugin/review", lambda route: route.abort())
        desk.press("l")
        bob.press("o")
        bob.saved()
    desk.page.unroute_all(behavior="wait")
    expect(desk.trouble).to_contain_text(f"corrected “Anna” meanwhile. That was {name}. Whose decision should stand?")
    versions = ["Keep mine →AnnaLocation", "Keep theirs →AnnaOrganization"]
    expect(desk.trouble.locator(".assist-outcomes > span")).to_have_text(versions)
    desk.press(key)
    assert desk.human() == [("Anna", kind)]
    desk.errors[:] = [error for error in desk.errors if not error.startswith("Failed to load resource")]


@pytest.mark.parametrize("trouble", ["offline", "signed out"])
def test_an_edit_in_brats_dialog_is_kept_and_sent_later(desk, trouble):
    page = desk.page
    page.on("dialog", lambda dialog: dialog.accept())
    desk.start(NEWS)
    page.context.set_offline(True) if trouble == "offline" else page.context.clear_cookies()
    desk.double_click("T2")
    # Brat takes the keyboard's focus whenever it draws, which a late font makes it do.
    eventually(lambda: page.fill("#span_notes", "a note") or page.evaluate("$('#span_notes').val()"))
    page.click("#span_form-ok")
    expect(desk.trouble).to_contain_text("Steps not saved yet: 1.")
    expect(desk.left).to_have_text("3 left")
    expect(page.locator("#waiter")).to_be_hidden()
    page.goto("about:blank")
    page.context.set_offline(False)
    desk.sign_in()
    desk.open(desk.path)
    assert (desk.human(), desk.marks().note("T2").tail) == ([("Boris", "Person")], "a note")
    expect(undoes(desk)).to_have_text("Z undoes editing “Boris”")
    desk.errors[:] = [error for error in desk.errors if not error.startswith("Failed to load resource")]
