"""What a lead can take back on the dashboard, and how the pages speak of it."""

import pytest

from ner.messages import Message
from ner.spans import Span
from server.annotation import actions
from server.annotation.stepping import take_step
from server.documents.locking import lock_document
from tests.server.web.conftest import VERSES
from tests.serving import eventually

MARKED = "[Person Anna] met [Person Boris].\nThen [Person Clara] saw [Location Lima].\nSo [Person Dario] left.\n"


def step(collection, author, name, action, *arguments):
    with take_step(collection, author, Message("testing")) as taken:
        taken.change(name, lambda locked: action(locked, *arguments, taken.action))


def tick(lead, names, button, fields=()):
    """The tick boxes stand outside their form, which the visitor does not know of."""
    values = lead.filled(button, fields)
    values.setlist("documents", [lead.page.xpath("//input[@aria-label=$name]/@value", name=name)[0] for name in names])
    return lead.open(lead.page.get_element_by_id("many").action, method="POST", data=values)


@pytest.fixture
def edited(workspace):
    """Call it with a new text for the done document `c/a`."""
    workspace.write("c/a", MARKED)
    workspace.run("add", "c", "--task", "text")
    workspace.run("done", "c")

    def edit(text):
        (workspace.data / "c/a.txt").write_text(text)
        workspace.run("status")

    return edit


def test_names_removed_one_by_one_are_reported_and_the_finished_state_is_restored(workspace, site):
    workspace.write("c/a", "Anna ran.\n" * 112)
    workspace.run("add", "c", "--task", "text")
    served = site()
    collection = served.project.collection("c")
    for number in range(112):
        step(collection, "bea", "a", actions.add, Span(10 * number, 10 * number + 4, "Person"))
    for number, key in enumerate(workspace.marks("c/a").human):
        step(collection, "cem", "a", actions.reject, {key})
        if number == 20:
            assert not workspace.status("c")["problems"]
    assert "`history` restores them" in workspace.run("status").stdout
    lead = served.visitor().open("/problems/c")
    assert lead.notices == ["a had 112 names, and 112 of them were removed one by one. Removed by: cem."]
    lead.follow("History").press("Restore them")
    assert len(workspace.human("c/a")) == 112 and not workspace.status("c")["problems"]
    lead.press("Undo").open("/problems/c").press("That was meant")
    assert not workspace.human("c/a") and "No problem was found" in lead.text


@pytest.mark.parametrize("leftovers", ["accept", "reject"])
def test_documents_that_were_finished_unread_have_their_suggestions_again(news, site, leftovers):
    before = [news.pending(path) for path in ("c/a", "c/sub/b")]
    lead = site().visitor().open("/documents/c")
    assert "still pending" in tick(lead, ["a", "sub/b"], "Finish").notices[0]
    assert tick(lead, ["a", "sub/b"], "Finish", {"leftovers": leftovers}).notices[0].startswith("2 documents are done.")
    assert "Nothing was changed" in tick(lead, ["a", "sub/b"], "Finish").notices[0]
    assert tick(lead, ["a", "sub/b"], "Reopen and take back Done").notices == ["2 documents are reopened."]
    news.run("suggest")
    assert [news.pending(path) for path in ("c/a", "c/sub/b")] == before
    assert not news.human("c/a") and not any(news.status("c")["decisions"].values())


def test_a_reopening_can_keep_the_verdicts_and_be_undone_but_only_by_a_lead(news, site):
    news.run("done", "c/a", "--accept")
    served = site()
    lead = tick(served.visitor().open("/documents/c"), ["a"], "Reopen only")
    assert len(news.human("c/a")) == 2 and not news.marks("c/a").done
    lead.press("Undo")
    assert news.marks("c/a").done
    assert served.visitor("annotator").open("/finish/c", method="POST").answer.status_code == 403


def test_training_lists_the_documents_that_look_unread_until_the_lead_vouches_for_them(news, site):
    news.write("c/unread", (news.data / "c/taught.txt").read_text())
    news.run("done", "c/unread")
    news.run("suggest")
    lead = site().visitor().open("/training/c")
    assert "1 done document looks unread" in lead.text
    assert [row[0] for row in lead.follow("List them, to reopen them").rows] == ["unread"]
    assert "unread" not in lead.open("/training/c").press("They are right as they are").text


def test_spans_follow_a_changed_letter_and_a_moved_sentence(workspace, edited, site):
    edited("So Dario left.\nAnna met Borys.\nThen Clara saw Lima.\n")
    lead = site().visitor().open("/problems/c")
    assert lead.text.count("The text of this document was edited.") == 1 and "T1" not in lead.text
    assert lead.press("Move spans back onto their words").notices == ["5 spans are back on their words."]
    assert [words for words, _ in workspace.human("c/a")] == ["Dario", "Anna", "Borys", "Clara", "Lima"]


