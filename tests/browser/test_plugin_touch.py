"""Phones and tablets: a finger alone, with nothing cut and nothing too small to hit."""

import pytest
from playwright.sync_api import expect

from tests.browser.plugin_site import Desk, write
from tests.serving import eventually

#: The parts of the bar that are cut, lie outside the window or over another, and the targets under 44 px.
FAULTS = """() => {
    const parts = "#assist-current > *, #assist-left, #assist-notice, #assist-bar button, .assist-handle";
    const shown = [...document.querySelectorAll(parts)].filter((part) => part.offsetWidth && part.offsetHeight);
    const cover = (one, other) =>
        one.left + 1 < other.right && other.left + 1 < one.right
        && one.top + 1 < other.bottom && other.top + 1 < one.bottom;
    return shown.filter((part) => {
        const box = part.getBoundingClientRect();
        if (part.matches("button, .assist-handle") && Math.min(box.width, box.height) < 43.9) return true;
        if (part.matches(".assist-handle")) return false;
        const others = shown.filter((other) => other !== part && !other.matches(".assist-handle"));
        return part.scrollWidth > part.clientWidth + 1 || box.right > innerWidth || box.bottom > innerHeight
            || others.some((other) => cover(box, other.getBoundingClientRect()));
    }).map((part) => part.outerHTML);
}"""


@pytest.fixture(params=[(360, 640), (768, 1024)], ids=["phone", "tablet"])
def hand(request, browser, plugin_site):
    """An annotator with a touch screen, whose browser asks for French."""
    size, errors = dict(zip(("width", "height"), request.param, strict=True)), []
    with browser.new_context(has_touch=True, is_mobile=True, locale="fr") as context:
        hand = Desk(context.new_page(), *plugin_site)
        hand.page.on("pageerror", errors.append)
        hand.page.set_viewport_size(size)
        hand.sign_in()
        yield hand
        assert hand.page.evaluate("innerWidth") == size["width"]
    assert not errors


def middle(box):
    return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}


def tap(hand, start, end):
    hand.page.touchscreen.tap(**middle(hand.box(start, end, scroll=True)))


def swipe(hand, start, end):
    session = hand.page.context.new_cdp_session(hand.page)
    for kind, share in [("touchStart", 0), ("touchMove", 0.3), ("touchMove", 0.6), ("touchMove", 1)]:
        point = {axis: start[axis] + share * (end[axis] - start[axis]) for axis in "xy"}
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def drag_end(hand, edge, source, target):
    """Move a handle as far as the second of these characters lies from the first."""
    grip = middle(hand.page.locator(f".assist-handle.assist-{edge}").bounding_box())
    old, new = (middle(hand.box(offset, offset + 1)) for offset in (source, target))
    swipe(hand, grip, {axis: grip[axis] + new[axis] - old[axis] for axis in "xy"})


@pytest.mark.parametrize(
    ("text", "at"),
    [("Old Anna Maria Lee met [Person? Boris].\n", "still/"), ("ᠡᠮᠴ ᠨᠠᠷᠠ ᠪᠣᠯᠣᠳ ᠳᠣᠷ ᠢᠷᠡ [Person? ᠪᠠᠭᠰᠢ]᠃\n", "script/")],
    ids=["latin", "traditional"],
)
def test_tap_a_word_drag_its_ends_and_tap_a_type(hand, text, at):
    hand.start(text, at=at)
    tap(hand, 9, 14)
    expect(hand.name).to_have_text(text[9:14])
    drag_end(hand, "end", 13, 16)
    expect(hand.name).to_have_text(text[9:18])
    drag_end(hand, "start", 9, 5)
    expect(hand.name).to_have_text(text[4:18])
    hand.button("type-Location").tap()
    hand.button("reject").tap()
    assert (hand.human(), hand.pending()) == ([(text[4:18], "Location")], [])


def test_a_double_tap_decides_once(hand):
    hand.start("[Person? Anna] met [Person? Boris].\n")
    session, point = hand.page.context.new_cdp_session(hand.page), middle(hand.button("accept").bounding_box())
    now = hand.page.evaluate("Date.now() / 1000")
    for index, (kind, points) in enumerate([("touchStart", [point]), ("touchEnd", [])] * 2):
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points, "timestamp": now + index / 20})
    expect(hand.name).to_have_text("Boris")
    assert (hand.human(), hand.pending()) == ([("Anna", "Person")], [("Boris", "Person")])


def test_the_warning_of_a_dead_link_does_not_cover_the_focus(hand):
    hand.start("[Person? Anna] came.\n" + "It rained.\n" * 40 + "[Person? Boris] came.\n" + "It rained.\n" * 40)
    hand.reading.locator(".assist-pending").last.evaluate("name => name.closest('div').scrollIntoView({block: 'end'})")
    hand.page.context.set_offline(True)
    hand.button("accept").tap()
    expect(hand.trouble).to_be_visible()
    expect(hand.reading.locator(".assist-focus")).to_be_in_viewport(ratio=1)


def test_scrolling_with_a_finger_leaves_the_focus_alone(hand):
    hand.start("[Person? Anna] came.\n" + "Then nothing happened for a long time.\n" * 60)
    swipe(hand, {"x": 150, "y": 350}, {"x": 150, "y": 100})
    eventually(lambda: hand.reading.evaluate("reading => reading.scrollTop") > 100)
    expect(hand.name).to_have_text("Anna")


def test_a_hint_and_a_notice_are_shown_whole_and_every_button_can_be_hit(hand):
    hand.path = f"verses/touch{hand.page.viewport_size['width']}"
    write(hand.workspace, hand.path, "1\nHe praised [Person Bartholomew].\n\nangalugu [Misc nyè] abui.\n")
    hand.open(hand.path)
    expect(hand.reading.locator(".assist-hint")).to_be_visible()
    tap(hand, 36, 39)
    hand.button("reject").tap()
    expect(hand.notice).to_contain_text("nyè")
    expect(hand.current).to_contain_text("Bartholomew")
    assert hand.page.evaluate(FAULTS) == []
    expect(hand.button("verse")).to_be_hidden()
    hand.page.locator("#assist-more").tap()
    expect(hand.button("verse")).to_be_visible()
    assert hand.page.evaluate(FAULTS) == []
