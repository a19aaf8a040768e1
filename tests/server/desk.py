import json
import shutil

from ner.spans import Span


class Desk:
    """A lead's desk: a project with the collection `c`, files to import beside it, and exports."""

    def __init__(self, workspace, folder, task):
        self.workspace, self.folder, self.data = workspace, folder, workspace.data / "c"
        self.out = folder / "out"
        workspace.run("add", "c", "--task", task)

    def file(self, name, content):
        path = self.folder / "in" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def bring(self, *words, **how):
        """Import, and return the messages."""
        return self.workspace.run("import", "c", *words, **how).stderr

    def texts(self):
        paths = sorted(self.data.rglob("*.txt"))
        return {path.relative_to(self.data).as_posix()[:-4]: path.read_bytes().decode() for path in paths}

    def tree(self):
        return {path: path.is_file() and path.read_bytes() for path in self.workspace.data.rglob("*")}

    def finish(self, **documents):
        for name, marked in documents.items():
            self.workspace.write(f"c/{name}", marked)
        self.workspace.run("done", *(f"c/{name}" for name in documents))

    def suggest(self, name, words, kind):
        text = self.texts()[name]
        span = Span(text.index(words), text.index(words) + len(words), kind)
        marks = self.workspace.marks(f"c/{name}").with_suggestions([span], text)
        self.workspace.ann(f"c/{name}").write_bytes(marks.to_bytes())

    def export(self, form="jsonl", *options, to=None, **how):
        """Export, and return the messages."""
        return self.workspace.run("export", "c", "--format", form, "--output", to or self.out, *options, **how).stderr

    def records(self, path=None):
        return [json.loads(line) for line in (path or self.out).read_text("utf-8").splitlines()]

    def names(self, path=None):
        return [(each["text"][start:end], kind) for each in self.records(path) for start, end, kind in each["label"]]

    def check(self, *options, **how):
        return self.workspace.run("check", "c", *options, **how).stdout

    def adopt(self, folder):
        shutil.copytree(folder, self.data, dirs_exist_ok=True, copy_function=shutil.copyfile)
        for path in (self.data, *self.data.rglob("*")):
            path.chmod(0o755 if path.is_dir() else 0o644)
