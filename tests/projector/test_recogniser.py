import unicodedata

import pytest

from ner.errors import UserError
from ner.model import Model

PEOPLE = ["Marcus", "Lukas", "Titus", "Simon", "Tomas", "Silas", "Felix", "Festus", "Rufus", "Linus", "Jason", "Demas"]


@pytest.fixture(scope="module")
def chapters(build):
    def verses(name):
        return [(f"Then [Person {name}] spoke.", f"Ndò {name} angakòbò."), *build.verses[:6]]

    return [build.chapter(f"c{at}", *verses(name)) for at, name in enumerate(PEOPLE)]


@pytest.fixture(scope="module")
def tagger(build, chapters):
    """It has the model alone, and no document."""
    model = build.suggester(*chapters, learn=False).learn(full=True)
    assert not model.data["partial"]
    suggester = build.suggester(learn=False)
    suggester.use(Model.from_bytes(model.to_bytes(), "model"))
    return suggester


def tagged(suggester, line):
    return [(line[a:b], kind) for (a, b, kind), *_ in suggester.tag([line])[0]]


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_plain_text_is_tagged_with_known_and_new_names(tagger, form):
    name = unicodedata.normalize(form, "Yakòbus")
    assert tagged(tagger, f"Ndò {name} angakòbò.") == [(name, "Person")]
    assert tagged(tagger, "😀 Bod  bëngalugu Zamba.") == [("Zamba", "Misc")]


def test_empty_lines_have_no_names(tagger):
    assert tagger.tag(["", " "]) == [[], []]


def test_a_quick_model_is_partial_and_tags_the_names_it_projected(learnt):
    assert learnt.learn().data["partial"]
    assert tagged(learnt, "Bod bëngayen Zamba.") == [("Zamba", "Misc")]


def test_a_full_training_that_finds_no_name_is_not_due_again(build):
    suggester = build.suggester(build.chapter("a", ("He came.", "Angazu.")), full=True)
    assert not suggester.needs_full_learning()


def test_tagging_with_nothing_learnt_says_what_to_do(build):
    with pytest.raises(UserError, match="brat-assist train"):
        build.suggester(learn=False).tag(["Zamba"])


def test_verses_with_no_source_bring_the_recogniser_in(build, chapters):
    alone = build.chapter("alone", ("", "Ndò Gaius angakòbò."), *[("", "Bod bëngakë a tisòn.")] * 3)
    assert build.suggested(build.suggester(*chapters, alone), alone) == [("Gaius", "Person")]