def test_a_span_that_lost_its_words_is_mended_or_dropped(workspace, edited, site):
    edited("Anna met Boris.\nThen Eve saw Peru.\n")
    served = site()
    lead = served.visitor().open("/problems/c")
    stale = served.visitor().open("/problems/c?show=audit")
    assert lead.texts("//mark") == stale.texts("//mark") == ["Clara", "Lima", "Dario"]
    assert "stands nowhere" in lead.press("Mend", {"words": "Eva"}).notices[0]
    assert lead.press("Mend", {"words": " Eve"}).notices == ["The span is mended."]
    assert "has changed since" in stale.press("Drop").notices[0]
    lead.press("Mend", {"words": "Peru"}).press("Drop")
    assert [words for words, _ in workspace.human("c/a")] == ["Anna", "Boris", "Eve", "Peru"]
    assert lead.press("Undo").texts("//mark") == ["Dario"]
    lead.press("Drop")
    workspace.run("done", "c")
    assert workspace.status("c")["gold"] == 1


def test_like_words_are_offered_as_the_new_place_of_a_span(workspace, edited, site):
    edited("Somebody called Darius wrote a poem.\nAnna met Boris.\nThen Clara saw Lima.\n")
    site().visitor().open("/problems/c").press("Move it here")
    assert ("Darius", "Person") in workspace.human("c/a")


def test_history_has_a_row_for_a_text_edit_and_long_rows_open(news, site):
    news.run("status")
    (news.data / "c/a.txt").write_text("Yesterday Anna flew to Lima alone.\n")
    lead = site().visitor().open("/history/c/a")
    assert lead.rows[0][2] == "Text edited again. alone."
    assert "edited the text" in news.run("history", "c/a").stdout

    news.write("c/many", MARKED * 2)
    with news.project() as project:
        step(project.collection("c"), "bea", "many", actions.reject, set(news.marks("c/many").human))
    assert lead.open("/history/c/many").texts("//td//details/summary") == ["and 5 more"]
    assert len(lead.texts("//td//details//li")) == 5


def test_history_says_undone_once(news):
    news.run("done", "c/a", "--accept")
    news.run("history", "c/a", "--undo", news.run("history", "c/a").stdout.split()[0])
    assert news.run("history", "c/a").stdout.count("(undone)") == 1


def test_an_undo_across_documents_leaves_only_what_was_changed_since(workspace, site):
    for number in range(10):
        workspace.write(f"c/{number}", f"Text {number} by [Person Ann].\n" + "We saw [Misc Zamba].\n" * 13)
    workspace.run("add", "c", "--task", "text")
    served = site()
    lead = served.visitor().open("/name/c?words=Zamba&side=target").press("Person")
    step(served.project.collection("c"), "bea", "3", actions.reject, {"T2"})
    assert lead.press("Undo").notices == ["129 spans went back. Changed since, and so left: “Zamba” in 3."]
    assert sum(kind == "Misc" for number in range(10) for _, kind in workspace.human(f"c/{number}")) == 129


def test_a_name_that_shares_a_sentence_with_an_unsure_span_has_all_its_places(workspace, site):
    workspace.write("c/a", "[Person Zamba] ran.\n" * 3 + "[Misc Zamba] met [Person Ann] and [Person Zamba].\n")
    workspace.append("c/a", "A1\tUnsure T5")
    workspace.run("add", "c", "--task", "text")
    assert len(site().visitor().open("/names/c").follow("Zamba").rows) == 5


@pytest.mark.parametrize("paired", [False, True])
def test_an_unsure_span_is_shown_with_its_source_verse(workspace, site, paired):
    if paired:
        workspace.write("v/a.en", "1 Peter met Paul.\n2 Paul left.\n")
        workspace.write(path := "v/a.ewo", "1 Petrus angakoban Paulus.\n2 [Person Paulus] angakë.\n")
    else:
        workspace.write(path := "v/a", "2\nPaul left.\n\n[Person Paulus] angakë.\n")
    workspace.append(path, "A1\tUnsure T1")
    workspace.run("add", "v", "--task", "projection")
    assert site().visitor().open("/unsure/v").texts("//p[@class='source-verse']") == ["Source 2 Paul left."]


def test_a_name_that_is_none_after_all_loses_its_suggestions_and_its_accepted_places_are_offered(verses, site):
    verses.run("names", "v", "--type", "Person", "Paul")
    verses.run("suggest")
    served = site()
    step(served.project.collection("v"), "bea", "acts", actions.accept, {verses.id_of("v/acts", "Paulus")})
    lead = served.visitor().open("/waiting/v?show=typed").press("Save", {"=Paul": "="})
    assert lead.follow("Review the places").texts("//mark") == ["Paul", "Paulus"]
    verses.run("suggest")
    assert not {"Paul", "Paulus"} & {words for words, _ in verses.pending("v/acts")}
    assert lead.press("Not a name").notices == ["2 spans are removed."]


def test_a_new_answer_reaches_a_chapter_that_was_just_viewed(workspace, site):
    workspace.write("v/acts", VERSES.replace("Corinth", "[Location Corinth]"))
    workspace.run("add", "v", "--task", "projection")
    workspace.run("names", "v", "--type", "Person", "Paul")
    workspace.run("suggest")
    served = site()
    with lock_document(served.project.collection("v"), "acts") as locked:
        locked.mark_open("bea")
    served.visitor().open("/waiting/v?show=typed").press("Save", {"=Paul": "=Location"})
    eventually(
        lambda: {kind for words, kind in workspace.pending("v/acts") if words.startswith("Paul")} == {"Location"}
    )
