from ner.evaluation.scores import Score
from ner.spans import Span
from projector.paper.measure import word_type_score


def test_each_word_of_a_span_counts_and_punctuation_does_not():
    gold, predicted = [Span(0, 14, "Misc")], [Span(7, 16, "Misc")]
    assert word_type_score([("Mfufub, Nsisim !", gold, predicted)]) == Score(correct=1, predicted=1, gold=2)


def test_word_takes_the_labels_of_its_first_occurrence_in_any_unicode_form():
    name = [Span(0, 5, "Person")]
    assert word_type_score([("Yakòb", name, []), ("Yako\u0300b", name, name)]) == Score(0, 0, 1)


def test_case_tells_words_apart_and_a_wrong_type_is_both_a_miss_and_a_false_alarm():
    assert word_type_score([("nti Nti", [Span(4, 7, "Person")], [Span(4, 7, "Misc")])]) == Score(0, 1, 1)
