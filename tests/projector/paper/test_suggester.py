import re

import pytest

from ner.errors import UserError
from ner.model import Model
from ner.spans import Span
from ner.suggester import Setup
from ner.types import Types
from projector.corpus.layouts import interleave
from projector.paper.suggester import NetworkSuggester
from projector.task import ProjectionTask

pytest.importorskip("torch")

TASK = ProjectionTask(method="network")
SETUP = Setup(Types(("Person", "Location")))
#: Model-written, in a made-up language.
VERSES = [
    ("Paul went to Rome", "Palo ke a Loma"),
    ("Paul spoke", "Palo kobo"),
    ("he went to Rome", "nye ke a Loma"),
    ("he spoke to them", "nye kobo a be"),
    ("Paul saw them", "Palo yen be"),
    ("he saw Rome", "nye yen Loma"),
    ("he went to them", "nye ke a be"),
]
NAMES = {"Paul": "Person", "Rome": "Location"}


def document(name, verses, names=NAMES, rejected=(), done=False):
    text, _ = interleave((str(number), *verse) for number, verse in enumerate(verses, 1))
    spans = [Span(*match.span(), kind) for word, kind in names.items() for match in re.finditer(word, text)]
    refused = [match.span() for word in rejected for match in re.finditer(word, text)]
    return TASK.document(name, text, spans, refused, done=done)


def suggested(suggester, document):
    suggester.observe([document])
    [proposal] = suggester.suggest([document.name])
    return [(document.text[start:end], kind) for (start, end, kind), *_ in proposal.suggestions]


@pytest.fixture(scope="module")
def model():
    suggester = NetworkSuggester(TASK, SETUP)
    # Nobody has marked the second chapter, which must not teach that Paul is no name.
    suggester.observe([document("one", VERSES), document("two", VERSES * 2, names={})])
    assert suggester.needs_learning()
    return Model.from_bytes(suggester.learn().to_bytes(), "test")


@pytest.fixture
def suggester(model):
    suggester = NetworkSuggester(TASK, SETUP)
    suggester.observe([document("one", VERSES)])
    suggester.use(model)
    return suggester


def test_names_are_projected_and_found_in_other_chapters_and_plain_text(suggester):
    assert suggested(suggester, document("one", VERSES))[:2] == [("Palo", "Person"), ("Loma", "Location")]
    assert suggested(suggester, document("new", [("He came", "Palo Palo so, Palo")])) == [
        ("Palo Palo", "Person"),
        ("Palo", "Person"),
    ]
    assert [[each.span for each in line] for line in suggester.tag(["be ke a Loma", ""])] == [[(8, 12, "Location")], []]


def test_human_and_rejected_spans_are_left_alone(suggester):
    assert suggested(suggester, document("new", VERSES[:1], {"Pal": "Location"}, rejected=["Loma"])) == []


def test_three_rejections_silence_a_word_everywhere_until_they_are_removed(suggester):
    assert suggester.observe([document("refused", VERSES, {}, rejected=["Palo"])]) == {"one"}
    assert suggested(suggester, document("new", VERSES[:1], {})) == [("Loma", "Location")]
    assert suggester.observe([], ["refused"]) == {"one", "new"}
    assert len(suggested(suggester, document("new", VERSES[:1], {}))) == 2


def test_word_marked_once_is_suggested_at_once_but_a_lone_letter_is_not(suggester):
    suggester.observe([document("marked", [("He is here", "Sila a ne")], {"Sila": "Person", r"\ba\b": "Person"})])
    assert suggested(suggester, document("new", [("He came", "Sila, a so")])) == [("Sila", "Person")]


def test_only_a_change_to_the_annotated_source_calls_for_learning(suggester, model):
    suggester.observe([document("one", VERSES, NAMES | {"Palo": "Person"}), document("new", VERSES, {})])
    assert not suggester.needs_learning()
    assert suggester.learn().data == model.data
    suggester.observe([document("new", VERSES)])
    assert suggester.needs_learning()


def test_types_are_those_of_the_collection(model):
    suggester = NetworkSuggester(TASK, Setup(Types(("PER",)), parent=model))
    assert suggested(suggester, document("new", VERSES[:1], {})) == [("Palo", "PER")]


def test_model_of_another_method_suggests_nothing_and_is_replaced(suggester):
    suggester.use(Model({}))
    assert suggested(suggester, document("one", VERSES)) == []
    assert suggester.needs_learning()


def test_learning_with_no_marked_source_says_what_to_do():
    suggester = NetworkSuggester(TASK, SETUP)
    suggester.observe([document("one", VERSES, {})])
    assert not suggester.needs_learning()
    with pytest.raises(UserError, match="Mark the names on the source side"):
        suggester.learn()


def test_without_torch_the_message_names_the_extra(monkeypatch):
    monkeypatch.setattr("ner.runtime.extras.find_spec", lambda name: None)
    with pytest.raises(UserError, match=r"\[neural\]"):
        NetworkSuggester(TASK, SETUP)
