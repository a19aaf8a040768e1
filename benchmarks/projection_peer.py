"""eflomal, a word aligner that needs no pretrained model, as the projector's peer. It is GPL: benchmarks only."""

import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from benchmarks.harness import Cost, measure
from ner.evaluation.scores import Score, scores_by_type, total
from ner.parallel import Passage
from ner.spans import Bounds, Span, overlap
from ner.tokens import tokenise
from projector.corpus.pairing import verses
from tests.projector.corpora import Labelled

_Links = set[tuple[int, int]]


def _pairs(chapters: Iterable[Labelled]) -> list[tuple[Passage, Passage]]:
    return [(source, target) for _, source, target in verses(one.document for one in chapters) if source and target]


def _tokens(passage: Passage) -> list[Bounds]:
    return [(start + passage.segment.start, end + passage.segment.start) for start, end in tokenise(passage.text)]


def align(chapters: Sequence[Labelled]) -> tuple[Cost, list[_Links], list[_Links]]:
    """What eflomal takes with its default settings, and its forward and reverse links for each verse."""
    with tempfile.TemporaryDirectory() as scratch:
        source, target, forward, reverse = (Path(scratch, name) for name in ("s", "t", "f", "r"))
        for path, side in zip((source, target), zip(*_pairs(chapters), strict=True), strict=True):
            lines = (" ".join(one.document.text[start:end] for start, end in _tokens(one)) + "\n" for one in side)
            path.write_text("".join(lines), "utf-8")
        program = Path(sys.executable).with_name("eflomal-align")
        on_all_cores = "env", "-u", "OMP_NUM_THREADS", program
        cost = measure(*on_all_cores, "-s", source, "-t", target, "-f", forward, "-r", reverse)
        return cost, _read(forward), _read(reverse)


def _read(path: Path) -> list[_Links]:
    rows = ([link.split("-") for link in line.split()] for line in path.read_text().splitlines())
    return [{(int(i), int(j)) for i, j in row} for row in rows]


def best_score(chapters: Sequence[Labelled]) -> Score:
    """Of its forward links, its reverse links, and their intersection and union."""
    _, forward, reverse = align(chapters)
    both = list(zip(forward, reverse, strict=True))
    ways = (forward, reverse, [one & other for one, other in both], [one | other for one, other in both])
    return max((_score(chapters, links) for links in ways), key=lambda score: score.f1)


def _score(chapters: Sequence[Labelled], links: list[_Links]) -> Score:
    predicted: dict[str, list[Span]] = {document.name: [] for document, _ in chapters}
    for (source, target), found in zip(_pairs(chapters), links, strict=True):
        predicted[target.document.name] += _projected(source, target, found)
    return total(scores_by_type((hidden, predicted[document.name]) for document, hidden in chapters))


def _projected(source: Passage, target: Passage, links: _Links) -> Iterator[Span]:
    """Each source span goes to the range from the first to the last token that it is linked with."""
    source_tokens, target_tokens = _tokens(source), _tokens(target)
    for span in source.spans:
        if linked := [target_tokens[j] for i, j in links if overlap(source_tokens[i], span)]:
            yield Span(min(linked)[0], max(linked)[1], span.type)
