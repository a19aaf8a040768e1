"""One key for each decision, in real Brat."""

from playwright.sync_api import expect

NEWS = """\
😀 [Person? Anna] met [Person? Monday] in [Person? Lima].\r
Old [Location? York] is far from [Location? Oslo] and [Location? Quito].\r
Then Boris Karl saw [Person? Clara] and [Person? Dario].\r
"""


def test_each_key_decides_and_the_focus_moves_on(desk):
    desk.start(NEWS)
    expect(desk.left).to_have_text("8 left")
    assert desk.highlights(".assist-focus", "Anna")
    desk.press("Enter", "x", "l", "ArrowDown", "ArrowDown", "ArrowUp", "3")
    expect(desk.name).to_have_text("Quito")
    expect(desk.left).to_have_text("4 left")
    assert desk.human() == [("Anna", "Person"), ("Lima", "Location"), ("Oslo", "Organization")]
    expect(desk.label("T1")).to_have_css("stroke-dasharray", "none")
    expect(desk.label("T2")).to_be_hidden()

    desk.press("v")
    expect(desk.name).to_have_text("Clara")
    assert desk.pending() == [("Clara", "Person"), ("Dario", "Person")]
    desk.press("a")
    expect(desk.left).to_have_text("0 left")
    assert desk.pending() == []
    desk.drawn()
    expect(desk.label("T3")).to_have_attribute("fill", "#EEDD88")


def test_undo_goes_back_step_by_step_also_after_a_reload(desk):
    desk.start(NEWS)
    untouched = desk.pending()
    desk.press("Enter", "x", "l", "a", "z", "z")
    expect(desk.current).to_contain_text("LimaPerson")
    assert desk.pending() == untouched[2:]

    desk.page.reload()
    desk.saved()
    desk.press("z")
    expect(desk.name).to_have_text("Monday")
    desk.press("Control+z")
    expect(desk.notice).to_have_text("Undone: accepting “Anna”.")
    assert desk.pending() == untouched
    desk.press("y", "y")
    assert (desk.human(), desk.pending()) == ([untouched[0]], untouched[2:])


def test_spans_grow_shrink_and_are_added_from_the_keyboard_or_with_a_click(desk):
    desk.start(NEWS)
    desk.press("g", "g", "Escape")
    expect(desk.name).to_have_text("Anna")
    desk.press("f", "g", "d", "Enter")
    assert desk.human() == [("met", "Person")]
    desk.press("ArrowDown", "ArrowDown", "s", "s", "g", "f")
    assert desk.highlights(".assist-focus", "Old York"), "a span does not grow into another sentence"
    desk.press("Enter", "ArrowDown", "ArrowRight", "ArrowRight", "g", "Enter")
    expect(desk.notice).to_have_text("Choose a type for these words.")
    desk.press("p")
    desk.click(NEWS.replace("[Person? ", "").replace("[Location? ", "").replace("]", "").index("far"))
    desk.press("m")
    assert desk.human()[1:] == [("Old York", "Location"), ("far", "Misc"), ("Boris Karl", "Person")]


def test_relations_notes_and_attributes_survive(desk):
    kept = ["R1\tKnows Arg1:T1 Arg2:T2", "A9\tNickname T1", "#1\tAnnotatorNotes T1\t<b>her</b> name"]
    desk.start("Young [Person? Anna] knows [Person? Boris].\n", *kept)
    desk.press("s", "o", "x")
    expect(desk.trouble).to_contain_text("“Boris” takes part in Knows")
    desk.press("Shift+T")
    expect(desk.trouble).to_be_hidden()
    assert desk.human() == [("Young Anna", "Organization")]
    assert desk.pending() == [("Boris", "Person")]
    assert set(kept) <= {line.content for line in desk.marks().lines}


def test_keys_work_on_cyrillic_mongolian_and_azerty_keyboards(desk):
    desk.start(NEWS)
    keyboard = desk.page.context.new_cdp_session(desk.page)

    def type_(key, code, shift=False):
        for kind in ("keyDown", "keyUp"):
            keyboard.send("Input.dispatchKeyEvent", {"type": kind, "key": key, "code": code, "modifiers": 8 * shift})

    type_("д", "KeyL")
    type_("ᠱ", "KeyX")
    type_("m", "Semicolon")  # AZERTY's M
    type_(",", "KeyM")
    type_('"', "Digit3")  # AZERTY's 3, and Mongolian Cyrillic's
    type_("q", "KeyA")
    type_("x", "KeyX")
    type_("z", "KeyW")
    assert desk.human() == [("Anna", "Location"), ("Lima", "Misc"), ("York", "Organization")]
    assert len(desk.pending()) == 4
    for question in (("?", "KeyM", True), ("?", "Digit0"), ("︖", "Slash", True)):
        type_(*question)
        expect(desk.page.locator("#assist-help")).to_be_visible()
        desk.press("Escape")
        expect(desk.page.locator("#assist-help")).to_have_count(0)


