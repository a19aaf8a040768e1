"""Listing the places of names all over a collection, and settling a screen of them in one step."""

import secrets

import pytest

from server.annotation.seen import Disagreement
from server.annotation.steps import Seen, Step, apply_step
from server.suggestions.by_name import commonest_names, one_name
from tests.browser.plugin_site import write


@pytest.fixture
def make(workspace):
    """Make the collection `c`. In its documents, `[Person? Paul]` is a suggestion."""

    def make(task="text", **documents):
        workspace.run("add", "c", "--task", task)
        for name, marked in documents.items():
            write(workspace, f"c/{name}", marked)
        workspace.run("status")
        return project.configure("c", blind_share=0)

    with workspace.project() as project:
        yield make


def spread(collection, author, marked=(), rejected=(), **more):
    spans = [
        Seen(**place._asdict(), type=place.suggested or "Person", status="pending", rejected=place in rejected)
        for place in (*marked, *rejected)
    ]
    apply_step(collection, "a", step := Step(id=secrets.token_hex(8), kind="spread", spans=spans, **more), author)
    return step


def undo(collection, author, step):
    apply_step(collection, "a", Step(id=secrets.token_hex(8), kind="undo", undoes=step.id), author)


def names(listing):
    return [place.words for place in listing.places]


def test_the_commonest_name_comes_first_with_its_odd_place_on_top(make):
    collection = make(a="[Person? Anna] met [Person? Yuda].\n", b="[Person? Yuda] left [Location? Yuda].\n")
    found = commonest_names(collection, 9)
    assert [(each.document, each.words, each.suggested, each.doubtful, each.left) for each in found.places] == [
        ("b", "Yuda", "Location", True, 3),
        ("a", "Yuda", "Person", False, 2),
        ("b", "Yuda", "Person", False, 1),
        ("a", "Anna", "Person", False, 1),
    ]
    assert (found.places[0].before, found.places[0].after, found.rest) == ("Yuda left ", ".", 0)


def test_a_name_is_finished_before_a_commoner_one_and_what_was_seen_or_skipped_is_left_out(make):
    collection = make(a="[Person? Anna] [Person? Anna] [Person? Bat] [Person? Bat] [Person? Bat] [Person? Cleo]\n")
    found = commonest_names(collection, 2, first="Anna", seen={("a", 0)})
    assert (names(found), found.places[0].start, found.rest) == (["Anna", "Bat"], 5, 3)
    assert names(commonest_names(collection, 9, skipped={"Bat"})) == ["Anna", "Anna", "Cleo"]


def test_spellings_of_a_translated_name_meet_under_their_source(workspace):
    verses = [f"{n}\n[Person Jacob] came home.\n\n{'Yakòb' if n == 3 else 'Yakob'} aso a nda.\n\n" for n in range(1, 6)]
    workspace.write("c/a", "".join(verses))
    workspace.run("add", "c", "--task", "projection")
    with workspace.project() as project:
        collection = project.configure("c", blind_share=0)
        workspace.run("suggest")
        places = commonest_names(collection, 9).places
        assert [(each.words, each.doubtful) for each in places[:2]] == [("Yakòb", True), ("Yakob", False)]
        assert [(each.name, each.source) for each in places] == [("Jacob", ("", "Jacob", " came home."))] * 5
        assert one_name(collection, "Jacob", 9).places == []


def test_places_are_whole_undecided_words_however_they_are_composed(workspace, make):
    collection = make(a="bë-Zoë, Zoe\u0308 and Zoës.\n[Person Zoë] is marked.\nNot [Person? Zoë].\n", finished="Zoë\n")
    workspace.run("done", "c/finished")
    spread(collection, "ann", rejected=commonest_names(collection, 9).places)
    found = one_name(collection, "Zoë", 9).places
    assert [(each.document, each.before, each.words, each.suggested) for each in found] == [
        ("a", "bë-", "Zoë", ""),
        ("a", "bë-Zoë, ", "Zoe\u0308", ""),
    ]
    assert one_name(collection.project.configure("c", blind_share=1), "Zoë", 9).places == []


def test_traditional_script_is_compared_by_shape(make):
    with_o, with_u = "ᠪᠣᠯᠣᠳ", "ᠪᠤᠯᠤᠳ"
    collection = make("mongolian", a=f"[Person? {with_o}] ᠢᠷᠡᠪᠡ᠃ [Person? {with_u}] ᠢᠷᠡᠪᠡ᠃ {with_u}\u202fᠤᠨ ᠭᠡᠷ᠃\n")
    assert [each.left for each in commonest_names(collection, 9).places] == [2, 1]
    found = one_name(collection, with_o, 9).places
    assert [(each.words, each.suggested) for each in found] == [(with_o, "Person"), (with_u, "Person"), (with_u, "")]


def test_a_screen_that_accepts_and_rejects_is_one_step(workspace, make):
    collection = make(a="[Person? Anna] came on [Person? Monday].\n", b="[Person? Anna] and [Person? Monday].\n")
    places = commonest_names(collection, 9).places
    step = spread(collection, "ann", places[:2], places[2:3])
    assert workspace.human("c/a") == workspace.human("c/b") == [("Anna", "Person")]
    assert [each.document for each in one_name(collection, "Monday", 9).places] == ["b"]
    assert str(collection.ledger.steps.find(step.id).description) == "reviewing 3 places by name"
    undo(collection, "ann", step)
    assert commonest_names(collection, 9).places == places


@pytest.mark.parametrize(("keep", "human"), [("mine", []), ("theirs", [("Monday", "Person")])])
def test_rejecting_what_a_colleague_has_accepted_is_a_choice(workspace, make, keep, human):
    collection = make(a="On [Person? Monday].\n")
    places = commonest_names(collection, 9).places
    spread(collection, "bob", places)
    with pytest.raises(Disagreement):
        spread(collection, "ann", rejected=places)
    spread(collection, "ann", rejected=places, keep=keep)
    assert workspace.human("c/a") == human
