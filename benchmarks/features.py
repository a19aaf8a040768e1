"""The lead's commands and pages on large projects: python -m benchmarks.features [--keep FOLDER] [PART...]

`usual` has the size of the Mongolian paper's corpus, and `large` ten times that. Each works on a copy, which gains a
tenth more documents by an import, and a twentieth that two people have annotated. It reads Linux's /proc.
"""

import json
import shutil
import tempfile
import time
from collections.abc import Callable
from functools import partial
from itertools import islice
from pathlib import Path
from urllib.parse import quote

from benchmarks import large_project, live
from benchmarks import learning_news as news
from benchmarks.harness import COMMAND, measure, report, run_parts
from benchmarks.large_project import DOCUMENTS, SENTENCES
from ner.tokens import tokenise
from server.project import Project
from server.team.accounts import Accounts

PAGES = (
    *("/", "/documents/news", "/documents/news?search=7", "/team/news", "/agreement/news", "/work", "/work.csv"),
    *("/by-name/news", f"/search/news?search={quote('Монгол')}", "/types/news", "/releases/news", "/upload/news"),
    *("/names/news", "/scores/news", "/training/news", "/problems/news", "/decisions", "/continue/news"),
)


def write_new_texts(folder: Path, documents: int) -> None:
    """Each sentence is read backwards, so that no document is like one that is there."""
    folder.mkdir()
    texts = (" ".join(reversed(sentence.split())) for sentence in large_project.unlabelled())
    for number in range(documents):
        (folder / f"new{number:05}.txt").write_text("\n".join(islice(texts, SENTENCES)), "utf-8")


def write_double_annotations(path: Path, documents: int) -> None:
    """CoNLL with two columns of tags. The second person misses the names of every fifth sentence."""
    rows, unused = [], islice(large_project.distinct(news.sentences("dev")), SENTENCES * documents, None)
    for number, (text, spans) in enumerate(islice(unused, SENTENCES * documents)):
        rows += ["-DOCSTART- O O", ""] * (number % SENTENCES == 0)
        for start, end in tokenise(text):
            tags = (f"{'IB'[span.start == start]}-{span.type}" for span in spans if span.start <= start < span.end)
            tag = next(tags, "O")
            rows.append(f"{text[start:end]} {tag} {tag if number % 5 else 'O'}")
        rows.append("")
    path.write_text("\n".join(rows), "utf-8")


def time_commands(root: Path, scratch: Path, documents: int) -> None:
    write_new_texts(new := scratch / "new", documents // 10)
    write_double_annotations(double := scratch / "double.conll", documents // 20)
    (line := scratch / "line.txt").write_text(news.sentences("dev")[0][0], "utf-8")
    tagger = scratch / "news.tagger"
    commands = {
        "import --dry-run": ("import", "news", new, "--dry-run"),
        "import": ("import", "news", new),
        "imports --take-back": ("imports", "news", "--take-back", 1),
        "import --annotators": ("import", "news", double, "--annotators", "ana,bat", "--into", "double"),
        "agreement": ("agreement", "news"),
        "release create": ("release", "create", "news", "1.0", "--language", "mn", "--licence", "cc-by-4.0"),
        "release get": ("release", "get", "news", "1.0", "-o", scratch / "release.zip"),
        "export --format tagger": ("export", "news", "--format", "tagger", "-o", tagger),
        "tag with that file, one line": ("tag", tagger, line),
    }
    for what, words in commands.items():
        cost = measure(COMMAND, "-C", root, *words)
        spent = f"processor {cost.cpu_seconds:.1f} s, {cost.megabytes:.0f} MB"
        report(f"`{what}`, {documents:,} documents", f"{cost.seconds:.1f} s", spent)


def time_pages(root: Path, documents: int) -> None:
    with Project(root) as project:
        password = Accounts(project).add("timer", "lead")
    with live.serving(root) as (url, pid):
        live.wait_until_idle(pid)
        client = live.Client(url, "timer", password)

        def timed(what: str, request: Callable[[], object], times: int = 2) -> None:
            seconds, spent = [], []
            for _ in range(times):
                started, before = time.perf_counter(), live.cpu_seconds(pid)
                request()
                seconds.append(f"{time.perf_counter() - started:.2f} s")
                spent.append(f"{live.cpu_seconds(pid) - before:.2f} s")
            report(f"{what}, {documents:,} documents", ", then ".join(seconds), f"processor {', then '.join(spent)}")

        for path in PAGES:
            timed(path, partial(client.request, path))
        places = json.dumps({"document": "/news/pending/00900", "most": 100})
        timed("The places for review by name", partial(client.request, "/plugin/by-name", places))
        rename = partial(client.request, "/types/news", action="rename", type="MISC", new="OTHER")
        timed("Renaming a type", rename, times=1)


def features(documents: int) -> None:
    with large_project.trained_project(documents) as original, tempfile.TemporaryDirectory() as scratch:
        root = shutil.copytree(original, Path(scratch, "project"))
        with Project(root) as project:
            project.configure("news", auto_train=False, overlap_share=0.1)
        measure(COMMAND, "-C", root, "status")  # The files of the copy are read once.
        time_commands(root, Path(scratch), documents)
        time_pages(root, documents)


if __name__ == "__main__":
    run_parts({"usual": partial(features, DOCUMENTS), "large": partial(features, 10 * DOCUMENTS)}, __doc__)
