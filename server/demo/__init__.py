"""A sample project. Its texts and labels are model-written, and no speaker has checked them.

In the samples, `[Person Paul]` is a labelled name. A file whose name ends in `.done.txt` is marked done.
"""

import re
from pathlib import Path

from brat_plugin import standoff
from ner.spans import Span
from server.adoption import add_collection
from server.annotation.finishing import finish_all
from server.project import Project
from server.suggestions.passes import suggest_once

FIRST_DOCUMENT = "verses/journey-1"
_COLLECTIONS = {"verses": "projection", "news-cyrillic": "mongolian", "news-traditional": "mongolian"}
_NOTICE = "Model-written samples with invented events. No speaker has checked the texts or the labels.\n"
_LABEL = re.compile(r"\[(\w+) ([^\]]+)\]")


def build_demo(folder: Path) -> Project:
    """Make the project in a folder, with its first suggestions written. The caller closes it."""
    project = Project.create(folder)
    for name, task in _COLLECTIONS.items():
        collection, _ = add_collection(project, name, task)
        # Brat shows this file as the collection's description.
        (collection.folder / "README").write_text(_NOTICE, "utf-8")
        samples = sorted(Path(__file__).with_name(name).glob("*.txt"))
        stems = {sample: sample.stem.removesuffix(".done") for sample in samples}
        for sample, stem in stems.items():
            write_labelled(collection.folder / stem, sample.read_text("utf-8"))
        finish_all(project, [f"{name}/{stem}" for sample, stem in stems.items() if stem != sample.stem], None)
        suggest_once(collection)
    return project


def write_labelled(stem: Path, sample: str) -> None:
    """Write the `.txt` and `.ann` of a sample."""
    text, spans = _LABEL.sub(r"\2", sample), []
    for match in _LABEL.finditer(sample):
        start = len(_LABEL.sub(r"\2", sample[: match.start()]))
        spans.append(Span(start, start + len(match[2]), match[1]))
    lines = (standoff.text_bound(f"T{number}", span, text) for number, span in enumerate(spans, 1))
    Path(f"{stem}.ann").write_bytes(standoff.serialise(lines))
    Path(f"{stem}.txt").write_bytes(text.encode())
