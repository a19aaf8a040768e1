"""What the lexicons and rules find in Inner Mongolian text with nothing done. The sentences are model-written."""

import pytest

from mongolian.orthography.scripts import from_latin
from mongolian.task import MongolianTask
from ner.spans import Span

TASK = MongolianTask()


def suggested(suggester, name):
    (proposal,) = suggester.suggest([name])
    return [each.span for each in proposal.suggestions]


@pytest.mark.parametrize("joiner", ["\u202f", " "])
@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("bi Wang siyvv ming-i ujebe", [("Wang siyvv ming", "Person")]),
        ("ene bwl liu fEng-un nwm", [("liu fEng", "Person")]),
        ("tere li jin-du ogbe", [("li jin", "Person")]),
        ("altanbagan_a ni irebe", [("altanbagan_a", "Person")]),
        ("bide xandung mvji-dv wqiba", [("xandung mvji", "Location")]),
        ("bide xan dvng-dv wqiba", [("xan dvng", "Location")]),
        ("bide fEng ning siyan-dv wqiba", [("fEng ning siyan", "Location")]),
        ("tang vlvs-vn uy_e", [("tang vlvs", "Location")]),
        ("wrdws hwta-yin arad-vn jasag-vn wrdwn-aqa", [("wrdws hwta-yin arad-vn jasag-vn wrdwn", "Organization")]),
        ("ene bwl liu fEng in-un nwm", [("liu fEng in", "Person")]),
        ("bide xandun mvji-dv wqiba", [("xandun mvji", "Location")]),
        ("bide finland'-dv wqiba", [("finland'", "Location")]),
        ("bide herlen gwwl-dv wqiba", [("herlen gwwl", "Location")]),
        ("toro-yin yabvdal-vn hwriyan-aqa", [("toro-yin yabvdal-vn hwriyan", "Organization")]),
        ("yabvy_a geju erdem helebe", [("erdem", "Person")]),
        ("jahiral erdem gvwai irebe", [("erdem", "Person")]),
        ("tere erdem svrba", []),
        ("bi mwnggwl hele svrvn_a", []),
        ("ene mark ni sayin", []),
        ("ta qai ni vvgv da", []),
    ],
)
def test_names_are_told_from_ordinary_words(setup, names, joiner, sentence, expected):
    def typed(latin):
        return from_latin(latin).replace("\u202f", joiner)

    assert names(TASK.suggester(setup), typed(sentence)) == [(typed(name), kind) for name, kind in expected]


def test_a_word_that_stands_before_a_title_is_suggested_in_other_documents(setup):
    suggester = TASK.suggester(setup)
    suggester.observe([TASK.document("a", from_latin("jvgdal-vn nwm"))])
    assert suggested(suggester, "a") == []
    assert suggester.observe([TASK.document("b", from_latin("jvgdal bagsi irebe"))]) == {"a"}
    assert suggested(suggester, "a") == [Span(0, 6, "Person")]
    assert suggester.observe([], ["b"]) == {"a"}
    assert suggested(suggester, "a") == []


def test_a_word_that_mostly_stands_elsewhere_is_no_name(setup):
    suggester = TASK.suggester(setup)
    suggester.observe([TASK.document("a", from_latin("jvgdal bagsi irebe\n" + "jvgdal-iyar yabvba\n" * 5))])
    assert suggested(suggester, "a") == []


def test_where_names_are_rare_only_the_firm_rules_suggest(setup):
    suggester = TASK.suggester(setup)
    suggester.observe([TASK.document("a", from_latin("liu fEng xandung mvji-dv wqiba"))])
    person, place = Span(0, 8, "Person"), Span(9, 21, "Location")
    assert suggested(suggester, "a") == [person, place]
    assert suggester.observe([TASK.document("b", from_latin("ene nwm masi sayin bayin_a\n" * 1000))]) == {"a"}
    assert suggested(suggester, "a") == [place]
    assert suggester.observe([], ["b"]) == {"a"}
    assert suggested(suggester, "a") == [person, place]


def test_an_ordinary_word_that_was_a_name_once_is_left_to_the_model(setup):
    text = from_latin("erdem irebe\njvgdal irebe\n" + "bi nwm vngsiba\n" * 20)
    done = TASK.document("a", text, [Span(0, 5, "Person"), Span(12, 18, "Person")], done=True)
    suggester = TASK.suggester(setup)
    suggester.observe([done, TASK.document("b", from_latin("bi erdem svrba\nbi jvgdal-i ujebe"))])
    suggester.use(suggester.learn())
    assert suggested(suggester, "b") == [Span(18, 24, "Person")]
