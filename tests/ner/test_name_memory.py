import pytest

from ner.name_memory import REJECTED, UNMARKED, NameCounts, Outcomes, WordIndex


@pytest.mark.parametrize(("marked", "rejected", "refused"), [(0, 2, False), (0, 3, True), (1, 5, False), (1, 6, True)])
def test_a_name_is_refused_after_three_rejections_and_three_more_for_each_annotation(marked, rejected, refused):
    assert Outcomes({"PER": marked, REJECTED: rejected, UNMARKED: 9}).is_refused == refused


def test_the_commonest_type_ignores_other_outcomes_and_the_order_of_decisions():
    assert Outcomes({"LOC": 2, "PER": 1, REJECTED: 5}).commonest_type == "LOC"
    assert Outcomes(["LOC", "PER"]).commonest_type == Outcomes(["PER", "LOC"]).commonest_type == "PER"
    assert Outcomes([REJECTED]).commonest_type == ""


def test_replacing_a_document_reports_only_the_names_whose_counts_changed():
    counts = NameCounts()
    counts.replace("a", {("Paul", "PER"): 2, ("Rome", "LOC"): 1})
    counts.replace("b", {("Paul", REJECTED): 1})
    assert counts.replace("a", {("Paul", "PER"): 2}) == {"Rome"}
    assert counts.totals == {"Paul": {"PER": 2, REJECTED: 1}}


def test_the_index_finds_the_documents_with_every_word_of_a_name():
    index = WordIndex()
    index.replace("a", set(), {"Holy", "Spirit"})
    index.replace("b", set(), {"Holy", "Rome"})
    assert index.documents_with([["Holy", "Spirit"]]) == {"a"}
    index.replace("a", {"Holy", "Spirit"}, {"Holy"})
    assert index.documents_with([["Holy", "Spirit"], ["Rome"]]) == {"b"}
