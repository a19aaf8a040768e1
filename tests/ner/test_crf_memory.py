from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.ner.invented import Inflecting, document, examples, suggested, suggester

ELSEWHERE = document("elsewhere", "we met Bold there")


@pytest.fixture(scope="module")
def grown():
    done = examples(64)
    return done, suggester(done).learn()


def test_a_name_marked_in_a_pending_document_is_suggested_elsewhere_at_once():
    ours = suggester([ELSEWHERE, document("unrelated", "nothing here"), document("over", "Bold")])
    assert ours.observe([document("over", "[Bold|PER] left, and Bold came back")]) == {"elsewhere"}
    elsewhere, same = ours.suggest(["elsewhere", "over"])
    assert [(each.span, str(each.reason)) for each in elsewhere.suggestions] == [
        ((7, 11, "PER"), "This name has been marked as PER once.")
    ]
    assert [each.span for each in same.suggestions] == [(15, 19, "PER")]


@pytest.mark.parametrize("marked", ["[Ulaan Bator|LOC]", "[Ulaan Batoriin|LOC]", "[Ulaan Bator|LOC]iin"])
def test_a_name_is_suggested_in_its_other_forms(marked):
    ours = suggester([document("a", marked)], language=Inflecting())
    found = suggested(ours, document("b", "Ulaan Batoriin road, ULAAN BATOR, Ulaan\nBator, Bator"))
    assert found == [("Ulaan Batoriin", "LOC"), ("ULAAN BATOR", "LOC")]


def test_a_capitalised_name_is_not_suggested_for_the_common_word():
    assert suggested(suggester([document("a", "[Bold|PER]")]), document("b", "a bold plan")) == []


@pytest.mark.parametrize("slip", ["Jerus[a|LOC]lem", "Jeru[salem|LOC]", "[Jeru|LOC]salem", "to [a|LOC] town"])
def test_a_slip_of_the_mouse_is_suggested_nowhere(slip):
    assert suggested(suggester([document("a", slip)]), document("b", "a salem Jeru Jerusalem a")) == []


def test_a_name_that_done_documents_leave_unmarked_is_dropped():
    ours = suggester([document("a", "[Bold|PER]"), ELSEWHERE])
    assert ours.observe([document("done", "Bold type. Bold type. Bold type.", done=True)]) == {"a", "elsewhere"}
    assert suggested(ours, ELSEWHERE) == []
    assert ours.observe([], ["done"]) == {"a", "elsewhere"}
    assert suggested(ours, ELSEWHERE) == [("Bold", "PER")]


def test_part_of_a_longer_name_does_not_count_as_unmarked():
    ours = suggester([document("a", "[Bold|PER]"), document("done", "[Bold Bank|ORG]\n" * 5, done=True)])
    assert suggested(ours, document("b", "Bold of Bold Bank")) == [("Bold", "PER"), ("Bold Bank", "ORG")]


def test_one_rejection_leaves_the_name_in_other_documents():
    ours = suggester([document("a", "[Bold|PER]"), document("b", "we met [Bold|-] there")])
    assert ours.suggest(["b"])[0].suggestions == []
    assert suggested(ours, ELSEWHERE) == [("Bold", "PER")]


def test_three_rejections_silence_even_the_model_until_one_is_undone(grown):
    pending = document("new", "They travelled to Mars by train.")
    ours = suggester([*grown[0], pending, *(document(name, "to [Mars|-]") for name in "ab")], grown[1])
    assert suggested(ours, pending) == [("Mars", "LOC")]
    assert "new" in ours.observe([document("c", "to [Mars|-]")])
    assert suggested(ours, pending) == []
    assert "new" in ours.observe([document("c", "to Mars")])
    assert suggested(ours, pending) == [("Mars", "LOC")]


def test_a_correction_overrules_the_model_but_does_not_break_a_longer_name(grown):
    ours = suggester([*grown[0], document("a", "[Mars|ORG]")], grown[1])
    pending = document("new", "They travelled to Mars by train.\nYesterday minister Bruno Mars spoke at length.")
    assert suggested(ours, pending) == [("Mars", "ORG"), ("Bruno Mars", "PER")]


def test_a_grown_model_takes_over_a_name_once_it_has_learnt_it(grown):
    pending = document("new", "Prices rose by zork percent.")
    ours = suggester([*grown[0], document("a", "They travelled to [zork|LOC] by train.", done=True)], grown[1])
    assert suggested(ours, pending) == [("zork", "LOC")]
    ours.use(ours.learn())
    assert suggested(ours, pending) == []


def test_an_undeclared_type_is_not_suggested():
    assert suggested(suggester([document("a", "[Bold|Font]")]), ELSEWHERE) == []


WORDS = ["Bold", "[Bold|PER]", "[Bold|-]", "[Boldiin|LOC]", "Bank", "[Bold Bank|ORG]", "of", "\n"]
EDITS = st.tuples(st.sampled_from("abcd"), st.none() | st.lists(st.sampled_from(WORDS), max_size=5), st.booleans())


@settings(max_examples=60)
@given(st.lists(EDITS, max_size=8))
def test_edits_in_any_order_end_like_a_restart_and_name_every_document_they_affect(edits):
    ours, present, shown = suggester(language=Inflecting()), {}, {}
    for name, words, done in edits:
        if words is None:
            present.pop(name, None)
            shown.pop(name, None)
            affected = ours.observe([], [name])
        else:
            present[name] = replace(document(name, " ".join(words)), done=done)
            affected = ours.observe([present[name]]) | {name}
        shown |= zip(affected, ours.suggest(list(affected)), strict=True)
    restarted = suggester(list(present.values()), language=Inflecting())
    assert shown == dict(zip(present, restarted.suggest(list(present)), strict=True))
