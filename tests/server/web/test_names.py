"""Inconsistent names, the unsure queue, and the source's names that wait for a type."""

import pytest

from server.annotation import actions
from server.documents.locking import change_document
from server.documents.records import Action
from server.quality.quotes import quote


@pytest.fixture
def mixed(workspace):
    workspace.write("c/a", "[Person Kristus] came. [Misc Kristus] spoke to [Person Yuda].\n")
    workspace.write("c/b", "We saw [Person Kristus] and [Misc Kristus] and [Person Kristus] in [Location Yuda].\n")
    workspace.append("c/a", "#1\tAnnotatorNotes T2\tthe title")
    workspace.run("add", "c", "--task", "text")
    workspace.run("done", "c/b")
    return workspace


def types(workspace, words="Kristus"):
    return [kind for path in ("c/a", "c/b") for name, kind in workspace.human(path) if name == words]


def test_a_name_is_retyped_everywhere_and_undone_as_one_step(mixed, site):
    lead = site().visitor().open("/names/c")
    assert lead.rows == [["Kristus", "Person × 3Misc × 2"], ["Yuda", "Person × 1Location × 1"]]
    lead.follow("Kristus")
    assert lead.rows[0][1:] == ["Kristus came. Kristus spoke to Yuda.", "Misc", "a"]
    assert lead.find("a", "a").get("href") == "/index.xhtml#/c/a?focus=14~21"
    assert lead.press("Person").notices == ["2 spans are now Person."]
    assert types(mixed) == ["Person"] * 5
    assert mixed.marks("c/b").done
    assert mixed.marks("c/a").note("T2").tail == "the title"
    assert [row[0] for row in lead.rows] == ["Yuda"]
    assert lead.press("Undo").notices == ["That step is undone."]
    assert types(mixed) == ["Person", "Misc", "Person", "Misc", "Person"]


def test_only_ticked_places_change_and_none_that_somebody_changed_since_the_preview(mixed, site):
    lead = site().visitor().open("/name/c?words=Kristus&side=target")
    misc_a, _, person_a, *_ = lead.page.xpath("//@value[../@name='places']")
    mixed.ann("c/a").write_bytes(mixed.ann("c/a").read_bytes().replace(b"T1\tPerson", b"T1\tLocation"))
    assert lead.press("Not a name", {"places": [misc_a, person_a]}).notices == ["1 span is removed."]
    assert types(mixed) == ["Location", "Person", "Misc", "Person"]


def test_places_beyond_those_listed_change_too_and_are_undone_too(workspace, site):
    workspace.write("c/a", "".join(f"Line {n} has [Misc Zamba].\n" for n in range(130)) + "[Person Paul]\n")
    workspace.run("add", "c", "--task", "text")
    lead = site().visitor().open("/names/c").press("Search", {"search": "zamba"}).follow("Zamba")
    assert "And 30 more places." in lead.text
    assert lead.press("Not a name").notices == ["130 spans are removed."]
    lead.press("Undo")
    assert len(workspace.human("c/a")) == 131


def test_a_document_that_refuses_is_named_and_the_others_change(mixed, site):
    mixed.append("c/a", "R1\tKnows Arg1:T1 Arg2:T3")
    lead = site().visitor().open("/name/c?words=Kristus&side=target").press("Not a name")
    assert lead.notices[0] == "3 spans are removed."
    assert lead.notices[1].startswith("1 document was left as it was. In c/a, “Kristus” takes part in Knows")
    assert types(mixed) == ["Person", "Misc"]


def test_spellings_that_look_alike_are_one_name_and_traditional_script_stands_upright(workspace, site):
    workspace.write(
        "c/a", "[Person Yakòb] and [Location Yako\u0300b].\n[Person ᠪᠠᠲᠤ]\u202fᠶᠢᠨ [Location ᠪᠠᠲᠤ\u202fᠶᠢᠨ]\n"
    )
    workspace.run("add", "c", "--task", "mongolian")
    lead = site().visitor().open("/names/c")
    assert lead.texts("//tbody//b[@lang='mn-Mong']") == ["ᠪᠠᠲᠤ"]
    lead.follow("Yakòb").press("Person").follow("ᠪᠠᠲᠤ").press("Person")
    assert [kind for _, kind in workspace.human("c/a")] == ["Person"] * 4


