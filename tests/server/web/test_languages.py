"""Every visible text is marked for translation, and has its French."""

import ast
import re
from pathlib import Path

import pytest
from jinja2 import Environment, nodes
from lxml import html

from server.web.catalogue.extraction import ERRORS, all_marked_texts
from server.web.catalogue.languages import SOURCES, read_catalogues

ROOT = Path(__file__).parents[3]
#: The same in every language.
NAMES = {"brat-assist", "F1"}


@pytest.fixture(scope="module")
def marked():
    return all_marked_texts()


def catalogue(language):
    return [entry for _, found in read_catalogues(language) for entry in found if entry.id]


def forms(text):
    return [text] if isinstance(text, str) else list(text)


def test_every_marked_text_has_french(marked):
    assert {Path(file).suffix for file in marked.values()} == {".py", ".html", ".js"}
    french = {(each.context, each.id) for each in catalogue("fr") if all(forms(each.string)) and not each.fuzzy}
    assert not {key: file for key, file in marked.items() if key not in french}


@pytest.mark.parametrize("language", SOURCES)
def test_no_translation_is_unused_or_given_twice(marked, language):
    keys = [(each.context, each.id) for each in catalogue(language)]
    assert [key for key in keys if key not in marked or keys.count(key) > 1] == []


def message_calls():
    for path in {path for path in all_marked_texts().values() if path.suffix == ".py"}:
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("Message", "plural", *ERRORS):
                yield f"{path.relative_to(ROOT)}:{node.lineno}", node


def test_a_message_is_a_fixed_text_that_is_given_each_of_its_parameters():
    wrong = []
    for place, call in message_calls():
        given = {each.arg for each in call.keywords} | ({"count"} if call.func.id == "plural" else set())
        texts = [each.value for each in call.args[:2] if isinstance(each, ast.Constant)]
        if isinstance(call.args[0], ast.JoinedStr | ast.BinOp) or (
            None not in given and not set(re.findall(r"%\((\w+)\)", " ".join(texts))) <= given
        ):
            wrong.append(place)
    assert wrong == []


def test_no_text_that_a_page_can_show_advises_a_command_or_an_option(marked):
    assert [text for _, text in marked if re.search(r"`brat-assist |(?<!\w)--[a-z]", " ".join(forms(text)))] == []


@pytest.mark.parametrize("language", SOURCES)
def test_a_translation_asks_only_for_values_that_it_is_given_and_brings_no_markup(language):
    for message in (each for each in catalogue(language) if each.id):
        given = set(re.findall(r"%\(\w+\)[.\d]*\w|%%", " ".join(forms(message.id))))
        for text in filter(None, forms(message.string)):
            assert set(re.findall(r'%\(\w+\)[.\d]*\w|%%|[%<>"&]', text)) <= given, text


def test_no_template_has_words_that_are_not_marked():
    parser = Environment(extensions=["jinja2.ext.i18n"])
    for path in (ROOT / "server/web/templates").rglob("*.html"):
        fixed = "0".join(node.data for node in parser.parse(path.read_text("utf-8")).find_all(nodes.TemplateData))
        page = html.document_fromstring(f"<p>{fixed}")
        shown = page.xpath("//text() | //@aria-label | //@title | //@placeholder | //@data-confirm")
        assert set(re.findall(r"[A-Za-z][\w-]*[1a-z]", " ".join(shown).replace("0", " "))) <= NAMES, path


def test_the_browsers_language_is_used_until_another_is_chosen(news, site):
    lead = site().visitor()
    lead.headers["Accept-Language"] = "sw, fr-CM;q=0.8, en;q=0.5"
    assert "Documents terminés : 1 sur 3" in lead.open("/").text
    assert lead.page.get("lang") == "fr"
    assert "modèle de langue" in lead.texts("//footer")[0]
    assert "1 of 3 documents done" in lead.open("/documents/c").press("English").text
    assert lead.url.endswith("/documents/c")
    assert lead.open("/language", method="POST", data={"language": "fr", "next": "//example.org"}).url.startswith(
        "http://localhost/"
    )


@pytest.mark.parametrize(
    ("method", "path", "status", "french"),
    [
        ("GET", "/nowhere", 404, "Il n’y a pas de page à cette adresse."),
        ("GET", "/logout", 405, "Cette adresse n’accepte pas ce type de demande."),
        ("POST", "/collections", 400, "Le serveur ne peut pas lire cette demande. Rechargez la page."),
    ],
)
def test_errors_that_werkzeug_raises_are_translated(workspace, site, method, path, status, french):
    lead = site().visitor()
    lead.headers["Accept-Language"] = "fr"
    assert lead.open(path, method=method).answer.status_code == status
    assert lead.texts("//*[@role='alert']") == [french]


def test_the_api_speaks_english_unless_it_is_asked_for_another_language(news, site):
    client = site().client("lead")
    assert client.get("/api/v1/status/other").json == {"error": "There is no such collection."}
    french = client.get("/api/v1/status/other", headers={"Accept-Language": "fr"})
    assert french.json == {"error": "Cette collection n’existe pas."}
    training = client.get("/api/v1/status/c").json["training"]
    assert (training["stage"], training["outcome"]) == ("", "")
