"""A scripted team on made-up documents, for the tests and benchmarks which check that nothing is lost.

Each annotator has words of their own in shared documents, so the right state of every word is known. Each reply of
Brat holds the whole document, and is checked against all that this annotator was told had been saved.
"""

import http.client
import json
import random
import re
import subprocess
import sys
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from itertools import product
from pathlib import Path
from urllib.parse import urlencode, urlsplit

from brat_plugin.host.process import brat_root
from brat_plugin.standoff.annotations import Annotations
from ner.runtime.files import write_atomically
from ner.spans import Bounds, Span
from server.adoption import add_collection
from server.annotation.seen import text_checksum
from server.documents import scanning
from server.project import Project
from server.sets.names import original_name, own_copy_name
from server.team.accounts import Accounts
from tests.serving import COMMAND, running

COLLECTION = "news"
TYPES = ("Person", "Location", "Organization")
_WORDS_IN_LINE = 8
_OWN_WORDS = 6


class Annotator:
    def __init__(self, name: str, token: str, words: dict[str, list[Bounds]]) -> None:
        self.name, self._token, self.words = name, token, words
        self._random = random.Random(name)
        self.acknowledged = self.refused = self.lost = 0
        #: The type that each word was left with, or None where its span was deleted.
        self.expected: dict[tuple[str, Bounds], str | None] = {}
        #: How often each span was deleted, as asked and as acknowledged.
        self.deletions_asked: Counter[tuple[str, Bounds]] = Counter()
        self.deletions: Counter[tuple[str, Bounds]] = Counter()
        self._texts: dict[str, str] = {}
        #: The bounds of every span that a reply held.
        self.ever_shown: defaultdict[str, set[Bounds]] = defaultdict(set)
        self._shown: dict[str, dict[Bounds, tuple[str, str, bool]]] = {}

    def view(self, url: str, document: str | None = None) -> None:
        document = document or self._random.choice(list(self.words))
        if reply := self._post(url, document, action="getDocument"):
            self._texts[document] = reply["text"]
            self._read_reply(document, reply)

    def edit(self, url: str) -> None:
        """Accept, retype, delete or add one span."""
        document = self._random.choice(list(self.words))
        if document not in self._shown or document not in self._texts:
            self.view(url, document)
        bounds, kind = self._random.choice(self.words[document]), self._random.choice(TYPES)
        params = {"action": "createSpan", "offsets": json.dumps([bounds]), "attributes": "{}"}
        if (there := self._shown.pop(document, {}).get(bounds)) and document in self._texts:
            params["id"], old, suggested = there
            # As the plugin adds to every edit, so that it holds even if the suggestion has just been withdrawn.
            text, (start, end) = self._texts[document], bounds
            seen = {"id": params["id"], "start": start, "end": end, "type": old, "words": text[start:end]}
            params["seen"] = json.dumps({"checksum": text_checksum(text), "span": seen})
            if self._random.random() < 0.35:
                params["action"], kind = "deleteSpan", None
                self.deletions_asked[document, bounds] += 1
            elif suggested:
                kind = old
        # Until the answer comes, either state is right.
        self.expected.pop((document, bounds), None)
        if not (reply := self._post(url, document, **params, type=kind or "")):
            self.refused += 1
            return
        self.acknowledged += 1
        self.expected[document, bounds] = kind
        if kind is None:
            self.deletions[document, bounds] += 1
        self._read_reply(document, reply["annotations"])

    def check(self, document: str, human: set[Span]) -> None:
        """Count, once, each acknowledged edit that these human spans do not show."""
        for (name, bounds), kind in list(self.expected.items()):
            if name == document and {span.type for span in human if span.bounds == bounds} != {kind} - {None}:
                self.lost += 1
                del self.expected[name, bounds]

    def _read_reply(self, document: str, reply: dict) -> None:
        marked = {target for _, kind, target, _ in reply["attributes"] if kind == "Suggested"}
        # A human span takes the place of a suggestion on the same word.
        entities = sorted(reply["entities"], key=lambda entity: entity[0] not in marked)
        self._shown[document] = {tuple(places[0]): (key, kind, key in marked) for key, kind, places in entities}
        self.ever_shown[document].update(self._shown[document])
        self.check(document, {Span(*places[0], kind) for key, kind, places in entities if key not in marked})

    def _post(self, url: str, document: str, **params: str) -> dict | None:
        body = urlencode({"collection": f"/{COLLECTION}/", "document": document, **params})
        headers = {"Authorization": f"Bearer {self._token}", "Content-Type": "application/x-www-form-urlencoded"}
        try:
            with closing(http.client.HTTPConnection(urlsplit(url).netloc, timeout=120)) as connection:
                connection.request("POST", "/ajax.cgi", body, headers)
                reply = json.load(connection.getresponse())
        except (OSError, http.client.HTTPException, ValueError):
            return None
        return None if "exception" in reply or "error" in reply else reply


