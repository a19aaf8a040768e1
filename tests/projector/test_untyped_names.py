def listed(build, *sources, given=()):
    document = build.chapter("a", *((source, "Ndò Paulus angazu.") for source in sources))
    return [(one.name, one.count) for one in build.task.untyped_names([document], given)]


def test_names_are_listed_by_frequency_wherever_they_stand(build):
    sources = ["Then he saw Silas and Paul.", "Paul said that I came.", "They met Pontius Pilate at Beth-horon."]
    assert listed(build, *sources) == [("Paul", 2), ("Silas", 1), ("Pontius Pilate", 1), ("Beth-horon", 1)]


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
    (paul,) = build.task.untyped_names([document])
    assert (paul.document, paul.reference, document.text[paul.start : paul.end]) == ("acts/9", "2", "Paul")
