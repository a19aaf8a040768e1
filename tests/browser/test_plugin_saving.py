"""No decision is lost, and nothing moves under the annotator's hands."""

from playwright.sync_api import expect

from tests.serving import eventually

MANY = "".join(f"Here is [Person? Name{number}] again.\n" for number in range(40))


def test_a_burst_of_keys_loses_no_decision(desk):
    desk.start(MANY)
    desk.press(*["Enter", "x", "l"] * 10)
    expect(desk.name).to_have_text("Name30")
    expect(desk.page.locator(".assist-focus")).to_be_in_viewport()
    assert desk.human() == [(f"Name{n}", ("Person", "", "Location")[n % 3]) for n in range(30) if n % 3 != 1]
    assert len(desk.pending()) == 10


def test_steps_outlive_a_dead_link_a_lost_answer_a_reload_and_the_login(desk):
    page = desk.page
    page.on("dialog", lambda dialog: dialog.accept())

    def lose_the_answer_to_steps(route):
        if route.request.post_data_json["steps"]:
            route.fetch()
            route.abort()
        else:
            route.continue_()

    # Set before the page loads: on a page that is open, the first request can slip past a new route.
    page.route("**/plugin/review", lose_the_answer_to_steps)
    desk.start(MANY)
    desk.press("l", "x", "z", "ArrowRight", "m", "Enter")
    expect(desk.trouble).to_contain_text("The server cannot be reached. Steps not saved yet: 5.")
    page.unroute_all(behavior="wait")
    desk.press("t")
    expect(desk.trouble).to_be_hidden()
    saved = [("Name0", "Location"), ("again", "Misc"), ("Name2", "Person")]
    assert desk.human() == saved

    page.context.clear_cookies()
    desk.press("o", "x")
    expect(desk.trouble).to_contain_text("You are signed out. Steps not saved yet: 2.")
    expect(desk.name).to_have_text("Name5")
    with page.expect_popup() as other_tab:
        desk.press("i")
    expect(other_tab.value.locator("[name=password]")).to_be_visible()
    page.goto("about:blank")
    assert desk.workspace.human(desk.path) == saved

    desk.sign_in()
    desk.open(desk.path)
    assert desk.human() == [*saved, ("Name3", "Organization")]
    assert len(desk.pending()) == 36
    assert page.evaluate("localStorage.length") == 0
    desk.errors[:] = [error for error in desk.errors if not error.startswith("Failed to load resource")]


def test_a_refused_step_is_shown_and_can_be_tried_again(desk):
    desk.start("[Person? Anna] knows [Person Boris].\n", "R1\tKnows Arg1:T1 Arg2:T2")
    desk.press("x")
    expect(desk.trouble).to_contain_text("Steps that could not be saved: 1.")
    expect(desk.label("T1")).to_be_visible()
    ann = desk.workspace.ann(desk.path)
    ann.write_text(ann.read_text().replace("R1\tKnows Arg1:T1 Arg2:T2\n", ""))
    desk.button("retry").click()
    assert desk.pending() == []
    expect(desk.trouble).to_be_hidden()


def test_done_waits_until_a_refused_step_is_saved_or_given_up(desk):
    desk.start("[Person Anna] knows [Person Boris].\n", "R1\tKnows Arg1:T1 Arg2:T2")
    desk.label("T1").click()
    desk.press("x")
    expect(desk.trouble).to_contain_text("Steps that could not be saved: 1.")
    with desk.page.expect_response(lambda answer: '"done"' in (answer.request.post_data or "")):
        desk.press("Control+Enter")
    assert not desk.workspace.marks(desk.path).done


def test_new_suggestions_move_neither_the_page_nor_the_focus_nor_a_dialog(desk):
    text = "Then Zebulon came.\n" * 30 + "Here are [Person? Ada] and [Person? Bea].\n" + "Nobody came.\n" * 30
    desk.start(text, at="live/")
    start = text.index("[")
    desk.double_click("T2")
    expect(desk.page.locator("#span_form")).to_be_visible()
    before = desk.box(start, start + 3)

    desk.workspace.write("live/elsewhere", "Then [Person Zebulon] left.\n")
    expect(desk.left).to_have_text("32 left")
    desk.page.wait_for_timeout(400)
    expect(desk.page.locator("#span_form")).to_be_visible()
    expect(desk.page.locator("#svg [data-span-id]")).to_have_count(2)

    desk.press("Escape")
    desk.drawn()
    eventually(lambda: desk.page.locator("#svg [data-span-id]").count() == 32)
    assert abs(desk.box(start, start + 3)["y"] - before["y"]) < 2
    assert desk.highlights(".assist-focus", "Bea")


def test_a_text_that_the_lead_has_changed_is_drawn_again(desk):
    desk.start("Here is [Person? Anna].\n")
    (desk.workspace.data / f"{desk.path}.txt").write_text("Here is Anna.\nShe sings.\n")
    expect(desk.page.locator("#svg .text")).to_contain_text("sings")
    expect(desk.name).to_have_text("Anna")
