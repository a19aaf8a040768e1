import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ner.model import Model
from projector.ranking.ranker import shipped_weights

PAUL = ("Then Paul went to the town.", "Ndò Paulus angakë a tisòn.")
MARKED_PAUL = ("And [Person Paul] spoke.", "Ai Paulus angakòbò.")
GOD = "The people praised [Misc God]."


def test_a_source_name_marked_once_is_suggested_on_both_sides_elsewhere(bench, learnt):
    other = bench.chapter("other", PAUL)
    assert bench.suggested(learnt, other) == []
    marked = bench.chapter("marked", MARKED_PAUL)
    assert learnt.observe([marked]) == {"other"}
    english, projected = bench.suggestions(learnt, other)
    assert bench.suggested(learnt, other) == [("Paul", "Person"), ("Paulus", "Person")]
    assert projected.source == ("other", english.span)
    assert projected.confidence < bench.suggestions(learnt, marked)[0].confidence


def test_a_projection_follows_when_its_pending_source_is_corrected(bench):
    suggester = bench.suggester(bench.base(), names={"Paul": "Person"})
    assert bench.suggested(suggester, bench.chapter("a", PAUL)) == [("Paul", "Person"), ("Paulus", "Person")]
    retyped = bench.chapter("a", ("Then [Location Paul] went to the town.", PAUL[1]))
    assert bench.suggested(suggester, retyped) == [("Paulus", "Location")]
    assert bench.suggested(suggester, bench.chapter("a", ("Then {Paul} went to the town.", PAUL[1]))) == []


def test_human_spans_and_rejected_bounds_are_left_alone(bench, learnt):
    source = "Then [Person Peter] praised [Misc God] in [Location Jericho]."
    new = bench.chapter("new", (source, "Ndò [Misc Petrus] angalugu {Zamba} a Yeriko."))
    assert bench.suggested(learnt, new) == [("Yeriko", "Location")]


def test_a_done_document_gets_nothing(bench, learnt):
    assert bench.suggested(learnt, bench.chapter("new", bench.verses[0], PAUL, done=True)) == []


def test_a_string_rejected_three_times_is_suggested_nowhere(bench, learnt):
    assert "base" in learnt.observe([bench.chapter("rejections", *[(GOD, "Bod bëngalugu {Zamba}.")] * 3)])
    assert ("Zamba", "Misc") not in bench.suggested(learnt, bench.base())


def test_one_stray_annotation_does_not_keep_a_string_that_is_always_rejected(bench, learnt):
    stray = (GOD, "Bod bëngalugu [Misc Zamba].")
    learnt.observe([bench.chapter("rejections", stray, *[(GOD, "Bod bëngalugu {Zamba}.")] * 6)])
    assert ("Zamba", "Misc") not in bench.suggested(learnt, bench.base())


def test_a_name_added_in_the_translation_is_suggested_at_once(bench, learnt):
    other = bench.chapter("other", ("He came.", "Ndò Kefas angazu."))
    learnt.observe([other])
    assert learnt.observe([bench.chapter("marked", ("He spoke.", "Ai [Person Kefas] angakòbò."))]) == {"other"}
    assert bench.suggested(learnt, other) == [("Kefas", "Person")]


def test_bounds_that_annotators_keep_widening_are_widened(bench, learnt):
    learnt.observe([bench.chapter("marked", *[(GOD, "Bod bëngalugu [Misc nti Zamba].")] * 2)])
    (suggestion,) = bench.suggestions(learnt, new := bench.chapter("new", (GOD, "Bod bëngalugu nti Zamba.")))
    assert new.text[slice(*suggestion.span.bounds)] == "nti Zamba"
    assert suggestion.source.span == new.spans[0]


def test_a_slip_inside_a_word_is_suggested_nowhere(bench, learnt):
    slips = ("He went to Jerus[Location a]lem, a town.", "Angakë a Yerus[Location a]lem, a tisòn.")
    assert learnt.observe([slipped := bench.chapter("slip", slips)]) == set()
    assert "a" not in dict(bench.suggested(learnt, slipped) + bench.suggested(learnt, bench.base()))


