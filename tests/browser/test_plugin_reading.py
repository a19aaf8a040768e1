"""The reading view: verses beside their source, the keys that move through them, and every direction of writing."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.plugin_site import write
from tests.serving import eventually

VERSES = """\
1
[Person Peter] went to [Location Samaria].

[Person? Petrus] angakë a Samaria.

2
And it rained.

Ndò mvëṅ engano.

3
Then he greeted the friends of [Person Anna].

Ndò angasuga [Person? beAna] ai Boris.
"""
CHINESE = (
    "昨天[Person 李大山]到了[Location 上海]。\n听说李大山很想念上海。\n" + "他每天都在河边慢慢地散步" * 40 + "。\n"
)
ARABIC = "وصل [Person? سعيد] إلى المدينة اليوم.\n"


def read(desk, marked, at="still/"):
    desk.start(marked, at=at)
    desk.press("w")
    expect(desk.reading).to_be_visible()


def offset(desk, words):
    return (desk.workspace.data / f"{desk.path}.txt").read_text("utf-8").rindex(words)


def box(desk, words):
    return desk.box(offset(desk, words), offset(desk, words) + len(words))


def test_the_view_is_one_key_away_keeps_the_focus_and_is_remembered(desk):
    desk.start("[Person? Anna] met [Person? Boris] in Lima.\n")
    desk.press("Enter", "w")
    expect(desk.reading.locator(".assist-focus")).to_have_text("Boris")
    desk.page.reload()
    desk.saved()
    expect(desk.reading.locator(".assist-settled")).to_have_text("Anna")
    assert desk.page.evaluate("typeof jQuery") == "undefined"
    desk.click(offset(desk, "Lima"))
    desk.press("l", "w")
    expect(desk.page.locator("#svg .text")).to_be_visible()
    expect(desk.name).to_have_text("Boris")
    assert desk.human() == [("Anna", "Person"), ("Lima", "Location")]


def test_brat_follows_to_the_document_that_was_opened_in_the_reading_view(desk):
    read(desk, "The first text.\n")
    desk.start("The second text, by [Person? Anna].\n")
    expect(desk.reading).to_contain_text("The second text")
    desk.press("w")
    expect(desk.page.locator("#svg .text")).to_contain_text("second")
    eventually(lambda: desk.highlights(".assist-focus", "Anna"))


def test_the_translation_comes_first_and_a_verse_without_names_recedes(desk):
    read(desk, VERSES, "verses/")
    expect(desk.reading.locator(".assist-number")).to_have_text(["1", "2", "3"])
    translation, source = box(desk, "Petrus"), box(desk, "Peter")
    assert translation["x"] < source["x"]
    assert translation["height"] > source["height"]
    assert abs(translation["y"] - source["y"]) < 10
    expect(desk.reading.locator(".assist-nameless .assist-target")).to_have_text("Ndò mvëṅ engano.")


def test_keys_move_by_verse_and_skip_the_source(desk):
    read(desk, VERSES, "verses/")
    desk.click(offset(desk, "Petrus"))
    for keys, words in [
        (["PageDown", "ArrowRight"], "mvëṅ"),
        (["ArrowRight"] * 3, "angasuga"),
        (["PageUp"] * 2, "Petrus"),
    ]:
        desk.press(*keys)
        expect(desk.name).to_have_text(words)


def test_one_key_takes_a_prefix_off_and_puts_it_back(desk):
    read(desk, VERSES, "verses/")
    desk.click(offset(desk, "angasuga"))
    desk.press("ArrowRight")
    shown = desk.name.text_content()
    desk.press("q")
    expect(desk.name).to_have_text({"beAna": "Ana", "Ana": "beAna"}[shown])
    desk.press("q")
    expect(desk.name).to_have_text(shown)


def test_words_like_missed_names_are_marked_but_not_in_a_blind_document(desk):
    text = "[Person Anna] met Boris. Anna smiled. Then [Person? Rain] fell.\n"
    read(desk, text, "live/")
    desk.click(offset(desk, "Rain"))
    desk.press("x")
    desk.saved()
    expect(desk.reading.locator(".assist-lookalike").first).to_have_text("Boris")
    expect(desk.reading.locator(".assist-lookalike", has_text="Rain")).to_have_count(0)
    desk.press("h", "p")
    assert ("Boris", "Person") in desk.human()
    desk.start(text)
    expect(desk.reading).to_contain_text("Boris")
    expect(desk.reading.locator(".assist-lookalike")).to_have_count(0)


@pytest.mark.parametrize("reads", [False, True])
def test_a_drag_takes_whole_words_unless_letters_are_asked_for(desk, reads):
    (read if reads else type(desk).start)(desk, "Young Annabel Lee met preBoris today.\n")
    choose = (lambda: desk.press("p")) if reads else (lambda: desk.answer("p", "Enter"))
    desk.drag(8, 16)
    choose()
    desk.press("Shift+W")
    desk.drag(25, 30)
    choose()
    assert desk.human() == [("Annabel Lee", "Person"), ("Boris", "Person")]


@pytest.mark.parametrize("reads", [False, True])
def test_right_to_left_text_starts_at_the_right(desk, reads):
    (read if reads else type(desk).start)(desk, ARABIC)
    assert box(desk, "وصل")["x"] > box(desk, "سعيد")["x"] > box(desk, "اليوم")["x"] > 640
    desk.press("ArrowLeft")
    expect(desk.name).to_have_text("إلى")
    desk.start("Left to right again.\n")
    expect(desk.reading if reads else desk.page.locator("#svg")).to_contain_text("again")
    assert box(desk, "Left")["x"] < box(desk, "again")["x"] < 640


@pytest.mark.parametrize("reads", [False, True])
def test_text_without_spaces_wraps_and_its_names_can_be_selected(desk, reads):
    (read if reads else type(desk).start)(desk, CHINESE)
    last, first = box(desk, "步。"), desk.box(offset(desk, "念上海") + 5, offset(desk, "念上海") + 6)
    assert last["right"] < 1280
    assert last["y"] > first["y"]
    desk.click(offset(desk, "李大山"))
    desk.press("g", "g", "p")
    assert [words for words, _ in desk.human()] == ["李大山", "上海", "李大山"]


def test_names_in_text_without_spaces_are_remembered(desk):
    write(desk.workspace, "live/unspaced", CHINESE)
    eventually(lambda: desk.workspace.pending("live/unspaced") == [("李大山", "Person"), ("上海", "Location")])


def test_an_edited_text_and_a_link_to_a_span_are_followed(desk):
    read(desk, "[Person? Anna] met [Person Boris].\n")
    desk.page.goto(f"{desk.page.url}?focus=T2")
    expect(desk.name).to_have_text("Boris")
    with (desk.workspace.data / f"{desk.path}.txt").open("a") as text:
        text.write("Then <b>they</b> left.\n")
    expect(desk.reading).to_contain_text("Then <b>they</b> left.")
    expect(desk.notice).to_have_text(re.compile("The text has changed"))
