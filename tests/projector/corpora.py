"""Reading the labelled parallel corpora, and scoring a suggester on them. The benchmarks use this too."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ner.documents import Document
from ner.evaluation.scores import Score, scores_by_type, total
from ner.runtime.files import decode
from ner.spans import Span
from ner.suggester import Setup, Suggester
from ner.types import Types
from projector.corpus.layouts import interleave
from projector.model import ProjectionModel
from projector.paper.measure import OTHER, is_word
from projector.ranking.ranker import Weights
from projector.task import ProjectionTask

TASK = ProjectionTask()
#: The folder of each labelled language but Ewondo. Both folders have English too.
LANGUAGES = {"de": "europarl", "es": "europarl", "pt": "pud", "ru": "pud"}
#: Table 3's shares come out only if the corpus's one `Hour` is a miscellaneous name.
_PAPER_LABELS = {"O": OTHER, "Hour": "Misc"}


class Sentence(NamedTuple):
    text: str
    spans: list[Span]


class Labelled(NamedTuple):
    """A document whose target-side spans are kept apart from it."""

    document: Document
    hidden: list[Span]

    def done(self) -> Document:
        return TASK.document(self.document.name, self.document.text, [*self.document.spans, *self.hidden], done=True)


def labelled(name: str, text: str, spans: Iterable[Span]) -> Labelled:
    whole = TASK.document(name, text, spans)
    hidden = whole.on("target", whole.spans)
    return Labelled(TASK.document(name, text, set(whole.spans) - set(hidden)), hidden)


def read_ewondo(corpora: Path) -> list[Labelled]:
    """The five chapters of the paper."""
    chapters = []
    for path in sorted((corpora / "ewondo-bible").glob("*.txt")):
        rows = re.findall(r"(?m)^T\d+\t(\S+) (\d+) (?:\S+ )*?(\d+)\t", path.with_suffix(".ann").read_text("utf-8"))
        spans = [Span(int(start), int(end), kind) for kind, start, end in rows]
        chapters.append(labelled(path.stem, path.read_bytes().decode(), spans))
    return chapters


def _read_sentences(corpora: Path, folder: str, language: str) -> list[Sentence]:
    path, columns = (f"{language}.conll", slice(0, 2)) if folder == "europarl" else (f"{language}.iob2", slice(1, 3))
    found = []
    for block in re.split(r"\n\s*\n", (corpora / folder / path).read_text("utf-8-sig").strip()):
        text, previous = "", "O"
        spans: list[Span] = []
        for line in block.split("\n"):
            if not line.startswith("# "):
                word, tag = [*line.split("\t" if "\t" in line else None)[columns], "O"][:2]
                start, text, tag = len(text), f"{text}{word} ", tag.strip()
                if tag[:2] == "I-" and tag[2:] == previous[2:]:
                    start = spans.pop().start
                spans += [Span(start, len(text) - 1, tag[2:])] * (tag[:2] in ("B-", "I-"))
                previous = tag
        found.append(Sentence(text[:-1], spans))
    return found


def chapter(name: str, verses: Sequence[tuple[Sentence, Sentence]], numbers: Sequence[str] = ()) -> Labelled:
    numbered = zip(numbers or map(str, range(1, len(verses) + 1)), verses, strict=True)
    text, starts = interleave((number, one.text, other.text) for number, (one, other) in numbered)
    sides = (side for verse, offsets in zip(verses, starts, strict=True) for side in zip(verse, offsets, strict=True))
    return labelled(name, text, (span.shifted(offset) for sentence, offset in sides for span in sentence.spans))


def read_parallel(corpora: Path, folder: str, source: str, target: str) -> list[Labelled]:
    verses = list(zip(_read_sentences(corpora, folder, source), _read_sentences(corpora, folder, target), strict=True))
    return [chapter(f"part{at // 25:04}", verses[at : at + 25]) for at in range(0, len(verses), 25)]


def read_paper_tokens(path: Path) -> list[list[tuple[str, str]]]:
    """The authors' file: a token and its tag on each line, and a blank line before each phrase."""
    phrases = []
    for block in decode(path.read_bytes(), str(path)).strip().split("\n\n"):
        tagged = ((token, tag.rpartition("-")[2]) for token, tag in (line.split("\t") for line in block.splitlines()))
        phrases.append([(token, _PAPER_LABELS.get(tag, tag)) for token, tag in tagged if is_word(token)])
    return phrases


def setup_for(documents: Iterable[Document]) -> Setup:
    return Setup(Types(tuple(sorted({span.type for document in documents for span in document.spans}))))


def trained(documents: Sequence[Document], setup: Setup | None = None, *, full: bool = False) -> Suggester:
    suggester = TASK.suggester(setup or setup_for(documents))
    suggester.observe(documents)
    suggester.use(suggester.learn(full=full))
    return suggester


def projector_of(chapters: Sequence[Labelled], weights: Weights | None = None) -> Suggester:
    """Trained on the chapters, with the shipped weights or these."""
    documents = [chapter.document for chapter in chapters]
    parent = ProjectionModel(weights=weights).to_model() if weights else None
    return trained(documents, replace(setup_for(documents), parent=parent))


def score(suggester: Suggester, chapters: Sequence[Labelled]) -> Score:
    """Exact-match counts of the suggestions on the target side."""
    proposals = suggester.suggest([document.name for document, _ in chapters])
    predicted = (
        (hidden, document.on("target", (suggestion.span for suggestion in proposal.suggestions)))
        for (document, hidden), proposal in zip(chapters, proposals, strict=True)
    )
    return total(scores_by_type(predicted))
