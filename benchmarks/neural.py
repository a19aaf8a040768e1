"""Pretrained models on the public corpora. They need the `[neural]` extra, and download their weights.

    python -m benchmarks.neural [tagger] [encoder]     a minute, and about an hour of one core

The encoder's checkpoint is kept in build/, so a run that is stopped goes on where it was.
"""

from dataclasses import replace
from pathlib import Path

from benchmarks import learning_news as news
from benchmarks.harness import report, run_parts
from benchmarks.projection_corpora import ewondo, setup_for
from mongolian.task import MongolianTask
from ner.scores import Score, scores_by_type, total
from ner.spans import Span
from projector.task import ProjectionTask

TAGGER, ENCODER = "dslim/bert-base-NER", "FacebookAI/xlm-roberta-base"


def tagger() -> None:
    chapters = ewondo()
    suggester = ProjectionTask(source_tagger=TAGGER).suggester(setup_for(each.document for each in chapters))
    for what, turns in (("no labels", [None]), ("one English chapter", chapters)):
        pairs = []
        for given in turns:
            suggester.observe(
                [each.document if each is given else replace(each.document, spans=()) for each in chapters]
            )
            suggester.use(suggester.learn())
            others = [each for each in chapters if each is not given]
            for (document, hidden), proposal in zip(
                others, suggester.suggest([each.document.name for each in others]), strict=True
            ):
                pairs.append((hidden, document.on("target", (each.span for each in proposal.suggestions))))
        scores = scores_by_type(pairs)
        named = sum((scores[kind] for kind in ("Person", "Location")), Score())
        report(f"Ewondo persons and places, {what}", f"{named.f1:.1f}", f"all types {total(scores).f1:.1f}", "85")


def encoder() -> None:
    task = MongolianTask(encoder=ENCODER)
    done, fresh = (news.documents(task, news.sentences(part), part) for part in ("train", "dev"))
    suggester = task.suggester(replace(news.SETUP, workshop=Path("build/encoder")))
    suggester.observe([*done, *news.blank(fresh)])
    suggester.use(model := suggester.learn(full=True))
    labels = model.data["taught"][ENCODER].values()
    pairs = ((each.spans, (Span(*label[:3]) for label in found)) for each, found in zip(fresh, labels, strict=True))
    report("Cyrillic F1 of the encoder and the CRF together", f"{total(scores_by_type(pairs)).f1:.1f}", target="89")
    report("Cyrillic F1 of the taught CRF, on that pending text", f"{news.score(suggester, fresh).f1:.1f}", target="87")


if __name__ == "__main__":
    run_parts({"tagger": tagger, "encoder": encoder}, __doc__)
