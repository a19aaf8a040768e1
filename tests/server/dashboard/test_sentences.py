import ast
import re
from pathlib import Path

import pytest

from server.web.sentences import REFUSALS, translated

ROOT = Path(__file__).parents[3]


@pytest.mark.parametrize(
    ("reason", "french"),
    [
        (
            "from Peter: similar spelling, together in 3 verses",
            "de Peter\xa0: orthographe proche, ensemble dans 3 versets",
        ),
        ("stands for same spelling %(x)s elsewhere", "traduit same spelling %(x)s ailleurs"),
        ("a reason that nobody listed", "a reason that nobody listed"),
    ],
)
def test_a_reason_is_translated_and_the_names_in_it_are_not(reason, french):
    assert translated(reason, "fr") == french


def test_every_listed_refusal_is_still_worded_so_where_it_is_raised():
    sources = (path for package in ("server", "brat_plugin") for path in (ROOT / package).rglob("*.py"))
    written = [
        "".join(part.value if isinstance(part, ast.Constant) else "x" for part in getattr(node, "values", [node]))
        for path in sources
        if not path.is_relative_to(ROOT / "server/web")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.JoinedStr) or (isinstance(node, ast.Constant) and isinstance(node.value, str))
    ]
    for form in REFUSALS:
        pattern = re.compile(".+".join(map(re.escape, re.split(r"%\(\w+\)s", form))))
        assert any(map(pattern.fullmatch, written)), form


def test_an_annotator_is_refused_in_french_by_the_plugin_by_brat_and_by_the_dashboard(news, site):
    served = site()
    client = served.client("annotator")
    client.set_cookie("language", "fr")
    step = {"id": "0" * 16, "kind": "add", "to": {"start": 0, "end": 3, "type": "Person", "words": "Zoë"}}
    asked = {"document": "c/a", "account": "annotator", "steps": [step]}
    assert "Le texte a changé, et «\xa0Zoë" in client.post("/plugin/review", json=asked).json["refused"][step["id"]]
    gone = client.post("/plugin/review", json=asked | {"document": "c/gone"})
    assert gone.json["error"] == "Le document c/gone.txt n’existe pas. Vérifiez son nom."
    listing = client.post("/ajax.cgi", data={"action": "getCollectionInformation", "collection": "/gone/"})
    assert "aucun dossier" in listing.json["messages"][0][0]
    form = {"old": served.password, "new": "short", "again": "short"}
    assert "doit compter de 10 à 200" in client.post("/password", data=form, follow_redirects=True).text
