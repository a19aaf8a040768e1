import re

import pytest

from mongolian.orthography.scripts import from_latin
from mongolian.task import MongolianTask
from ner.spans import Span
from ner.suggester import Setup
from ner.types import Types

TYPES = Types(("Person", "Location", "Organization", "Event"))

# Model-written, in the paper's Latin spelling, with made-up places that no lexicon holds.
EXAMPLES = """\
bi [Location jvgdal]-aqa irebe.
tere [Location mirgal]-dv sagvdag.
bide [Location dwgsil]-vn jam-iyar yabvba.
ene edur bwrwg_a wrwba.
[Location halgim]-vn arad bayarlaba.
ta nwm-vn delgegur-tu wqiba.
"""


@pytest.fixture
def document():
    """Makes a done document from text in which `[Person Бат]` is a span."""

    def make(name, marked, spell=str, task=None):
        text, spans = "", []
        for before, kind, words in re.findall(r"([^\[]*)(?:\[(\w+) ([^\]]*)\])?", marked):
            text += before
            spans += [Span(len(text), len(text) + len(words), kind)] if kind else []
            text += words
        return (task or MongolianTask()).document(name, spell(text), spans, done=True)

    return make


@pytest.fixture
def examples(document):
    return [document(f"d{number}", f"{EXAMPLES}{number}\n", from_latin) for number in range(3)]


@pytest.fixture
def setup(tmp_path):
    (tmp_path / "lists").mkdir()
    return Setup(TYPES, tmp_path / "lists")


@pytest.fixture
def names():
    """The (words, type) of what a suggester finds in a line."""
    return lambda suggester, line: [(line[a:b], kind) for (a, b, kind), *_ in suggester.tag([line])[0]]