class Team:
    """A new project with its people. With `shared` all work on all documents, and otherwise each on one.

    In the `overlap` share of the documents, each works on a copy of their own.
    """

    def __init__(
        self, root: Path, annotators: int, viewers: int, documents: int, *, shared: bool = True, overlap: float = 0
    ) -> None:
        self.root, self.folder, self._random = root, root / "data" / COLLECTION, random.Random(0)
        self._vocabulary = ["".join(self._random.choices("aeioukmnrst", k=6)).capitalize() for _ in range(1500)]
        self._done_documents = 0
        self.documents = [f"shared-{number}" for number in range(documents)]
        with Project.create(root) as project:
            add_collection(project, COLLECTION, "text")
            project.configure(COLLECTION, overlap_share=overlap)
            own = {name: self._write_document(name, annotators) for name in self.documents}
            accounts, people = Accounts(project), []
            for number in range(annotators + viewers):
                name = f"annotator-{number}" if number < annotators else f"viewer-{number}"
                accounts.add(name, "annotator")
                theirs = self.documents if shared else [self.documents[number % documents]]
                words = {each: own[each][number::annotators] if shared else own[each] for each in theirs}
                people.append(Annotator(name, accounts.add_token(name, "load"), words))
        self.annotators, self.viewers = people[:annotators], people[annotators:]

    def add_done_document(self) -> None:
        """Add a done document with new names, so that the sidecar trains and rewrites the shared documents."""
        self._done_documents += 1
        text = self._text(3)
        annotations = Annotations()
        for bounds in self._random.sample(_words(text), 6):
            annotations = annotations.with_span(Span(*bounds, self._random.choice(TYPES)), text)
        write_atomically(self.folder / f"done-{self._done_documents}.ann", annotations.stamped(1, done=True).to_bytes())
        write_atomically(self.folder / f"done-{self._done_documents}.txt", text.encode())

    def annotations(self, document: str) -> Annotations:
        return Annotations.parse((self.folder / f"{document}.ann").read_bytes())

    def copies(self) -> list[str]:
        """The names of all people's copies."""
        return sorted(str(path.relative_to(self.folder).with_suffix("")) for path in self.folder.glob(".sets/*/*.txt"))

    def leaked(self) -> int:
        """How many spans that stand in a copy, or that Brat showed of one, are on somebody else's words."""
        copies, leaked = set(self.copies()), 0
        for person, document in product((*self.annotators, *self.viewers), self.documents):
            if (copy := own_copy_name(document, person.name)) in copies:
                spans = {line.span.bounds for line in self.annotations(copy).entities.values()}
                leaked += len((spans | person.ever_shown[document]).difference(person.words[document]))
        return leaked

    def lost(self) -> int:
        """How many acknowledged edits were seen to be undone, in a reply or in the files as they are now."""
        copies = set(self.copies())
        for document, annotator in product(self.documents, self.annotators):
            copy = own_copy_name(document, annotator.name)
            human = self.annotations(copy if copy in copies else document).human
            annotator.check(document, {line.span for line in human.values()})
        return sum(annotator.lost for annotator in self.annotators)

    def acknowledged(self) -> int:
        return sum(annotator.acknowledged for annotator in self.annotators)

    def refused(self) -> int:
        return sum(annotator.refused for annotator in self.annotators)

    def misread_deletions(self) -> tuple[int, int]:
        """How many acknowledged deletions the ledger lacks, and how many it holds that nobody asked for."""
        asked = sum((each.deletions_asked for each in self.annotators), Counter())
        acknowledged = sum((each.deletions for each in self.annotators), Counter())
        sql = "SELECT name, start, end FROM decisions JOIN documents ON documents.id = document WHERE kind = 'rejected'"
        with Project(self.root) as project:
            scanning.scan(project.collection(COLLECTION))
            recorded = Counter(
                (original_name(name), (start, end))
                for name, start, end in project.ledger.documents._database.query(sql)
            )
        return (acknowledged - recorded).total(), (recorded - asked).total()

    def count_rows(self, rows: str) -> int:
        """The size of a table of the ledger. `rows` is its name, with any WHERE clause."""
        with Project(self.root) as project:
            return project.ledger.documents._database.value(f"SELECT count(*) FROM {rows}")

    def work(self, url: str, edits: int, pause: tuple[float, float] = (0, 0.5)) -> None:
        """Keep the team working until so many edits are acknowledged, or as many have failed."""
        with self.working(url, pause):
            while max(self.acknowledged(), self.refused()) < edits:
                time.sleep(0.1)

    def rewrites(self) -> int:
        """How often the sidecar has written the shared documents."""
        return sum(self.annotations(document).revision for document in self.documents)

    @contextmanager
    def working(self, url: str, pause: tuple[float, float]) -> Iterator[None]:
        """All are at work until the block ends, with pauses of so many seconds, and a document is done every two."""
        stop = threading.Event()

        def repeat(step: Callable[[], None], least: float, most: float) -> None:
            while not stop.is_set():
                step()
                stop.wait(random.uniform(least, most))

        jobs = [(lambda each=each: each.edit(url), *pause) for each in self.annotators]
        jobs += [(lambda each=each: each.view(url), *pause) for each in self.viewers]
        threads = [threading.Thread(target=repeat, args=job) for job in (*jobs, (self.add_done_document, 2, 2))]
        for thread in threads:
            thread.start()
        try:
            yield
        finally:
            stop.set()
            for thread in threads:
                thread.join()

    def sidecar(self, *options: str) -> list[object]:
        return [COMMAND, "-C", self.root, "serve", "--port", "0", *options]

    def stock_brat(self) -> list[object]:
        (work := self.root / "stock").mkdir()
        script = Path(__file__).with_name("stock_brat.py")
        return [sys.executable, "-I", "-Wignore", script, brat_root(None), self.folder.parent, work]

    def running(self, command: list[object]) -> AbstractContextManager[tuple[str, subprocess.Popen[str]]]:
        """A server's address and process. Its messages go to `messages.log`."""
        return running(list(map(str, command)), self.root / "messages.log")

    def _write_document(self, name: str, annotators: int) -> list[Bounds]:
        """Make a document with no spans, and return the words that annotators work on."""
        text = self._text(annotators * _OWN_WORDS // 3)
        (self.folder / f"{name}.ann").touch()
        (self.folder / f"{name}.txt").write_text(text)
        return self._random.sample(_words(text), annotators * _OWN_WORDS)

    def _text(self, lines: int) -> str:
        return "".join(" ".join(self._random.sample(self._vocabulary, _WORDS_IN_LINE)) + " .\n" for _ in range(lines))


def _words(text: str) -> list[Bounds]:
    return [match.span() for match in re.finditer(r"\w+", text)]
