"""The labelled Mongolian news as documents, for the benchmarks of learning."""

import gzip
import json
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from benchmarks.harness import corpora
from ner.documents import Document
from ner.evaluation.scores import Score, scores_by_type, total
from ner.model import Model
from ner.spans import Span, Suggestion
from ner.suggester import Setup, Suggester
from ner.task import Task
from ner.types import Types

T = TypeVar("T")
Sentence = tuple[str, list[Span]]

SETUP = Setup(Types(("PER", "LOC", "ORG", "MISC")))


def sentences(part: str, script: str = "cyrillic") -> list[Sentence]:
    return read_sentences(corpora() / "mongolian-news" / f"{script}-{part}.jsonl")


def read_sentences(path: Path) -> list[Sentence]:
    lines = path.read_text("utf-8").strip().split("\n")
    return [(record["text"], [Span(*label) for label in record["labels"]]) for record in map(json.loads, lines)]


def documents(task: Task, labelled: Sequence[Sentence], folder: str, size: int = 20) -> list[Document]:
    """Done documents of `size` sentences each."""
    made = []
    for first in range(0, len(labelled), size):
        text, spans = "", []
        for sentence, names in labelled[first : first + size]:
            spans += [name.shifted(len(text)) for name in names]
            text += sentence + "\n"
        made.append(task.document(f"{folder}/{first // size:05}", text, spans, done=True))
    return made


def blank(done: Sequence[Document]) -> list[Document]:
    """The documents before anybody worked on them."""
    return [replace(document, spans=(), done=False) for document in done]


def suggester(task: Task, observed: Sequence[Document], model: Model | None = None) -> Suggester:
    made = task.suggester(SETUP)
    made.observe(observed)
    if model:
        made.use(model)
    return made


def offered(by: Suggester, gold: Sequence[Document]) -> list[Sequence[Suggestion]]:
    """The suggestions for documents that have been observed blank."""
    return [proposal.suggestions for proposal in by.suggest([document.name for document in gold])]


def score(by: Suggester, gold: Sequence[Document]) -> Score:
    pairs = zip(gold, offered(by, gold), strict=True)
    return total(scores_by_type((document.spans, [each.span for each in found]) for document, found in pairs))


def timed(work: Callable[[], T]) -> tuple[T, float]:
    """The result, and the seconds of processor time that it took."""
    started = time.process_time()
    return work(), time.process_time() - started


def unlabelled(name: str) -> list[str]:
    with gzip.open(corpora() / "mongolian-text" / f"{name}.txt.gz", "rt", encoding="utf-8") as file:
        return file.read().splitlines()


def raw_lines(script: str = "cyrillic") -> list[str]:
    """All the unlabelled text in that script, then the text of the news."""
    return unlabelled(script) + [text for part in ("train", "dev") for text, _ in sentences(part, script)]
