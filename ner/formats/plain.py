"""Plain text, which is cut into sentences."""

from collections.abc import Iterable, Iterator
from itertools import islice, pairwise

from ner.formats.labelled import Labelled
from ner.formats.reading import MAX_SENTENCES, Contents, InputFile
from ner.sentences import sentence_cuts

#: Not U+202F or U+180E, which are part of Mongolian spelling.
_SPACE = " \t\xa0\u200b\u3000\ufeff"


def read_file(file: InputFile) -> Contents:
    return Contents(split_sentences([file.text()]))


def split_sentences(paragraphs: Iterable[str]) -> list[Labelled]:
    """It stops at one more than a file may have, which is enough for the file to be refused."""
    return [Labelled(line, unlabelled=True) for line in islice(_sentences(paragraphs), MAX_SENTENCES + 1)]


def _sentences(paragraphs: Iterable[str]) -> Iterator[str]:
    """Each sentence, with every character but the plain space at its ends. An uncertain boundary is not cut."""
    for paragraph in paragraphs:
        for line in paragraph.splitlines():
            stops = [0, *(stop for stop, _ in sentence_cuts(line, 0, len(line))), len(line)]
            yield from filter(None, (line[start:end].strip(_SPACE) for start, end in pairwise(stops)))
