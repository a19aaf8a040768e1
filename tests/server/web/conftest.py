from urllib.parse import urljoin

import pytest
from lxml import html
from werkzeug.datastructures import MultiDict

VERSES = """\
1
[Person Peter] met Paul in Corinth.

[Person Petrus] angakoban Paulus a Korinto.

2
Then Paul left, and the Lord was with Paul.

Ndò Paulus angakë, Nti ambë ai Paulus.
"""


class Visitor:
    """A browser with no scripts: it follows links, and sends forms as the page has them."""

    def __init__(self, client):
        self.client, self.url, self.headers = client, "http://localhost/", {"Accept": "text/html"}

    def open(self, address, **request):
        self.answer = self.client.open(
            urljoin(self.url, address), headers=self.headers, follow_redirects=True, buffered=True, **request
        )
        if self.answer.mimetype == "text/html":
            self.url, self.page = self.answer.request.url, html.fromstring(self.answer.text)
        return self

    def follow(self, label):
        return self.open(self.find("a", label).get("href"))

    def filled(self, label, fields=(), *, index=0):
        """What pressing the button would send."""
        button = self.find("button", label, index)
        form = next(button.iterancestors("form"))
        values = MultiDict(form.form_values())
        for name, value in dict(fields).items():
            assert form.xpath(".//*[@name=$name]", name=name), f"the form has no field {name}"
            values.setlist(name, value if isinstance(value, list) else [value])
        if button.get("name"):
            values.add(button.get("name"), button.get("value", ""))
        return values

    def press(self, label, fields=(), *, index=0):
        button, values = self.find("button", label, index), self.filled(label, fields, index=index)
        form = next(button.iterancestors("form"))
        address = button.get("formaction") or form.get("action", "")
        if form.method == "GET":
            return self.open(urljoin(self.url, address).partition("?")[0], query_string=values)
        return self.open(address, method="POST", data=values, content_type=form.get("enctype"))

    def find(self, tag, label, index=0):
        found = [each for each in self.page.iter(tag) if _words(each) == label]
        assert found, f"no {tag} “{label}” in: {self.text}"
        return found[index]

    def texts(self, path):
        return [_words(each) for each in self.page.xpath(path)]

    @property
    def text(self):
        return self.texts("//main")[0]

    @property
    def notices(self):
        return self.texts("//*[contains(@class, 'notice')]/p | //p[contains(@class, 'notice')]")

    @property
    def rows(self):
        return [[_words(cell) for cell in row] for row in self.page.xpath("//tbody/tr")]


def _words(element):
    return " ".join(element.text_content().split())


@pytest.fixture
def site(front):
    """Call it once the project is set up. No training starts unasked."""

    def site():
        served = front()
        for name in served.project.collections:
            served.project.configure(name, auto_train=False)
        served.visitor = lambda name="lead": Visitor(served.client(name))
        return served

    return site


@pytest.fixture
def verses(workspace):
    """The parallel collection `v`, in which nobody has labelled Paul, Corinth or Lord."""
    workspace.write("v/acts", VERSES)
    workspace.run("add", "v", "--task", "projection")
    return workspace
