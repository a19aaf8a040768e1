"""A span replaces the names that it overlaps, unless it is nested on purpose; a trial resize is not saved."""

import pytest
from playwright.sync_api import expect

BANK = "The [Organization? Bank] of [Location Lima] pays [Person Anna].\n"
LIMA, ANNA, WHOLE = ("Lima", "Location"), ("Anna", "Person"), ("Bank of Lima", "Organization")


def test_a_span_that_grows_over_a_name_replaces_it_until_undone(desk):
    desk.start(BANK)
    desk.press("g", "g")
    expect(desk.current).to_contain_text("This replaces “Lima”. K keeps both")
    desk.press("Enter")
    expect(desk.notice).to_have_text("Removed “Lima”. Z brings it back.")
    assert desk.human() == [WHOLE, ANNA]
    desk.press("z")
    assert (desk.human(), desk.pending()) == ([LIMA, ANNA], [("Bank", "Organization")])


def test_a_drag_over_a_name_replaces_it_until_undone(desk):
    desk.start(BANK)
    desk.drag(4, 16)
    desk.answer("o", "Enter")
    expect(desk.notice).to_have_text("Removed “Lima”. Z brings it back.")
    expect(desk.page.locator("#svg rect[data-span-id]")).to_have_count(2)
    assert desk.human() == [WHOLE, ANNA]
    desk.press("z")
    assert desk.human() == [LIMA, ANNA]


def test_a_name_that_a_relation_needs_is_retyped_by_a_drag_but_never_replaced(desk):
    kept = ["R1\tKnows Arg1:T2 Arg2:T3", "#1\tAnnotatorNotes T2\tthe capital"]
    desk.start(BANK, *kept)
    desk.press("g", "g", "Enter")
    expect(desk.trouble).to_contain_text("“Lima” takes part in Knows")
    desk.press("Shift+T")
    desk.drawn()
    desk.drag(9, 16)
    desk.press("o", "Enter")
    expect(desk.page.locator("#messages")).to_contain_text("“Lima” takes part in Knows")
    assert desk.human() == [LIMA, ANNA]
    desk.drag(12, 16)
    desk.answer("m", "Enter")
    assert desk.human() == [("Lima", "Misc"), ANNA]
    assert set(kept) <= {line.content for line in desk.marks().lines}


def test_k_nests_one_span_and_later_changes_keep_its_neighbour(desk):
    desk.start(BANK)
    desk.press("g", "g", "k")
    expect(desk.button("nest")).to_have_attribute("aria-pressed", "true")
    desk.press("Enter")
    expect(desk.button("nest")).to_have_attribute("aria-pressed", "false")
    assert desk.human() == [WHOLE, LIMA, ANNA]

    desk.press("k")
    desk.click(4)
    desk.press("m")
    desk.drawn()
    desk.label("T1").click()
    desk.press("s", "p")
    desk.drawn()
    desk.double_click("T2")
    desk.answer("m", "Enter")
    desk.press("k")
    desk.drag(17, 26)
    desk.answer("m", "Enter")
    nested = {("The Bank of Lima", "Person"), ("Bank", "Misc"), ("Lima", "Misc"), ("pays Anna", "Misc"), ANNA}
    assert set(desk.human()) == nested


def test_a_selection_in_the_vertical_text_replaces_a_name(desk):
    desk.start("ᠪᠠᠭᠰᠢ [Person ᠪᠣᠯᠣᠳ] ᠢᠷᠡᠪᠡ᠃\n", at="script/")
    desk.drag(0, 11)
    desk.press("l")
    assert desk.human() == [("ᠪᠠᠭᠰᠢ ᠪᠣᠯᠣᠳ", "Location")]


@pytest.mark.parametrize("away", ["keys", "click", "page"])
def test_a_trial_resize_saves_nothing(desk, away):
    desk.start("Young [Person? Anna] met [Person? Boris] today.\n")
    desk.press("s")
    expect(desk.name).to_have_text("Young Anna")
    if away == "keys":
        desk.press("ArrowDown")
        expect(desk.name).to_have_text("Boris")
        desk.press("g", "ArrowUp", "g", "ArrowRight", "ArrowUp", "g", "n", "Control+Enter", "Escape")
    elif away == "click":
        desk.click(22)
        expect(desk.name).to_have_text("today")
    else:
        desk.page.reload()
        desk.saved()
        desk.press("s")
        path = desk.path
        desk.start("Elsewhere is [Person? Clara].\n")
        expect(desk.name).to_have_text("Clara")
        desk.path = path
    assert (desk.human(), desk.pending()) == ([], [("Anna", "Person"), ("Boris", "Person")])


def test_a_name_that_brats_dialog_moves_over_another_replaces_it(desk):
    desk.start(BANK)
    desk.double_click("T1")
    desk.page.locator("#span_form_reselect").click()
    desk.drag(4, 16)
    expect(desk.notice).to_have_text("Removed “Lima”. Z brings it back.")
    assert desk.human() == [WHOLE, ANNA]
