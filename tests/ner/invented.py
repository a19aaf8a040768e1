"""Invented text for testing the CRF and the name memory. Names are written `[text|TYPE]`; `[text|-]` is rejected."""

import random
import re

from ner.crf.features.neutral import Neutral
from ner.crf.language import Word
from ner.crf.suggester import CrfSuggester
from ner.model import Model
from ner.spans import Span
from ner.suggester import Setup
from ner.text import TextTask
from ner.types import Types

TASK = TextTask()
TYPES = Types(("PER", "LOC", "ORG", "DAY"))
FRAMES = (
    "Yesterday minister [{} {}|PER] spoke at length.",
    "They travelled to [{}|LOC] by train.",
    "The [{} {} Company|ORG] raised its prices.",
    "Nobody told [{}|PER] about the café in [{}|LOC].",
    "Prices rose by {n} percent.",
)


class Inflecting(Neutral):
    """`-iin` is an ending, and a word that starts with `~` is a suffix written apart."""

    def split(self, chunk):
        return [(*match.span(), match[0]) for match in re.finditer(r"~?\w+|\S", chunk)]

    def word(self, form):
        key = form.casefold()
        return Word(form, key, key.removesuffix("iin"), form[0] == "~")


def document(name, marked, *, done=False):
    text, spans, rejected = "", [], []
    for plain, inside, kind in re.findall(r"([^\[]*)(?:\[([^|]*)\|([^]]*)\])?", marked):
        text += plain + inside
        if kind:
            (rejected if kind == "-" else spans).append(Span(len(text) - len(inside), len(text), kind))
    return TASK.document(name, text, spans, [span.bounds for span in rejected], done=done)


def story(seed, lines=10, frames=FRAMES):
    chance = random.Random(seed)

    def name():
        return "".join(chance.choice("bdgklmnrst") + chance.choice("aeiou") for _ in range(3)).title()

    return "\n".join(frames[n % len(frames)].format(name(), name(), n=chance.randrange(99)) for n in range(lines))


def examples(count, frames=FRAMES):
    return [document(f"done/{seed:03}", story(seed, frames=frames), done=True) for seed in range(count)]


def suggester(documents=(), model=None, *, language=None, task=TASK, types=TYPES, **setup):
    made = CrfSuggester(task, language or Neutral(), Setup(types, **setup))
    made.observe(documents)
    if model:
        made.use(Model.from_bytes(model.to_bytes(), "model"))
    return made


def suggested(by, pending):
    """The text and type of each suggestion for a document, which is observed first."""
    by.observe([pending])
    return names(pending.text, by.suggest([pending.name])[0].suggestions)


def tagged(by, line):
    return names(line, by.tag([line])[0])


def names(text, suggestions):
    return [(text[start:end], kind) for (start, end, kind), *_ in suggestions]