@pytest.mark.parametrize(
    ("button", "left"), [("Keep as Misc", ["Misc"]), ("Location", ["Location"]), ("Not a name", [])]
)
def test_the_lead_settles_an_unsure_span_and_can_take_that_back(mixed, site, button, left):
    served = site()
    flag = Action("review", "bea")
    change_document(
        served.project.collection("c"), "a", lambda locked: actions.flag_unsure(locked, "T2", "or a person?", flag)
    )
    lead, colleague = (served.visitor().open("/").follow("1 unsure span") for _ in range(2))
    assert lead.texts("//mark | //blockquote") == ["Kristus", "the title / or a person?"]
    assert "Asked by bea" in lead.text
    assert "No span is waiting" in lead.press(button).text
    assert "settled by somebody else" in colleague.press("Person").notices[0]
    assert types(mixed)[1:-3] == left
    assert not mixed.marks("c/a").unsure
    assert lead.press("Undo").texts("//mark") == ["Kristus"]


def test_a_type_given_once_brings_suggestions_on_both_sides_and_can_be_taken_back(verses, site):
    lead = site().visitor().open("/waiting/v")
    listed = "· on a list: answer only if its suggestions are wrong"
    assert [row[0] for row in lead.rows] == [
        f"Paul × 3 acts {listed} Peter met Paul in Corinth.",
        f"Corinth × 1 acts {listed} Peter met Paul in Corinth.",
        f"Lord × 1 acts {listed} Then Paul left, and the Lord was with Paul.",
    ]
    assert lead.press("Save", {"=Paul": "=Person", "=Lord": "="}).notices == ["2 answers are saved."]
    assert lead.texts("//mark") == ["Corinth"]
    verses.run("suggest")
    assert {("Paul", "Person"), ("Paulus", "Person")} <= set(verses.pending("v/acts"))
    assert lead.follow("Answered").press("Save", {"=Lord": "later"}).notices == ["1 answer is saved."]
    assert lead.follow("Waiting").texts("//mark") == ["Corinth", "Lord"]


def test_the_names_command_lists_and_answers(verses):
    assert verses.run("names", "v").stdout == "3\tPaul\tacts 1\n1\tCorinth\tacts 1\n1\tLord\tacts 2\n"
    said = verses.run("names", "v", "--type", "Person", " Paul ", "Zoe\u0308").stderr
    assert "“Zoë” stands nowhere" in said
    assert "Paul" not in said
    verses.run("names", "v", "--not-a-name", "Lord")
    verses.run("names", "v", "--forget", "Zoë")
    assert verses.run("names", "v", "--answered").stdout == "Lord\t(not a name)\nPaul\tPerson\n"
    assert verses.run("names", "v").stdout == "1\tCorinth\tacts 1\n"


def test_the_names_command_refuses_what_it_cannot_mean(verses):
    verses.run("add", "c", "--task", "text")
    for words, message in (
        (("v", "--type", "Town", "Corinth"), "`Town` is not a type of v"),
        (("v", "--forget", "Paul"), "Nothing was said of “Paul”"),
        (("v", "--type", "Person", " "), "is empty"),
        (("v", "Paul"), "Give names with one of"),
        (("v", "--type", "Person", "--forget", "Paul"), "Give names with one of"),
        (("c",), "not parallel text"),
    ):
        assert message in verses.run("names", *words, fails=True).stderr


def test_a_quote_stays_on_its_line_and_is_cut_between_words():
    text = "Title\n" + "word " * 20 + "Paul went.\nNext"
    assert quote(text, 106, 110) == ("… " + "word " * 8, "Paul", " went.")
