"""A bad link: few bytes, documents that are fetched ahead, and a full account of what could not be saved."""

from playwright.sync_api import expect

from tests.browser.plugin_site import write
from tests.serving import eventually


def count_bytes(page):
    """A list that gains the size of each answer as it was sent, headers included and fonts aside."""
    sizes = []

    def count(request):
        if request.resource_type != "font":
            sizes.append(sum(size for part, size in request.sizes().items() if part.startswith("response")))

    page.on("requestfinished", count)
    return sizes


def queue(workspace):
    with workspace.project() as project:
        return project.ledger.documents.queue("ahead")


def test_the_reading_view_takes_few_bytes(desk):
    desk.page.add_init_script("localStorage['brat-assist view'] = 'reading'")
    sizes = count_bytes(desk.page)
    chapter = "".join(f"On day {day} [Person? Anna] met Boris by the river.\n" for day in range(100))
    desk.start(chapter)
    first = sum(sizes)
    desk.start(chapter)
    assert 20_000 < first < 300_000
    assert sum(sizes) - first < 30_000


def test_three_documents_are_opened_and_finished_offline(desk):
    workspace, page = desk.workspace, desk.page
    paths = [f"ahead/{name}" for name in "abcde"]
    for path in paths:
        write(workspace, path, f"[Person? Anna] wrote {path}.\n")
    eventually(lambda: len(queue(workspace)) == len(paths))
    fetched = []
    page.on("requestfinished", lambda request: '"ahead":true' in (request.post_data or "") and fetched.append(request))
    desk.open(paths[0])
    eventually(lambda: page.wait_for_timeout(50) or len(fetched) == 3)
    assert [row.name for row in queue(workspace) if row.is_open] == ["a"]

    page.context.set_offline(True)
    finished = []
    for _ in range(4):
        finished.append(page.evaluate("location.hash").removeprefix("#/"))
        expect(desk.name).to_have_text("Anna")
        desk.press("Enter")
        desk.button("done").click()
        expect(desk.notice).to_contain_text(finished[-1] if len(finished) < 4 else "when the server answers")
        expect(desk.reading).to_contain_text(f"wrote {page.evaluate('location.hash')[2:]}")
    expect(desk.notice).to_have_text("The next document opens when the server answers.")
    page.context.set_offline(False)
    (left,) = set(paths) - set(finished)
    expect(page.locator("body")).to_contain_text(f"wrote {left}")
    assert all(workspace.marks(path).done and workspace.human(path) == [("Anna", "Person")] for path in finished)
    desk.errors.clear()


def test_a_plugin_that_fails_to_load_says_so_and_leaves_brat_usable(desk):
    write(desk.workspace, "still/unloaded", "Here is [Person? Anna].\n")
    desk.page.route("**/review.js", lambda route: route.abort())
    desk.open("still/unloaded", plugin=False)
    expect(desk.page.locator("#assist-failure")).to_have_text("The plugin could not be loaded. Reload the page.")
    desk.errors.clear()


def test_every_refused_step_is_listed(desk):
    desk.start("[Person? Anna] met [Person? Boris].\n")
    desk.page.context.set_offline(True)
    desk.press("Enter", "Enter")
    (desk.workspace.data / f"{desk.path}.txt").write_text("Nobody came at all.\n")
    desk.page.context.set_offline(False)
    expect(desk.trouble.locator("li")).to_contain_text(["Anna", "Boris"])
    desk.errors.clear()
