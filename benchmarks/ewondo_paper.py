"""Tables 5 and 6 of the Ewondo paper, beside the published figures: python -m benchmarks.ewondo_paper"""

import argparse
import resource
import time
from itertools import dropwhile, groupby

import torch

from benchmarks.harness import corpora, report
from ner.spans import Span
from ner.suggester import Setup
from ner.types import Types
from projector.corpus.layouts import interleave
from projector.paper.experiment import SPLITS, System, cross_validate
from projector.paper.measure import words
from projector.paper.suggester import NetworkSuggester
from projector.task import ProjectionTask
from tests.projector.corpora import read_paper_tokens

#: Precision, recall and F1, each with its deviation, on the training set, the validation set and the projection.
PUBLISHED = {
    System("side", "binary"): (
        "80.20±3.49 56.53±2.78 69.09±3.3",
        "78.79±4.02 59.15±3.23 72.03±1.48",
        "69.99±2.67 47.83±2.16 60.16±2.59",
    ),
    System("phrase", "natural"): (
        "87.13±0.98 83.59±1.41 85.11±0.41",
        "84.79±1.49 80.09±1.25 81.46±0.69",
        "75.72±1.65 67.18±2.34 70.72±1.38",
    ),
    System("phrase", "logarithmic"): (
        "85.89±1.43 72.07±3.70 77.22±2.56",
        "78.04±3.63 67.57±4.66 75.66±3.15",
        "74.60±1.46 57.82±3.45 63.63±2.66",
    ),
    System("phrase", "maximal"): (
        "79.24±4.24 57.80±1.38 68.12±3.20",
        "75.92±4.24 58.69±3.14 71.81±2.99",
        "68.73±3.09 49.14±1.30 59.44±3.00",
    ),
    System("phrase", "log average"): (
        "79.24±4.24 69.15±2.55 73.19±2.06",
        "80.76±5.70 65.68±5.66 73.36±4.55",
        "61.97±2.27 28.87±2.18 37.75±2.07",
    ),
    System("side", "natural"): (
        "87.35±0.99 83.81±2.80 84.50±2.40",
        "85.63±2.6 81.44±1.45 82.29±1.18",
        "78.15±1.61 67.29±1.95 71.23±1.89",
    ),
    System("side", "logarithmic"): (
        "85.58±1.07 77.76±2.33 80.89±1.31",
        "83.86±2.70 75.17±2.44 78.18±1.86",
        "73.96±1.29 65.12±1.88 68.60±0.96",
    ),
    System("side", "maximal"): (
        "74.44±1.65 55.89±4.23 69.13±2.96",
        "77.00±3.42 53.04±4.16 65.78±3.19",
        "66.20±1.47 47.58±3.91 59.80±2.97",
    ),
    System("side", "log average"): (
        "84.26±4.00 75.62±3.01 80.13±2.43",
        "79.69±2.47 72.03±4.98 77.09±4.03",
        "71.83±3.40 63.16±2.78 67.37±2.30",
    ),
    System("corpus", "natural"): (
        "88.26±1.08 83.34±2.50 85.21±1.85",
        "85.42±1.60 78.77±2.37 80.70±1.28",
        "78.68±1.25 64.95±2.02 70.52±1.53",
    ),
    System("corpus", "logarithmic"): (
        "80.78±4.30 73.37±3.01 80.13±2.23",
        "76.98±2.06 72.45±2.50 79.26±3.15",
        "68.86±3.42 62.47±2.69 80.13±2.23",
    ),
    System("corpus", "maximal"): (
        "72.68±5.02 51.08±2.22 68.14±3.36",
        "68.65±2.55 52.51±2.52 72.29±2.50",
        "61.27±2.56 43.59±1.83 61.93±3.09",
    ),
    System("corpus", "log average"): (
        "86.50±2.07 79.27±2.43 82.09±1.3",
        "82.44±3.35 76.13±3.49 77.53±2.30",
        "73.87±2.05 67.50±2.00 69.87±0.89",
    ),
}
SYSTEMS = [*PUBLISHED, System("side", "binary", recurrent=True), System("side", "natural", recurrent=True)]


def name(system: System) -> str:
    signature = "binary" if system.normalisation == "binary" else f"{system.frequency} {system.normalisation}"
    return f"recurrent, {signature}" if system.recurrent else signature


def testament() -> None:
    """Learn from the English–Swahili New Testament, with the English words that name a person or a place marked."""

    def rows(file: str) -> list[list[str]]:
        return [line.split("\t") for line in (corpora() / "bible" / file).read_text("utf-8").splitlines()]

    english, swahili = dict(rows("eng-bsb.tsv")), dict(rows("swh-onen.tsv"))
    types = {row[3]: row[1] for row in rows("acai-verse-entities.tsv") if row[1] in ("person", "place")}
    references = [*dropwhile(lambda reference: reference != "MAT 1:1", filter(swahili.get, english))]
    task, documents = ProjectionTask(method="network"), []
    for chapter, verses in groupby(references, key=lambda reference: reference.split(":")[0]):
        sides = [(reference.split(":")[1], english[reference], swahili[reference]) for reference in verses]
        text, starts = interleave(sides)
        spans = [
            Span(word.start, word.end, types[word.form]).shifted(start)
            for (start, _), (_, source, _) in zip(starts, sides, strict=True)
            for word in words(source)
            if word.form in types
        ]
        documents.append(task.document(chapter, text, spans))
    started = time.process_time()
    suggester = NetworkSuggester(task, Setup(Types(("person", "place"))))
    suggester.observe(documents)
    suggester.learn()
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    report(f"Learning {len(references):,} verses", f"{time.process_time() - started:.0f} CPU-s, {megabytes:.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=10)
    parser.add_argument("--only", action="append", choices=list(map(name, SYSTEMS)), help="a system; may be repeated")
    parser.add_argument("--testament", action="store_true", help="time the suggester on a New Testament instead")
    options = parser.parse_args()
    if options.testament:
        testament()
        return
    source, target = (
        read_paper_tokens(corpora() / "ewondo-bible-paper-tokens" / f"corpus-{side}.txt") for side in ("en", "ewo")
    )
    device = "cuda" if torch.cuda.is_available() else "cpu"
    report(f"Word types, mean±deviation of {options.runs} runs on {device}", "precision recall F1")
    for system in SYSTEMS:
        if options.only and name(system) not in options.only:
            continue
        for protocol, carry_over in (("weights carried over", True), ("fresh weights", False)):
            results = cross_validate(source, target, system, carry_over=carry_over, runs=options.runs, device=device)
            for index, split in enumerate(SPLITS):
                ours = " ".join(f"{measure.mean():5.2f}±{measure.std():<5.2f}" for measure in results[:, index].T)
                published = f"published {PUBLISHED[system][index]}" if system in PUBLISHED else ""
                report(f"{name(system)}, {protocol}: {split}", ours, published)


if __name__ == "__main__":
    main()
