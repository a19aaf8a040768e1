"""A small parallel text, written by a model. Its second language is made up, and only looks like Ewondo."""

import re

import pytest

from ner.spans import Span
from ner.suggester import Setup
from ner.types import Types
from projector.corpus.layouts import interleave
from projector.task import ProjectionTask

VERSES = [
    ("Then [Person Peter] went to [Location Jerusalem].", "Ndò Petrus angakë a Yerusalem."),
    ("The people praised [Misc God] in the town.", "Bod bëngalugu Zamba a tisòn."),
    ("And [Person Philip] spoke to the people.", "Ai Filipus angakòbò ai bod."),
    ("The [Misc Holy Spirit] came to [Person Peter].", "Ndò Mfufub Nsisim angazu abë Petrus."),
    ("Then [Misc God] spoke to [Person Joseph].", "Ndò Zamba angakòbò ai Yosef."),
    ("The people went to the town.", "Bod bëngakë a tisòn."),
    ("And [Person Joseph] praised [Misc God].", "Ai Yosef angalugu Zamba."),
    ("Then the [Misc Holy Spirit] spoke in [Location Jericho].", "Ndò Mfufub Nsisim angakòbò a Yeriko."),
    ("Then [Person Peter] saw the water.", "Ndò Petrus angayen mëndim."),
    ("And he came to the water.", "Ai Petrus angazu a mëndim."),
]


class Builder:
    """Builds documents from text in which `[Person Paul]` is a human span and `{Paul}` is rejected."""

    task = ProjectionTask()
    types = Types(("Person", "Location", "Misc"))
    verses = VERSES

    def document(self, name, marked, done=False):
        text, spans, rejected = "", [], []
        for plain, kind, words, refused in re.findall(r"([^\[{]+)|\[(\w+) ([^\]]+)\]|\{([^}]+)\}", marked):
            start, text = len(text), text + plain + words + refused
            spans += [Span(start, len(text), kind)] * bool(kind)
            rejected += [(start, len(text))] * bool(refused)
        return self.task.document(name, text, spans, rejected, done=done)

    def chapter(self, name, *verses, done=False):
        return self.document(name, interleave((str(n), *verse) for n, verse in enumerate(verses, 1))[0], done)

    def suggester(self, *documents, learn=True, full=False, **setup):
        suggester = self.task.suggester(Setup(self.types, **setup))
        suggester.observe(documents)
        if learn:
            suggester.use(suggester.learn(full=full))
        return suggester

    def base(self):
        return self.chapter("base", *VERSES)

    def suggestions(self, suggester, document):
        suggester.observe([document])
        return suggester.suggest([document.name])[0].suggestions

    def suggested(self, suggester, document):
        """The (words, type) of each suggestion, once the suggester has observed the document."""
        return [(document.text[a:b], kind) for (a, b, kind), *_ in self.suggestions(suggester, document)]


@pytest.fixture(scope="session")
def build():
    return Builder()


@pytest.fixture
def learnt(build):
    """A suggester that has learnt the base chapter."""
    return build.suggester(build.base())
