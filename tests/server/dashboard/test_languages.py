"""Every visible text is marked for translation, and has its French."""

import re
from pathlib import Path

import pytest
from babel.messages.extract import DEFAULT_KEYWORDS, extract_from_dir
from babel.messages.frontend import parse_mapping_cfg
from babel.messages.pofile import read_po
from jinja2 import Environment, nodes
from lxml import html

from server.web.languages import SOURCES

ROOT = Path(__file__).parents[3]
#: The same in every language: the last is an option of the command line.
NAMES = {"brat-assist", "F1", "format"}


@pytest.fixture(scope="module")
def marked():
    """The context and text of each message, with the file that holds it."""
    with (ROOT / "babel.cfg").open() as mapping:
        methods, options = parse_mapping_cfg(mapping)
    found = extract_from_dir(ROOT, methods, options, DEFAULT_KEYWORDS)
    return {(context, message): file for file, _, message, _, context in found}


def catalogue(language):
    with SOURCES[language].open("rb") as source:
        return read_po(source)


def forms(text):
    return [text] if isinstance(text, str) else list(text)


def test_every_marked_text_has_french(marked):
    assert {Path(file).suffix for file in marked.values()} == {".py", ".html", ".js"}
    french = {(each.context, each.id) for each in catalogue("fr") if all(forms(each.string)) and not each.fuzzy}
    assert not {key: file for key, file in marked.items() if key not in french}


@pytest.mark.parametrize("language", SOURCES)
def test_a_translation_asks_only_for_values_that_it_is_given_and_brings_no_markup(language):
    for message in (each for each in catalogue(language) if each.id):
        given = set(re.findall(r"%\(\w+\)\w", " ".join(forms(message.id))))
        for text in filter(None, forms(message.string)):
            assert set(re.findall(r'%\(\w+\)\w|[%<>"&]', text)) <= given, text


def test_no_template_has_words_that_are_not_marked():
    parser = Environment(extensions=["jinja2.ext.i18n"])
    for path in (ROOT / "server/web/templates").iterdir():
        fixed = "0".join(node.data for node in parser.parse(path.read_text("utf-8")).find_all(nodes.TemplateData))
        page = html.document_fromstring(f"<p>{fixed}")
        shown = page.xpath("//text() | //@aria-label | //@title | //@placeholder | //@data-confirm")
        assert set(re.findall(r"[A-Za-z][\w-]*[1a-z]", " ".join(shown).replace("0", " "))) <= NAMES, path


def test_the_browsers_language_is_used_until_another_is_chosen(news, site):
    lead = site().visitor()
    lead.headers["Accept-Language"] = "mn, fr-CM;q=0.8, en;q=0.5"
    assert "Documents terminés : 1 sur 3" in lead.open("/").text
    assert lead.page.get("lang") == "fr"
    assert "modèle de langue" in lead.texts("//footer")[0]
    assert "1 of 3 documents done" in lead.open("/documents/c").press("English").text
    assert lead.url.endswith("/documents/c")
    assert lead.open("/language", method="POST", data={"language": "fr", "next": "//example.org"}).url.startswith(
        "http://localhost/"
    )
