import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ner.model import Model
from projector.ranking.ranker import shipped_weights

PAUL = ("Then Paul went to the town.", "Ndò Paulus angakë a tisòn.")
MARKED_PAUL = ("And [Person Paul] spoke.", "Ai Paulus angakòbò.")
GOD = "The people praised [Misc God]."


def test_a_source_name_marked_once_is_suggested_on_both_sides_elsewhere(build, learnt):
    other = build.chapter("other", PAUL)
    assert build.suggested(learnt, other) == []
    marked = build.chapter("marked", MARKED_PAUL)
    assert learnt.observe([marked]) == {"other"}
    english, projected = build.suggestions(learnt, other)
    assert build.suggested(learnt, other) == [("Paul", "Person"), ("Paulus", "Person")]
    assert projected.source == ("other", english.span)
    assert projected.confidence < build.suggestions(learnt, marked)[0].confidence


def test_a_projection_follows_when_its_pending_source_is_corrected(build):
    suggester = build.suggester(build.base(), names={"Paul": "Person"})
    assert build.suggested(suggester, build.chapter("a", PAUL)) == [("Paul", "Person"), ("Paulus", "Person")]
    retyped = build.chapter("a", ("Then [Location Paul] went to the town.", PAUL[1]))
    assert build.suggested(suggester, retyped) == [("Paulus", "Location")]
    assert build.suggested(suggester, build.chapter("a", ("Then {Paul} went to the town.", PAUL[1]))) == []


def test_human_spans_and_rejected_bounds_are_left_alone(build, learnt):
    source = "Then [Person Peter] praised [Misc God] in [Location Jericho]."
    new = build.chapter("new", (source, "Ndò [Misc Petrus] angalugu {Zamba} a Yeriko."))
    assert build.suggested(learnt, new) == [("Yeriko", "Location")]


def test_a_done_document_gets_nothing(build, learnt):
    assert build.suggested(learnt, build.chapter("new", build.verses[0], PAUL, done=True)) == []


def test_a_string_rejected_three_times_is_suggested_nowhere(build, learnt):
    assert "base" in learnt.observe([build.chapter("rejections", *[(GOD, "Bod bëngalugu {Zamba}.")] * 3)])
    assert ("Zamba", "Misc") not in build.suggested(learnt, build.base())


def test_one_stray_annotation_does_not_keep_a_string_that_is_always_rejected(build, learnt):
    stray = (GOD, "Bod bëngalugu [Misc Zamba].")
    learnt.observe([build.chapter("rejections", stray, *[(GOD, "Bod bëngalugu {Zamba}.")] * 6)])
    assert ("Zamba", "Misc") not in build.suggested(learnt, build.base())


def test_a_name_added_in_the_translation_is_suggested_at_once(build, learnt):
    other = build.chapter("other", ("He came.", "Ndò Kefas angazu."))
    learnt.observe([other])
    assert learnt.observe([build.chapter("marked", ("He spoke.", "Ai [Person Kefas] angakòbò."))]) == {"other"}
    assert build.suggested(learnt, other) == [("Kefas", "Person")]


def test_bounds_that_annotators_keep_widening_are_widened(build, learnt):
    learnt.observe([build.chapter("marked", *[(GOD, "Bod bëngalugu [Misc nti Zamba].")] * 2)])
    (suggestion,) = build.suggestions(learnt, new := build.chapter("new", (GOD, "Bod bëngalugu nti Zamba.")))
    assert new.text[slice(*suggestion.span.bounds)] == "nti Zamba"
    assert suggestion.source.span == new.spans[0]


def test_a_slip_inside_a_word_is_suggested_nowhere(build, learnt):
    slips = ("He went to Jerus[Location a]lem, a town.", "Angakë a Yerus[Location a]lem, a tisòn.")
    assert learnt.observe([slipped := build.chapter("slip", slips)]) == set()
    assert "a" not in dict(build.suggested(learnt, slipped) + build.suggested(learnt, build.base()))


def test_a_slip_on_a_common_word_does_not_spread_but_a_rare_name_without_a_capital_does(build, learnt):
    other = build.chapter("other", ("They saw them.", "Ndò bod bëngayen bëfarisea."))
    verses = [
        ("They came.", "Ndò [Person bod] ai [Person bëfarisea] bëngazu."),
        *[("They went.", "Ai bod bëngakë.")] * 4,
    ]
    learnt.observe([build.chapter("marked", *verses)])
    assert build.suggested(learnt, other) == [("bëfarisea", "Person")]


