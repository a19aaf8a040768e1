from ner.suggester import Setup
from ner.types import Types

TYPES = Types(["Person", "Location"])


def listed(build, *sources, given=(), lists=None):
    document = build.chapter("a", *((source, "Ndò Paulus angazu.") for source in sources))
    setup = Setup(TYPES, lists, dict.fromkeys(given, "Person"))
    return [(one.name, one.count) for one in build.task.untyped_names([document], setup)]


def test_names_are_listed_by_frequency_wherever_they_stand(build):
    sources = ["Then he saw Milo and Remy.", "Remy said that I came.", "They met Ada Byron at Port-vila."]
    assert listed(build, *sources) == [("Remy", 2), ("Milo", 1), ("Ada Byron", 1), ("Port-vila", 1)]


def test_names_that_a_list_knows_come_last(build, tmp_path):
    (tmp_path / "people.txt").write_text("Remy\n")
    sources = ["He saw Paul and Remy."] * 2 + ["He saw Paul and Milo."]
    assert listed(build, *sources, lists=tmp_path) == [("Milo", 1), ("Paul", 3), ("Remy", 2)]


def test_marked_rejected_and_typed_names_are_left_out(build):
    sources = ["He saw [Person Peter] and {Amen}.", "He saw King Peter and Paul and Silas, said Amen."]
    assert listed(build, *sources, given=["Paul"]) == [("King", 1), ("Silas", 1)]


def test_capitals_of_quotations_headings_and_plain_words_are_no_names(build):
    assert listed(build, "The Lame Beggar Healed", 'He said, "Come to the Gate."', "the gate and a gate") == []


def test_a_pronoun_with_a_capital_comes_after_rarer_names(build):
    sources = ["They came to Him and told him that they saw Him."] * 9 + ["Then they all saw Paul."] * 2
    assert listed(build, *sources) == [("Paul", 2), ("Him", 18)]


def test_each_name_has_a_place(build):
    document = build.chapter("acts/9", ("He came.", "Angazu."), ("He saw Paul.", "Angayen Paulus."))
    (paul,) = build.task.untyped_names([document], Setup(TYPES))
    assert (paul.document, paul.reference, document.text[paul.start : paul.end]) == ("acts/9", "2", "Paul")
