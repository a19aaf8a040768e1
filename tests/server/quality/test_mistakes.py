import pytest

from ner.errors import UserError
from server.annotation import history
from server.quality import mistakes
from server.training.held_out import pin
from tests.server.conftest import LESSONS
from tests.server.web.conftest import Visitor
from tests.serving import eventually

SLIPS = """\
Yesterday Anna flew to [Location Paris] again.
The teacher [Location Boris] lives in [Location Lima] now.
Later [Person Clara walked] to [Location Oslo] alone.
It [Person rained] all day and nobody came.
"""


def write_slips(workspace, task="text"):
    """The collection `c`, in which only the document `slips` has mistakes."""
    for number in range(2, 6):
        workspace.write(f"c/good-{number}", LESSONS * 3 + f"That was day {number}.\n")
    workspace.write("c/slips", SLIPS)
    workspace.run("add", "c", "--task", task)
    workspace.run("done", "c")


@pytest.fixture
def collection(workspace):
    write_slips(workspace)
    with workspace.project() as project:
        mistakes.search(project.collection("c"))
        yield project.collection("c")


def listed(collection, **options):
    return {place.quote.words: place.row for place in mistakes.places(collection, **options)}


def test_each_kind_of_mistake_is_listed_and_corrected_in_a_document_that_stays_done(workspace, collection):
    found = listed(collection)
    assert found.keys() == {"Anna", "Boris", "Clara walked", "rained"}
    confidences = [row.confidence for row in found.values()]
    assert confidences == sorted(confidences, reverse=True)
    for row in found.values():
        mistakes.correct(collection, row.id, "lead")
    assert [words for words, kind in workspace.human("c/slips") if kind == "Person"] == ["Anna", "Boris", "Clara"]
    assert workspace.marks("c/slips").done and not listed(collection)


def test_a_correction_is_made_once_and_its_undo_lists_the_place_again(workspace, collection):
    place = listed(collection)["Boris"].id
    _, action = mistakes.correct(collection, place, "lead")
    with pytest.raises(UserError, match="settled or changed"):
        mistakes.correct(collection, place, "lead")
    history.undo_action(collection, action.id, "lead")
    assert ("Boris", "Location") in workspace.human("c/slips") and "Boris" in listed(collection)


def test_a_kept_place_stays_off_the_list_after_another_search(collection):
    mistakes.keep(collection, listed(collection)["Anna"].id)
    mistakes.search(collection)
    assert "Anna" not in listed(collection) and listed(collection, kept=True).keys() == {"Anna"}


def test_a_place_in_a_text_that_was_edited_since_is_left_alone(workspace, collection):
    place, text = listed(collection)["Anna"].id, workspace.data / "c/slips.txt"
    text.write_text(text.read_text().replace("Anna", "some"))
    with pytest.raises(UserError, match="settled or changed"):
        mistakes.correct(collection, place, "lead")
    assert not listed(collection)


def test_the_test_set_is_not_corrected_by_a_model(collection):
    pin(collection, ["slips"])
    assert not listed(collection)
    mistakes.search(collection)
    assert collection.ledger.mistakes.last_search("c").documents == 4


def test_mongolian_has_likely_mistakes_too(workspace):
    for number, day in enumerate(("Өчигдөр", "Өнөөдөр", "Өглөө")):
        workspace.write(f"c/{number}", f"{day} [Person Бат] [Location Дархан] хотод ирлээ.\n" * 8)
    workspace.write("c/slip", "Өчигдөр Бат [Location Дархан] хотод ирлээ.\n")
    workspace.run("add", "c", "--task", "mongolian")
    workspace.run("done", "c")
    with workspace.project() as project:
        mistakes.search(project.collection("c"))
        assert listed(project.collection("c")).keys() == {"Бат"}


def test_in_parallel_text_only_the_translation_has_mistakes(workspace):
    verse = "{}\nThen [Person Peter] came to [Location Corinth].\n\nNdò {} angaso a [Location Korinto].\n\n"
    for number, name in enumerate(("[Person Petrus]", "[Person Petrus]", "Petrus"), 1):
        workspace.write(f"c/{number}", verse.format(number, name))
    workspace.run("add", "c", "--task", "projection")
    workspace.run("done", "c")
    with workspace.project() as project:
        mistakes.search(collection := project.collection("c"))
        assert listed(collection).keys() == {"Petrus"}
        mistakes.correct(collection, listed(collection)["Petrus"].id, "lead")
    assert ("Petrus", "Person") in workspace.human("c/3")


def test_one_done_document_is_too_few(news):
    with news.project() as project, pytest.raises(UserError, match="two done documents"):
        mistakes.search(project.collection("c"))


def test_the_page_says_why_a_search_failed_and_refuses_a_place_that_is_gone(news, front):
    served = front()
    client = served.client("lead")
    lead = Visitor(client).open("/mistakes/c").press("Look for mistakes")
    eventually(lambda: client.get("/mistake-search/c").status_code == 204)
    assert lead.open("/mistakes/c").notices == ["Looking for mistakes needs two done documents or more."]
    assert "settled or changed" in lead.open("", method="POST", data={"place": 7, "verdict": "correct"}).notices[0]
    assert served.client("annotator").post("/mistake-search/c").status_code == 403
