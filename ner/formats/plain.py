"""Plain text, with one sentence on each line."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from ner.sentences import sentence_cuts

#: Not U+202F or U+180E, which are part of Mongolian spelling.
_SPACE = " \t\xa0\u200b\u3000\ufeff"


def sentence_lines(paragraphs: Iterable[str]) -> Iterator[str]:
    """Each sentence, with every character but the plain space at its ends. In doubt, two stay on one line."""
    for paragraph in paragraphs:
        for line in paragraph.splitlines():
            stops = [0, *(stop for stop, _ in sentence_cuts(line, 0, len(line))), len(line)]
            yield from filter(None, (line[start:end].strip(_SPACE) for start, end in pairwise(stops)))