def test_a_slip_on_a_common_word_does_not_spread_but_a_rare_name_without_a_capital_does(bench, learnt):
    other = bench.chapter("other", ("They saw them.", "Ndò bod bëngayen bëfarisea."))
    verses = [
        ("They came.", "Ndò [Person bod] ai [Person bëfarisea] bëngazu."),
        *[("They went.", "Ai bod bëngakë.")] * 4,
    ]
    learnt.observe([bench.chapter("marked", *verses)])
    assert bench.suggested(learnt, other) == [("bëfarisea", "Person")]


@pytest.mark.parametrize("kind", ["Location", "LOC"])
def test_done_documents_reweight_the_ranker_and_retype_names(bench, kind):
    source = f"Then [{kind} Israel] spoke."
    done = bench.chapter("done", *[(source, "Ndò [Person Israel] angakòbò.")] * 3, done=True)
    suggester = bench.suggester(bench.base(), done)
    assert bench.suggested(suggester, bench.chapter("new", (source, "Ndò Israel angakòbò."))) == [("Israel", "Person")]
    assert suggester.learn().data["weights"] != shipped_weights()


def test_done_documents_say_whether_a_name_is_marked_where_the_source_has_a_pronoun(bench):
    def confidence(translation):
        done = bench.chapter("done", *[("And he came.", translation)] * 2, done=True)
        suggester = bench.suggester(bench.base(), done, new := bench.chapter("new", ("He saw.", "Zamba angayen.")))
        return sum(suggestion.confidence for suggestion in bench.suggestions(suggester, new))

    assert confidence("Ai [Person Petrus] angazu.") > confidence("Ai bod bëngazu.") > confidence("Ai Yosef angazu.")


def test_the_ranker_learns_to_take_in_a_title(bench):
    names = ["Marcus", "Lukas", "Titus", "Simon", "Tomas", "Silas", "Felix", "Festus", "Rufus", "Linus"]
    verses = [(f"Then [Person {name}] spoke.", f"Ndò [Person tara {name}] angakòbò.") for name in names]
    new = bench.chapter("new", ("Then [Person Gaius] spoke.", "Ndò tara Gaius angakòbò."))
    before = bench.suggester(bench.base(), new)
    after = bench.suggester(bench.base(), new, bench.chapter("done", *verses, done=True))
    assert (bench.suggested(before, new), bench.suggested(after, new)) == (
        [("Gaius", "Person")],
        [("tara Gaius", "Person")],
    )


def test_learning_is_needed_for_new_text_done_documents_and_many_decisions(bench):
    many = bench.chapter("many", *bench.verses * 3)
    model = Model.from_bytes(bench.suggester(bench.base(), many).learn().to_bytes(), "model")

    def needed(*documents, **setup):
        restarted = bench.suggester(*documents, many, learn=False, **setup)
        restarted.use(model)
        return restarted.needs_learning()

    def with_spans(spans):
        return bench.task.document("base", bench.base().text, spans)

    assert not needed(bench.base())
    assert not needed(with_spans(bench.base().spans[1:]))
    assert needed(with_spans(()))
    assert needed(bench.base(), bench.chapter("new", PAUL))
    assert needed(bench.chapter("base", *bench.verses, done=True))
    assert needed(bench.base(), names={"Paul": "Person"})


def test_an_edit_that_changes_no_verdict_touches_no_other_document(bench, learnt):
    assert learnt.observe([bench.chapter("new", bench.verses[1])]) == set()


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
def test_following_edits_gives_what_a_restart_gives(bench, edits):
    live, documents, proposals = bench.suggester(learn=False), {}, {}
    for name, verse, done in edits:
        if verse:
            documents[name] = bench.chapter(name, verse, done=done)
            stale = [name, *live.observe([documents[name]])]
        else:
            documents.pop(name, None), proposals.pop(name, None)
            stale = list(live.observe([], [name]))
        proposals |= zip(stale, live.suggest(stale), strict=True)
    restarted = bench.suggester(*documents.values(), learn=False)
    assert proposals == dict(zip(documents, restarted.suggest(list(documents)), strict=True))
