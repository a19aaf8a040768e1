"""The parallel corpora of the projection benchmarks."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from benchmarks.harness import corpora
from ner.spans import Span
from projector.formats import references
from tests.projector.corpora import Labelled, Sentence, chapter, read_ewondo, read_parallel

TEXTS = {"Ewondo New Testament": "ewondo-nt/ewo.tsv", "Swahili Bible": "bible/swh-onen.tsv"}
_ACAI_TYPES = {"person": "Person", "place": "Location", "deity": "Misc", "group": "Organization"}


def ewondo() -> list[Labelled]:
    return read_ewondo(corpora())


def parallel(folder: str, source: str, target: str) -> list[Labelled]:
    return read_parallel(corpora(), folder, source, target)


def _table(path: Path) -> dict[str, str]:
    rows = (line.partition("\t") for line in path.read_text("utf-8").splitlines())
    return {reference: text.strip() for reference, _, text in rows if text.strip()}


def bible(translation: str) -> list[Labelled]:
    """A translation beside the English, a chapter a document. English names that the ACAI list gives are marked."""
    english = _table(corpora() / "bible/eng-bsb.tsv")
    names = defaultdict(dict)
    for line in (corpora() / "bible/acai-verse-entities.tsv").read_text("utf-8").splitlines()[1:]:
        reference, kind, _, label, *_ = line.split("\t")
        if kind in _ACAI_TYPES and label[:1].isupper():
            names[reference].setdefault(label.split(" (")[0], _ACAI_TYPES[kind])
    chapters = defaultdict(dict)
    for reference, text in _table(corpora() / translation).items():
        if reference in english:
            source = Sentence(english[reference], _occurrences(english[reference], names[reference]))
            verse = references.parse(reference)
            chapters[verse.document_name][verse.numbers] = source, Sentence(text, [])
    return [chapter(name, [*verses.values()], [*verses]) for name, verses in chapters.items()]


def _occurrences(text: str, names: Mapping[str, str]) -> list[Span]:
    spans: list[Span] = []
    for name in sorted(names, key=len, reverse=True):
        start = text.find(name)
        while start >= 0:
            end = start + len(name)
            whole = not text[start - 1 : start].isalpha() and not text[end : end + 1].isalpha()
            if whole and not any(span.start < end and start < span.end for span in spans):
                spans.append(Span(start, end, names[name]))
            start = text.find(name, end)
    return spans
