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
