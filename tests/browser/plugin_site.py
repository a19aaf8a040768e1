"""One project and one server for all the plugin's tests, each of which writes documents of its own."""

import re
import secrets

from server.team.accounts import Accounts
from tests.browser.annotator import Annotator

#: Beside the template's types, what lets a span have a relation and an attribute.
_RICHER = {"[relations]": "\nKnows\tArg1:<ENTITY>, Arg2:<ENTITY>", "[attributes]": "\nNickname\tArg:<ENTITY>"}
#: No model adds to `still`, so its tests see only the suggestions that they write.
_COLLECTIONS = {
    "still": "text",
    "live": "text",
    "queue": "text",
    "ahead": "text",
    "verses": "projection",
    "script": "mongolian",
}
_LABEL = re.compile(r"\[\w+(\??) ")


def write(workspace, path, marked, *lines):
    """Make a document in which `[Person? Paul]` is a suggestion. Its ID is low, so that no model withdraws it."""
    draft = f"hidden_{secrets.token_hex(4)}"
    workspace.write(draft, re.sub(r"(\[\w+)\? ", r"\1 ", marked))
    for number, label in enumerate(_LABEL.finditer(marked), 1):
        if label[1]:
            workspace.append(draft, f"A{number}\tSuggested T{number}")
    for line in lines:
        workspace.append(draft, line)
    for suffix in (".ann", ".txt"):
        (workspace.data / f"{draft}{suffix}").rename(workspace.data / f"{path}{suffix}")


def set_up(workspace):
    """Add the collections, and return the password of the account `ann`."""
    for name, task in _COLLECTIONS.items():
        workspace.run("add", name, "--task", task)
    conf = workspace.data / "still/annotation.conf"
    conf.write_text(re.sub(r"\[\w+\]", lambda heading: heading[0] + _RICHER.get(heading[0], ""), conf.read_text()))
    with workspace.project() as project:
        for name in _COLLECTIONS:
            project.configure(name, auto_train=False, blind_share=int(name in ("still", "script", "queue", "ahead")))
        return Accounts(project).add("ann", "annotator")


class Desk(Annotator):
    """The annotator `ann`, with the project's files at hand. `errors` are those of the browser's console."""

    def __init__(self, page, url, workspace, password=None):
        super().__init__(page, url)
        self.workspace, self._password, self.errors, self.path = workspace, password, [], None
        page.set_viewport_size({"width": 1280, "height": 720})
        page.on("console", lambda message: message.type == "error" and self.errors.append(message.text))

    def sign_in(self):
        form = {"name": "ann", "password": self._password}
        assert self.page.request.post(f"{self.url}login", form=form, max_redirects=0).status in (302, 303)

    def start(self, marked, *lines, at="still/"):
        """Open a new document. A path that ends in `/` gets a name of its own."""
        self.path = at + secrets.token_hex(4) * at.endswith("/")
        write(self.workspace, self.path, marked, *lines)
        self.open(self.path)

    def human(self):
        self.saved()
        return self.workspace.human(self.path)

    def pending(self):
        self.saved()
        return self.workspace.pending(self.path)

    def marks(self):
        self.saved()
        return self.workspace.marks(self.path)

    def button(self, command):
        return self.page.locator(f'#assist-bar [data-command="{command}"]')

    def highlights(self, selector, words):
        """Whether a highlight of the plugin lies around the last of these words in Brat's view."""
        start = (self.workspace.data / f"{self.path}.txt").read_bytes().decode().rindex(words)
        drawn, highlight = (
            self.box(start, start + len(words)),
            self.page.locator(f"#assist-overlay {selector}").bounding_box(),
        )
        return all(abs(drawn[side] - highlight[side]) < 4 for side in ("x", "y", "width"))