@pytest.mark.parametrize("kind", ["Location", "LOC"])
def test_done_documents_reweight_the_ranker_and_retype_names(build, kind):
    source = f"Then [{kind} Israel] spoke."
    done = build.chapter("done", *[(source, "Ndò [Person Israel] angakòbò.")] * 3, done=True)
    suggester = build.suggester(build.base(), done)
    assert build.suggested(suggester, build.chapter("new", (source, "Ndò Israel angakòbò."))) == [("Israel", "Person")]
    assert suggester.learn().data["weights"] != shipped_weights()


def test_done_documents_say_whether_a_name_is_marked_where_the_source_has_a_pronoun(build):
    def confidence(translation):
        done = build.chapter("done", *[("And he came.", translation)] * 2, done=True)
        suggester = build.suggester(build.base(), done, new := build.chapter("new", ("He saw.", "Zamba angayen.")))
        return sum(suggestion.confidence for suggestion in build.suggestions(suggester, new))

    assert confidence("Ai [Person Petrus] angazu.") > confidence("Ai bod bëngazu.") > confidence("Ai Yosef angazu.")


def test_the_ranker_learns_to_take_in_a_title(build):
    names = ["Marcus", "Lukas", "Titus", "Simon", "Tomas", "Silas", "Felix", "Festus", "Rufus", "Linus"]
    verses = [(f"Then [Person {name}] spoke.", f"Ndò [Person tara {name}] angakòbò.") for name in names]
    new = build.chapter("new", ("Then [Person Gaius] spoke.", "Ndò tara Gaius angakòbò."))
    before = build.suggester(build.base(), new)
    after = build.suggester(build.base(), new, build.chapter("done", *verses, done=True))
    assert (build.suggested(before, new), build.suggested(after, new)) == (
        [("Gaius", "Person")],
        [("tara Gaius", "Person")],
    )


def test_learning_is_needed_for_new_text_done_documents_and_many_decisions(build):
    many = build.chapter("many", *build.verses * 3)
    model = Model.from_bytes(build.suggester(build.base(), many).learn().to_bytes(), "model")

    def needed(*documents, **setup):
        restarted = build.suggester(*documents, many, learn=False, **setup)
        restarted.use(model)
        return restarted.needs_learning()

    def with_spans(spans):
        return build.task.document("base", build.base().text, spans)

    assert not needed(build.base())
    assert not needed(with_spans(build.base().spans[1:]))
    assert needed(with_spans(()))
    assert needed(build.base(), build.chapter("new", PAUL))
    assert needed(build.chapter("base", *build.verses, done=True))
    assert needed(build.base(), names={"Paul": "Person"})


def test_an_edit_that_changes_no_verdict_touches_no_other_document(build, learnt):
    assert learnt.observe([build.chapter("new", build.verses[1])]) == set()


STATES = [
    PAUL,
    MARKED_PAUL,
    ("Then {Paul} came to [Location Jericho].", "Ndò {Paulus} angazu a Yeriko."),
    ("Then Paul praised [Misc God].", "Ndò [Person Paulus] angalugu Zamba."),
    ("He saw Jericho.", "Paulus angayen [Location Yeriko]."),
    None,
]


@settings(max_examples=40)
@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from(STATES), st.booleans()), max_size=8))
def test_following_edits_gives_what_a_restart_gives(build, edits):
    live, documents, proposals = build.suggester(learn=False), {}, {}
    for name, verse, done in edits:
        if verse:
            documents[name] = build.chapter(name, verse, done=done)
            stale = [name, *live.observe([documents[name]])]
        else:
            documents.pop(name, None), proposals.pop(name, None)
            stale = list(live.observe([], [name]))
        proposals |= zip(stale, live.suggest(stale), strict=True)
    restarted = build.suggester(*documents.values(), learn=False)
    assert proposals == dict(zip(documents, restarted.suggest(list(documents)), strict=True))


def test_a_name_marked_once_in_a_source_without_capitals_is_suggested_in_its_other_verses(build):
    verses = [("[Person 巴特尔]来了。", "Baatar irev."), *[("老师见到了巴特尔。", "Bagsh Baatar uulzav.")] * 3]
    chapter = build.chapter("one", *verses)
    assert build.suggested(build.suggester(learn=False), chapter).count(("巴特尔", "Person")) == 3
