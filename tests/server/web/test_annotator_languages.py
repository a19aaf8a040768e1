"""An annotator's screens, in the languages that the lead's pages need not have."""

import pytest

from server.web.catalogue.extraction import annotator_texts
from server.web.catalogue.languages import translations
from server.web.catalogue.plugin_strings import plugin_messages, plugin_strings
from tests.server.web.test_languages import catalogue, forms

NOTICES = {"mn": "хэлний загвар", "zh": "语言模型"}


@pytest.fixture(scope="module")
def texts():
    return annotator_texts()


@pytest.mark.parametrize("language", NOTICES)
def test_every_text_that_an_annotator_can_meet_is_translated(texts, language):
    given = {(each.context, each.id) for each in catalogue(language) if all(forms(each.string)) and not each.fuzzy}
    assert {file.suffix for file in texts.values()} == {".py", ".html", ".js"}
    assert not {key: file for key, file in texts.items() if key not in given}


@pytest.mark.parametrize(
    ("accepted", "language"),
    [
        ("zh-CN,zh;q=0.9,en;q=0.8", "zh"),
        ("zh-Hans", "zh"),
        ("ZH-hans-CN, en;q=0.5", "zh"),
        ("mn-MN, en;q=0.5", "mn"),
        ("mn-Cyrl-MN", "mn"),
        ("mn-Mong-CN, zh-CN;q=0.8", "zh"),
    ],
)
def test_the_browsers_language_is_used_and_said_to_be_model_written(news, site, accepted, language):
    annotator = site().visitor("annotator")
    annotator.headers["Accept-Language"] = accepted
    assert annotator.open("/").texts("//h1") == [translations(language).gettext("Collections")] != ["Collections"]
    assert annotator.page.get("lang") == language
    assert NOTICES[language] in annotator.texts("//footer")[0]


def test_both_can_be_chosen(news, site):
    annotator = site().visitor("annotator").open("/documents/c")
    assert "共 3 篇文档，已完成 1 篇" in annotator.press("中文").text
    assert "3 баримтаас 1 нь дууссан" in annotator.press("Монгол").text


@pytest.mark.parametrize("tag", ["mn", "zh", "zh-CN"])
def test_an_installed_plugin_has_every_text_and_the_notice(tag):
    strings = plugin_strings(tag)
    assert sorted(strings) == plugin_messages()
    assert NOTICES[tag[:2]] in strings["This is a translation from the English."]
