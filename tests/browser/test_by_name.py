"""Review by name: one key settles the places on the screen, and no others."""

import secrets

import pytest
from playwright.sync_api import expect

from server.annotation.steps import Seen, Step, apply_step
from tests.browser.name_list import NameList
from tests.browser.plugin_site import Desk, write

#: Whether every place lies whole in the window and in the list, with nothing over its name.
ALL_VISIBLE = """(rows) => rows.every((row) => {
    const [box, frame] = [row, row.closest(".assist-places")].map((each) => each.getBoundingClientRect());
    const name = row.querySelector("mark").getBoundingClientRect();
    const onTop = document.elementFromPoint(name.x + name.width / 2, name.y + name.height / 2);
    const inside = (one, other) => one.right <= other.right + 1 && one.bottom <= other.bottom + 1;
    return inside(name, box) && inside(box, frame) && row.contains(onTop);
})"""


def add_collection(workspace, task="text"):
    """A new one, whose model suggests nothing before a person has marked it."""
    workspace.run("add", name := f"names-{secrets.token_hex(3)}", "--task", task)
    with workspace.project() as project:
        project.configure(name, auto_train=False, blind_share=0)
    return name


def start(desk, marked, *others, task="text"):
    """Open the document `a` of a new collection, whose other documents are `b` and `c`."""
    name = add_collection(desk.workspace, task)
    for letter, text in zip("bc", others, strict=False):
        write(desk.workspace, f"{name}/{letter}", text)
    desk.workspace.run("status")
    desk.start(marked, at=f"{name}/a")
    return name, NameList(desk)


def test_a_name_is_accepted_where_it_is_ticked_and_undone_as_one_step(desk):
    other = "Of [Person? Yuda] <b>we</b> hear.\nIn [Location? Yuda] it rains.\n[Person? Yuda] sang.\n"
    name, names = start(desk, "And [Person? Yuda] met [Person? Tamar].\n", other)
    desk.press("n")
    assert (names.words(), names.ticks()) == (["Yuda"] * 4, [False, True, True, True])
    expect(names.places.nth(2)).to_contain_text("Of Yuda <b>we</b> hear.")
    desk.press("ArrowDown", "ArrowDown", "ArrowDown", "Space")
    names.settle()
    expect(desk.name).to_have_text("Tamar")
    assert desk.human() == desk.workspace.human(f"{name}/b") == [("Yuda", "Person")]
    assert desk.workspace.pending(f"{name}/b") == [("Yuda", "Location"), ("Yuda", "Person")]

    desk.press("z")
    expect(desk.name).to_have_text("Yuda")
    assert desk.human() == desk.workspace.human(f"{name}/b") == []


def test_only_the_screen_is_settled_even_by_a_double_press_and_z_brings_it_back(desk):
    name, names = start(desk, "[Person? Tamar] came.\n", "".join(f"[Person? Yuda] sang {n}.\n" for n in range(150)))
    desk.press("Shift+N")
    shown = len(names.words())
    assert 20 <= shown < 40
    assert names.places.evaluate_all(ALL_VISIBLE)
    names.places.nth(1).click()
    names.look()
    names.places.first.locator("input").evaluate("""(box) => {
        for (const press of [1, 2]) {
            document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true }));
        }
    }""")
    expect(names.places.first).to_contain_text(f"sang {shown}.")
    desk.saved()
    assert len(desk.workspace.human(f"{name}/b")) == shown - 1

    desk.press("z")
    assert names.ticks()[:3] == [True, False, True]
    desk.saved()
    assert desk.workspace.human(f"{name}/b") == []

    while names.words():
        names.settle()
    expect(names.dialog).to_contain_text("That was the last name.")
    assert (desk.human(), desk.workspace.pending(f"{name}/b")) == ([("Tamar", "Person")], [("Yuda", "Person")])


def test_a_place_or_a_whole_name_is_retyped_rejected_or_skipped(desk):
    marked = "[Person? Anna] " * 4 + "[Person? Lima] " * 3 + "[Person? Boris] " * 2 + "[Person? Monday]\n"
    _, names = start(desk, marked)
    desk.press("Shift+N")
    names.look()
    desk.press("n")
    assert names.words() == ["Lima"] * 3 + ["Boris"] * 2 + ["Monday"]
    desk.press("ArrowUp", "l", *["ArrowDown"] * 6, "o", "ArrowDown", "x")
    names.settle()
    desk.press("Escape")
    assert desk.human() == [("Lima", "Location")] * 3 + [("Boris", "Person"), ("Boris", "Organization")]
    assert desk.pending() == [("Anna", "Person")] * 4


def test_a_colleagues_other_decision_stops_the_pass_until_it_is_dealt_with(desk):
    name, names = start(desk, "[Person? Tamar] came.\n", "On [Person? Monday].\n")
    desk.press("Shift+N")
    names.look()
    with desk.workspace.project() as project:
        rejection = Step(id="b" * 16, kind="reject", spans=[Seen(start=3, end=9, type="Person", words="Monday")])
        apply_step(project.collection(name), "b", rejection, "bob")
    names.settle()
    expect(names.status).to_contain_text("Somebody else has removed “Monday” meanwhile.")
    desk.press("Escape", "Shift+T")
    assert (desk.human(), desk.workspace.human(f"{name}/b")) == ([("Tamar", "Person")], [])


@pytest.mark.parametrize(
    ("task", "name", "rest"), [("text", "Yuda", "sang for a long time"), ("mongolian", "ᠪᠣᠯᠣᠳ", "ᠢᠷᠡᠪᠡ᠃")]
)
def test_a_pass_starts_from_the_first_page_and_works_by_touch(browser, plugin_site, task, name, rest):
    url, workspace, password = plugin_site
    collection = add_collection(workspace, task)
    write(workspace, f"{collection}/a", f"{rest} [Person? {name}] {rest}\n" * 30)
    workspace.run("status")
    with browser.new_context(has_touch=True, is_mobile=True, locale="en") as context:
        desk = Desk(page := context.new_page(), url, workspace, password)
        page.set_viewport_size({"width": 360, "height": 640})
        desk.sign_in()
        page.goto(url)
        page.get_by_role("region", name=collection).get_by_role("link", name="Review by name").tap()
        names = NameList(desk)
        shown = len(names.words())
        assert names.places.evaluate_all(ALL_VISIBLE)
        boxes = [each.bounding_box() for each in names.dialog.locator("label, button").all()]
        assert all(min(box["width"], box["height"]) >= 44 and box["x"] + box["width"] <= 360 for box in boxes)
        first, second = (names.places.nth(number).bounding_box() for number in (0, 1))
        assert first["y" if task == "mongolian" else "x"] == second["y" if task == "mongolian" else "x"]
        names.places.nth(0).tap()
        names.places.nth(1).tap()
        names.dialog.get_by_role("button", name="Location").tap()
        names.look()
        names.dialog.get_by_role("button", name="Accept ticked").tap()
        desk.saved()
    assert workspace.human(f"{collection}/a") == [(name, "Location")] + [(name, "Person")] * (shown - 2)
