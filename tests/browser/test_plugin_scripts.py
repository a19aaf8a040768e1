"""Verses beside their source, and traditional Mongolian."""

import re

from playwright.sync_api import expect

from tests.browser.plugin_site import write
from tests.serving import eventually

VERSES = """\
1
[Person Peter] went to [Location Samaria].

Petrus angakë a Samaria.

2
Then he praised [Person Theophilus].

ndò angalugu nyè.

3
He thanked the [Misc Lord].

angave nti akiba.
"""
#: "Doctor Naran went to the town of Khovd", with the dative joined by U+202F.
SENTENCE = "ᠡᠮᠴᠢ [Person? ᠨᠠᠷᠠᠨ] ᠬᠣᠪᠳᠣ [Location? ᠬᠣᠲᠠ\u202fᠳᠤ] ᠰᠢᠨ\u180eᠡ ᠣᠴᠢᠪᠠ᠃\n"


def test_a_suggestion_lights_up_with_its_source_and_gaps_are_pointed_out(desk):
    write(desk.workspace, "verses/one", VERSES)
    eventually(lambda: desk.workspace.pending("verses/one"))
    desk.path = "verses/one"
    desk.open(desk.path)
    expect(desk.current).to_contain_text("from Peter")
    expect(desk.page.locator(".assist-confidence")).to_contain_text("%")
    assert desk.highlights(".assist-focus", "Petrus")
    assert desk.highlights(".assist-source", "Peter")

    hints = desk.page.locator(".assist-hint")
    expect(hints).to_have_count(2)
    desk.press("v")
    expect(desk.current).to_contain_text("TheophilusPersonhas no counterpart")
    desk.press("x", "ArrowRight", "ArrowRight", "Enter")
    assert ("nti", "Misc") in desk.human()
    expect(hints).to_have_count(0)
    desk.page.reload()
    desk.saved()
    expect(hints).to_have_count(0)


def test_the_source_of_a_paired_file_is_shown_in_the_bar_and_hints_never_block_done(desk):
    write(desk.workspace, "verses/two.en", "1 Then [Person Philip] spoke.\n2 He praised [Person Bartholomew].\n")
    write(desk.workspace, "verses/two.ewo", "1 Ndò Filipus angakòbò.\n2 angalugu nyè.\n")
    eventually(lambda: desk.workspace.pending("verses/two.ewo"))
    desk.open("verses/two.ewo")
    source = desk.page.locator("#assist-source")
    expect(source).to_have_text("Then Philip spoke.")
    expect(source.locator("mark")).to_have_text("Philip")
    desk.press("Enter", "ArrowDown")
    expect(source.locator("mark")).to_have_text("Bartholomew")
    desk.press("Control+Enter")
    eventually(lambda: desk.workspace.marks("verses/two.ewo").done)


def test_traditional_script_is_read_in_columns_that_take_the_whole_window(desk):
    page = desk.page
    desk.start(SENTENCE + "ᠪᠠᠭᠰᠢ ᠪᠣᠯᠣᠳ ᠳᠣᠷᠵᠢ ᠢᠷᠡᠪᠡ᠃\n", at="script/")
    text = (desk.workspace.data / f"{desk.path}.txt").read_text("utf-8")
    page.wait_for_function(
        "() => [...document.fonts].some((font) => /Mongolian/.test(font.family) && font.status === 'loaded')"
    )
    doctor, naran, teacher = (desk.box(start, start + 1) for start in map(text.index, ("ᠡᠮᠴᠢ", "ᠨᠠᠷᠠᠨ", "ᠪᠠᠭᠰᠢ")))
    assert doctor["x"] == naran["x"] < teacher["x"]
    assert doctor["y"] == teacher["y"] < naran["y"]
    assert desk.reading.bounding_box()["width"] == 1280

    desk.press("Enter", "g")
    expect(desk.reading.locator(".assist-focus")).to_have_text("ᠬᠣᠲᠠ\u202fᠳᠤ ᠰᠢᠨ\u180eᠡ")
    desk.press("f", "f", "s", "Enter")
    desk.drag(text.index("ᠪᠣᠯᠣᠳ") + 1, text.index("ᠳᠣᠷᠵᠢ") + 3)
    desk.press("p")
    assert desk.human() == [("ᠨᠠᠷᠠᠨ", "Person"), ("ᠬᠣᠪᠳᠣ ᠬᠣᠲᠠ", "Location"), ("ᠪᠣᠯᠣᠳ ᠳᠣᠷᠵᠢ", "Person")]
    expect(desk.reading.locator(".assist-settled")).to_have_count(3)

    desk.click(text.index("ᠨᠠᠷᠠᠨ"))
    desk.press("w")
    expect(desk.reading).to_be_hidden()
    expect(page.locator("#svg rect[data-assist]")).to_have_count(3)
    desk.drawn()
    eventually(lambda: desk.highlights(".assist-focus", "ᠨᠠᠷᠠᠨ"))


def test_brat_draws_traditional_script_in_our_font_with_its_suffixes_joined(desk):
    desk.start(SENTENCE, at="script/")
    desk.press("w")
    expect(desk.page.locator("#svg .text text").first).to_have_css("font-family", re.compile("Assist Mongolian"))
    shade = desk.page.locator("#svg rect[data-assist]").last
    start = (desk.workspace.data / f"{desk.path}.txt").read_text("utf-8").index("ᠬᠣᠲᠠ")
    width = "(shade) => shade.getBBox().width"
    eventually(lambda: abs(shade.evaluate(width) - desk.box(start, start + 7)["width"]) < 1)