def test_keys_rest_while_somebody_types_in_brats_dialog_and_undo_covers_its_edit(desk):
    desk.start(NEWS)
    desk.press("Enter")
    desk.double_click("T5")
    desk.press("x", "a")
    desk.page.locator("#span_notes").focus()
    desk.page.keyboard.type("a vexing puzzle?")
    desk.answer("Enter")
    expect(desk.left).to_have_text("6 left")
    assert desk.human() == [("Anna", "Person"), ("Oslo", "Location")]
    assert desk.marks().note("T5").tail == "a vexing puzzle?"
    desk.press("z")
    expect(desk.left).to_have_text("7 left")
    assert desk.human() == [("Anna", "Person")]


def test_help_shows_the_guidelines_as_text_and_every_key_has_a_button(desk):
    (desk.workspace.root / "guidelines").mkdir()
    (desk.workspace.root / "guidelines/still.txt").write_text("God is <b>Misc</b> & no Person.")
    desk.start(NEWS)
    for command in ("accept", "reject", "type-Misc", "next", "previous", "end-later", "undo", "verse", "help"):
        desk.button(command).click()
    assert desk.human() == [("Anna", "Person"), ("Lima", "Misc"), *((w, "Location") for w in ("York", "Oslo", "Quito"))]
    expect(desk.page.locator(".assist-guidelines p")).to_have_text("God is <b>Misc</b> & no Person.")
    in_help = desk.page.locator("#assist-help th kbd:first-child").all_text_contents()
    assert sorted(in_help) == sorted(desk.page.locator("#assist-bar button kbd").all_text_contents())
    assert desk.page.locator("#assist-bar").bounding_box()["height"] < 80

    with desk.page.expect_navigation(url=desk.url):
        desk.press("?", "b")


def test_unsure_waits_for_the_lead_whose_link_leads_to_it(desk):
    desk.start(NEWS)
    desk.press("ArrowDown", "u")
    desk.page.keyboard.type("a day, <i>or</i> a man?")
    desk.press("Enter")
    expect(desk.name).to_have_text("Lima")
    expect(desk.left).to_contain_text("7 left1 unsure")
    desk.press("ArrowLeft", "u", "Enter", "a")
    marks = desk.marks()
    assert {marks.entities[key].tail for key in marks.unsure} == {"Monday", "in"}

    desk.page.goto("about:blank")
    desk.open(f"{desk.path}?focus=T2")
    expect(desk.current).to_contain_text("Waiting for the lead: a day, <i>or</i> a man?")
    desk.press("Enter")
    assert ("Monday", "Person") in desk.human()
    assert "T2" not in desk.marks().unsure


def test_the_plugin_speaks_the_browsers_language(desk):
    desk.page.context.add_cookies([{"name": "language", "value": "fr", "url": desk.url}])
    desk.saved = lambda: expect(desk.page.locator("#assist-saving")).to_have_text("Enregistré")
    desk.workspace.write("live/french", "Voici [Person Ondoa].\n")
    desk.start("Ondoa chante.\n", at="live/")
    expect(desk.left).to_contain_text("1")
    desk.press("ArrowUp")
    expect(desk.current).to_contain_text("Ce nom a été marqué Person une fois.")
    expect(desk.button("accept")).to_contain_text("Accepter")
    assert desk.page.locator("#assist-bar").bounding_box()["height"] < 80


def test_a_new_name_on_a_line_without_labels_leaves_the_line_above_readable(desk):
    desk.start("They left New York today.\nThen only Anna stayed.\n")
    desk.page.route("**/ajax.cgi", lambda route: None)
    desk.click(37)
    desk.press("p")
    expect(desk.page.locator(".assist-new")).to_have_count(1)
    desk.click(11)
    expect(desk.name).to_have_text("New")
