"""Pretrained models on the public corpora. They need the `[neural]` extra, and download their weights.

    python -m benchmarks.neural [tagger] [encoder]     a minute, and about an hour of one core

The encoder's checkpoint is kept in build/, so a run that is stopped goes on where it was.
"""

import json
import sys
import time
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from benchmarks.harness import corpora, report
from brat_plugin import standoff
from mongolian.task import MongolianTask
from ner.documents import Document
from ner.scores import Score, scores_by_type, total
from ner.spans import Span, segment_at
from ner.suggester import Setup, Suggester
from ner.types import Types
from projector.task import ProjectionTask

TAGGER, ENCODER = "dslim/bert-base-NER", "FacebookAI/xlm-roberta-base"


def on_target(document: Document, spans: Iterable[Span]) -> list[Span]:
    places = ((span, segment_at(document.segments, span.start)) for span in spans)
    return [span for span, index in places if index is not None and document.segments[index].side == "target"]


def scores(suggester: Suggester, answers: list[Document]) -> dict[str, Score]:
    proposals = suggester.suggest([document.name for document in answers])
    return scores_by_type(
        (on_target(document, document.spans), on_target(document, (each.span for each in proposal.suggestions)))
        for document, proposal in zip(answers, proposals, strict=True)
    )


def tagger() -> None:
    task = ProjectionTask(source_tagger=TAGGER)
    chapters = []
    for path in sorted((corpora() / "ewondo-bible").glob("*.txt")):
        spans = (line.span for line in standoff.parse(path.with_suffix(".ann").read_bytes()) if line.fragments)
        chapters.append(task.document(path.stem, path.read_bytes().decode(), spans))
    types = Types(tuple(sorted({span.type for chapter in chapters for span in chapter.spans})))
    suggester = task.suggester(Setup(types))
    found: dict[bool, list[dict[str, Score]]] = {False: [], True: []}
    for given in (None, *chapters):
        english = given and tuple(sorted(set(given.spans) - set(on_target(given, given.spans))))
        suggester.observe([replace(each, spans=english if each is given else ()) for each in chapters])
        suggester.use(suggester.learn())
        found[bool(given)].append(scores(suggester, [each for each in chapters if each is not given]))
    for given, what in ((False, "no labels"), (True, "one English chapter, the others scored")):
        named = sum((each[kind] for each in found[given] for kind in ("Person", "Location")), Score())
        everything = sum(map(total, found[given]), Score())
        report(f"Ewondo persons and places, {what}", f"{named.f1:.1f}", f"all types {everything.f1:.1f}", "85")


def news(task: MongolianTask, part: str) -> list[Document]:
    records = [json.loads(line) for line in (corpora() / f"mongolian-news/cyrillic-{part}.jsonl").open()]
    documents = []
    for first in range(0, len(records), 20):
        text, spans = "", []
        for record in records[first : first + 20]:
            spans += [Span(*label).shifted(len(text)) for label in record["labels"]]
            text += record["text"] + "\n"
        documents.append(task.document(f"{part}/{first:05}", text, spans, done=True))
    return documents


def encoder() -> None:
    setup = Setup(Types(("PER", "LOC", "ORG", "MISC")), workshop=Path("build/encoder"))
    for name, task in (("CRF alone", MongolianTask()), ("taught CRF", MongolianTask(encoder=ENCODER))):
        answers = news(task, "dev")
        suggester = task.suggester(setup)
        suggester.observe([*news(task, "train"), *(replace(each, spans=(), done=False) for each in answers)])
        started = time.process_time()
        model = suggester.learn(full=True)
        seconds = time.process_time() - started
        suggester.use(model)
        f1 = total(scores(suggester, answers)).f1
        report(f"Cyrillic F1 on pending text, {name}", f"{f1:.1f}", f"trained in {seconds:.0f} CPU-s", "87")
    labels = model.data["taught"][ENCODER].values()
    pairs = ((each.spans, (Span(*label[:3]) for label in found)) for each, found in zip(answers, labels, strict=True))
    report("Cyrillic F1 of the encoder and the CRF together", f"{total(scores_by_type(pairs)).f1:.1f}", target="89")


def main(*names: str) -> None:
    for name in names or ("tagger", "encoder"):
        {"tagger": tagger, "encoder": encoder}[name]()


if __name__ == "__main__":
    main(*sys.argv[1:])
