"""How many planted errors the list of likely mistakes puts near its top."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from benchmarks import learning_news as news
from benchmarks.harness import report, run_parts
from benchmarks.projection_corpora import ewondo
from mongolian.task import MongolianTask
from ner.documents import Document
from ner.evaluation.mistakes import find_mistakes
from ner.spans import Span, overlap
from ner.suggester import Setup
from ner.task import Task
from ner.text import TextTask
from ner.types import Types
from projector.task import ProjectionTask

SHARE = 0.05
#: The ranking was chosen with the seed 1, and never with this one.
SEED = 2027


def plant_errors(
    task: Task, documents: Sequence[Document], seed: int
) -> tuple[list[Document], dict[tuple[str, Span], str]]:
    """A twentieth of the names are spoilt, a third of them in each way. Only a name of several words is shortened."""
    chance = random.Random(seed)
    names = [(each, span) for each in documents for span in each.on("target", each.spans)]
    chance.shuffle(names)
    types, third = sorted({span.type for _, span in names}), round(SHARE * len(names) / 3)
    long = [(each, span) for each, span in names if " " in each.text[span.start : span.end]][:third]
    taken = {(each.name, span) for each, span in long}
    others = [(each, span) for each, span in reversed(names) if (each.name, span) not in taken]
    errors: dict[tuple[str, Span], tuple[str, Span | None]] = {}
    for each, span in long:
        first, last = each.text.index(" ", span.start), each.text.rindex(" ", 0, span.end)
        errors[each.name, span] = "shortened", chance.choice([span._replace(start=first + 1), span._replace(end=last)])
    for each, span in others[:third]:
        errors[each.name, span] = "dropped", None
    for each, span in others[third : 2 * third]:
        errors[each.name, span] = "retyped", span._replace(type=chance.choice([x for x in types if x != span.type]))
    spoilt = []
    for each in documents:
        spans = (errors.get((each.name, span), ("", span))[1] for span in each.spans)
        spoilt.append(replace(each, spans=task.document(each.name, each.text, filter(None, spans)).spans))
    return spoilt, {place: kind for place, (kind, _) in errors.items()}


def measure(label: str, task: Task, setup: Setup, documents: Sequence[Document], target: str = "") -> None:
    spoilt, errors = plant_errors(task, documents, SEED)
    mistakes, seconds = news.timed(lambda: find_mistakes(task, setup, spoilt))
    listed: dict[str, list[Span]] = {}
    for mistake in mistakes[: 2 * len(errors)]:
        listed.setdefault(mistake.document.name, []).extend(mistake.marked + mistake.predicted)
    found = Counter(
        kind for (name, span), kind in errors.items() if any(overlap(span, x) for x in listed.get(name, ()))
    )
    what = f"{label}: {len(errors)} errors, within {2 * len(errors)} places"
    report(what, f"{found.total() / len(errors):.1%}", target=target)
    for kind, planted in sorted(Counter(errors.values()).items()):
        report(f"  {kind}", f"{found[kind]} of {planted}")
    report("  places in all; processor time", f"{len(mistakes)}; {seconds:.0f} s")


def cyrillic_news() -> None:
    task = MongolianTask()
    measure("Cyrillic news", task, news.SETUP, news.documents(task, news.sentences("train"), "news"), "70%")


def other_tasks() -> None:
    """The plain CRF on the same news, and projection on the paper's Ewondo chapters. Neither has a target."""
    task = TextTask()
    measure("Cyrillic news, task text", task, news.SETUP, news.documents(task, news.sentences("train"), "news"))
    chapters = [each.done() for each in ewondo()]
    setup = Setup(Types(tuple(sorted({span.type for each in chapters for span in each.spans}))))
    measure("Ewondo, task projection", ProjectionTask(), setup, chapters)


if __name__ == "__main__":
    run_parts({"news": cyrillic_news, "others": other_tasks}, __doc__)
