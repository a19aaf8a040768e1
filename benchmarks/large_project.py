"""A Mongolian project of any size, whose vocabulary grows with it, kept from one run of a benchmark to the next."""

import random
import re
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache, partial
from itertools import count, islice
from pathlib import Path

from benchmarks import learning_news as news
from benchmarks.harness import COMMAND, measure, options, report, write_document
from ner.documents import Document
from ner.sentences import sentences
from ner.text import TextTask

DOCUMENTS, SENTENCES = 1650, 20
_WORD = re.compile(r"[^\W\d_]{4,}")
_LETTERS = "абвгдежзийлмноөрстуүхцчшэя"


def distinct(source: Sequence[news.Sentence]) -> Iterator[news.Sentence]:
    """The sentences without end. Each time they start again, in another order, every word that occurs once is respelt.

    The vocabulary then grows about as Heaps' law has it for this text. No length changes, so the spans still fit.
    """
    counts, rng = _word_counts(), random.Random(0)

    def respell(letters: str, word: re.Match[str]) -> str:
        return word[0][0] + letters + word[0][3:] if counts[word[0]] == 1 else word[0]

    yield from source
    for _ in count():
        for text, spans in rng.sample(source, len(source)):
            yield _WORD.sub(partial(respell, "".join(rng.choices(_LETTERS, k=2))), text), spans


@cache
def _word_counts() -> Counter[str]:
    return Counter(word for line in news.raw_lines() for word in _WORD.findall(line))


def unlabelled() -> Iterator[str]:
    cut = (line[start:end] for line in news.unlabelled("cyrillic") for start, end, _, _ in sentences(line))
    return (text for text, _ in distinct([(sentence, []) for sentence in cut]))


def write_collection(folder: Path, documents: int) -> None:
    """A fifth of the documents have their labels, in `done/`. The others are in `pending/`."""
    labelled = list(islice(distinct(news.sentences("train") + news.sentences("dev")), SENTENCES * (documents // 5)))
    for document in news.documents(TextTask(), labelled, "done", SENTENCES):
        write_document(folder, document)
    texts = unlabelled()
    for number in range(documents - documents // 5):
        text = "".join(f"{sentence}\n" for sentence in islice(texts, SENTENCES))
        write_document(folder, Document(f"pending/{number:05}", text, ()))


@contextmanager
def trained_project(documents: int) -> Iterator[Path]:
    """A project of that size, with a model and suggestions. With `--keep` it is built once, and goes on changing."""
    with tempfile.TemporaryDirectory() as scratch:
        root = (options.keep or Path(scratch)).resolve() / str(documents)
        if not root.exists():
            _build(root, documents)
        yield root


def _build(root: Path, documents: int) -> None:
    measure(COMMAND, "init", root)
    write_collection(root / "data/news", documents)
    for words in (("add", "news", "--task", "mongolian"), ("done", "news/done"), ("train", "news"), ("suggest",)):
        cost = measure(COMMAND, "-C", root, *words)
        report(f"`{words[0]}` from nothing, {documents:,} documents", f"{cost.seconds:.1f} s, {cost.megabytes:.0f} MB")
