"""A project to test in: commands run in this process, and files are edited as an annotator's Brat would."""

import json

from click.testing import CliRunner

from brat_plugin.standoff.annotations import Annotations
from server.cli import cli
from server.demo import write_labelled
from server.project import Project


class Workspace:
    def __init__(self, root):
        self.root = root
        self.data = root / "data"
        Project.create(root).ledger.close()

    def run(self, *words, fails=False, input=None):
        result = CliRunner().invoke(cli, ["-C", str(self.root), *map(str, words)], input, catch_exceptions=False)
        assert bool(result.exit_code) == fails, result.output
        return result

    def project(self):
        return Project(self.root)

    def write(self, path, marked):
        """Make the document COLLECTION/NAME, in which `[Person Paul]` is a human span."""
        (self.data / path).parent.mkdir(parents=True, exist_ok=True)
        write_labelled(self.data / path, marked)

    def ann(self, path):
        return self.data / f"{path}.ann"

    def marks(self, path):
        return Annotations.parse(self.ann(path).read_bytes())

    def pending(self, path):
        """The (words, type) of each pending suggestion, in text order."""
        return _names(self.marks(path).pending)

    def human(self, path):
        return _names(self.marks(path).human)

    def id_of(self, path, words):
        """The ID of the last entity with these words."""
        return max((line for line in self.marks(path).entities.values() if line.tail == words), key=lambda e: e.span).id

    def accept(self, path, words):
        self.ann(path).write_bytes(self.marks(path).with_accepted({self.id_of(path, words)}).to_bytes())

    def delete(self, path, words):
        self.ann(path).write_bytes(self.marks(path).without({self.id_of(path, words)}).to_bytes())

    def append(self, path, line):
        with self.ann(path).open("ab") as file:
            file.write(line.encode() + b"\n")

    def close_documents(self):
        """Let five minutes pass, as far as open documents go."""
        self.run("status")
        with self.project() as project:
            project.ledger.documents._database.query("UPDATE documents SET opened_at = 0")

    def status(self, name):
        return json.loads(self.run("status", "--json").stdout)["collections"][name]

    def files(self):
        """Every `.ann` with what changes when it is written."""
        return {
            path: (path.stat().st_ino, path.stat().st_mtime_ns, path.read_bytes()) for path in self.data.rglob("*.ann")
        }


def _names(entities):
    return [(line.tail, line.type) for line in sorted(entities.values(), key=lambda line: line.span)]
