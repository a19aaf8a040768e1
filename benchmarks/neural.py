"""Pretrained models on the public corpora. They need the `[neural]` extra, and download their weights.

    python -m benchmarks.neural [tagger] [few] [encoder] [unseen] [traditional]

The last three share one fine-tuning, of an hour or two of one core. Checkpoints are kept in build/.
"""

import random
import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from benchmarks import learning_news as news
from benchmarks.harness import report, run_parts
from benchmarks.projection_corpora import ewondo
from mongolian.task import MongolianTask
from ner.documents import Document
from ner.evaluation.scores import Score, scores_by_type, total
from ner.spans import Span
from ner.suggester import Suggester
from projector.task import ProjectionTask
from tests.projector.corpora import setup_for

TAGGER, ENCODER = "dslim/bert-base-NER", "FacebookAI/xlm-roberta-base"
RAW_LINES = SONG_LINES = 8000
#: So many documents hold 300 sentences.
FEW = 15
TASK = MongolianTask()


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


def few() -> None:
    """As `encoder`, early in a project."""
    fresh = _news("dev")
    suggester, _ = _taught(tuple(news.blank(fresh)), FEW)
    alone = f"untaught {_crf_f1(_news('train')[:FEW], fresh)}"
    report("Cyrillic F1 of the taught CRF, 300 sentences done", f"{news.score(suggester, fresh).f1:.1f}", alone)


def encoder() -> None:
    """The teacher labels the very text that is scored, as it does a collection's pending documents."""
    fresh = _news("dev")
    suggester, labelled = _taught(tuple(news.blank(fresh)))
    report("Cyrillic F1 of the encoder and the CRF together", _f1(fresh, labelled), target="89")
    report("Cyrillic F1 of the taught CRF, on that pending text", f"{news.score(suggester, fresh).f1:.1f}", target="87")


def unseen() -> None:
    """The teacher labels other text, and the scored text arrives later."""
    fresh = _news("dev")
    suggester, _ = _taught(_pending(_sample("cyrillic", RAW_LINES)))
    suggester.observe(news.blank(fresh))
    alone = f"untaught {_crf_f1(_news('train'), fresh)}"
    report("Cyrillic F1 of the taught CRF, on text added later", f"{news.score(suggester, fresh).f1:.1f}", alone, "87")


def traditional() -> None:
    """The teacher labels Cyrillic, and its labels are carried word for word to the same text in traditional script."""
    done, fresh = _news("train", "traditional"), _news("dev", "traditional")

    def compare(what: str, known: list[Document], taught: list[Document], scored: list[Document]) -> None:
        report(f"Traditional F1, {what}", _crf_f1(known + taught, scored), f"untaught {_crf_f1(known, scored)}")

    twins = list(map(_carried, _taught(tuple(news.blank(_news("dev"))))[1], fresh))
    report("Traditional F1, labels carried from a Cyrillic twin", _f1(fresh, twins))
    compare("taught on twins of other text", done, twins[::2], fresh[1::2])

    pairs = [line.split("|") for line in _sample("lyrics-cyrillic-traditional", SONG_LINES)]
    cyrillic, script = zip(*(pair for pair in pairs if len(_words(pair[0])) == len(_words(pair[1]))), strict=True)
    songs = list(map(_carried, _taught(_pending(cyrillic))[1], _pending(script)))
    compare(f"taught on songs with {sum(len(each.spans) for each in songs)} names", done, songs, fresh)
    compare("taught on songs, 300 sentences done", done[:FEW], songs, fresh)


def _news(part: str, script: str = "cyrillic") -> list[Document]:
    return news.documents(TASK, news.sentences(part, script), part)


def _sample(name: str, size: int) -> list[str]:
    lines = [line for line in dict.fromkeys(news.unlabelled(name)) if line.strip()]
    random.Random(0).shuffle(lines)
    return lines[:size]


def _pending(lines: Sequence[str]) -> tuple[Document, ...]:
    return tuple(news.blank(news.documents(TASK, [(line, []) for line in lines], "raw")))


@cache
def _taught(pending: tuple[Document, ...], done: int | None = None) -> tuple[Suggester, list[Document]]:
    """A CRF that is taught on these documents with the Cyrillic news done, and them with their teacher's spans."""
    setup = replace(news.SETUP, work_folder=Path(f"build/encoder-{done or 'all'}"))
    suggester = MongolianTask(encoder=ENCODER).suggester(setup)
    suggester.observe([*_news("train")[:done], *pending])
    suggester.use(model := suggester.learn(full=True))
    labelled = zip(pending, model.data["taught"][ENCODER].values(), strict=True)
    return suggester, [replace(each, spans=tuple(Span(*label[:3]) for label in labels)) for each, labels in labelled]


def _words(text: str) -> list[tuple[int, int]]:
    return [found.span() for found in re.finditer("[^ \n]+", text)]


def _carried(labelled: Document, twin: Document) -> Document:
    """The twin, done, with each span on the same words, less the punctuation at their ends."""
    starts, words = [start for start, _ in _words(labelled.text)], _words(twin.text)
    spans = []
    for start, end, kind in labelled.spans:
        first, last = words[bisect_right(starts, start) - 1][0], words[bisect_left(starts, end) - 1][1]
        if letters := re.search(r"\w(.*\w)?", twin.text[first:last]):
            spans.append(Span(*letters.span(), kind).shifted(first))
    return TASK.document(f"carried/{twin.name}", twin.text, spans, done=True)


def _f1(wanted: Sequence[Document], found: Sequence[Document]) -> str:
    return f"{total(scores_by_type((a.spans, b.spans) for a, b in zip(wanted, found, strict=True))).f1:.1f}"


def _crf_f1(done: Sequence[Document], scored: Sequence[Document]) -> str:
    suggester = news.suggester(TASK, [*done, *news.blank(scored)])
    suggester.use(suggester.learn())
    return f"{news.score(suggester, scored).f1:.1f}"


if __name__ == "__main__":
    run_parts({part.__name__: part for part in (tagger, few, encoder, unseen, traditional)}, __doc__)
