"""`brat-assist suggest` from nothing, beside eflomal on the same text: python -m benchmarks.projection_speed"""

import tempfile
import time
from dataclasses import replace
from pathlib import Path
from statistics import median

from benchmarks import projection_peer
from benchmarks.harness import COMMAND, Cost, measure, report, write_document
from benchmarks.projection_corpora import TEXTS, bible
from tests.projector.corpora import Labelled, trained


def from_nothing(chapters: list[Labelled]) -> Cost:
    with tempfile.TemporaryDirectory() as scratch:
        project = Path(scratch, "project")
        measure(COMMAND, "init", project)
        for document, _ in chapters:
            write_document(project / "data/bible", document)
        measure(COMMAND, "-C", project, "add", "bible", "--task", "projection")
        return measure(COMMAND, "-C", project, "suggest")


def after_an_edit(chapters: list[Labelled]) -> list[float]:
    """The seconds that the suggester takes to follow the removal of one span, in forty chapters."""
    documents = [chapter.document for chapter in chapters]
    suggester = trained(documents)
    seconds = []
    for document in documents[:: len(documents) // 40]:
        started = time.perf_counter()
        suggester.suggest([document.name, *suggester.observe([replace(document, spans=document.spans[1:])])])
        seconds.append(time.perf_counter() - started)
    return seconds


def main() -> None:
    for name, path in TEXTS.items():
        chapters = bible(path)
        ours, peer = from_nothing(chapters), projection_peer.align(chapters)[0]
        for what, own, other in (("wall", ours.seconds, peer.seconds), ("CPU", ours.cpu_seconds, peer.cpu_seconds)):
            compared = f"eflomal {other:.1f} s, ratio {own / other:.2f}"
            report(f"`suggest` from nothing, {name}, {what}", f"{own:.1f} s", compared, "0.2")
        report(f"Peak memory, {name}", f"{ours.megabytes:.0f} MB", f"eflomal {peer.megabytes:.0f} MB", "1500 MB")
        seconds = after_an_edit(chapters)
        report(
            f"After one edit, {name}, median", f"{1000 * median(seconds):.0f} ms", f"worst {1000 * max(seconds):.0f} ms"
        )


if __name__ == "__main__":
    main()
