"""Plain text, which is cut into sentences."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice, pairwise

from ner.errors import UserError
from ner.formats.labelled import Labelled
from ner.formats.reading import MAX_SENTENCES, Contents, InputFile
from ner.sentences import sentence_cuts

#: Not U+202F or U+180E, which are part of Mongolian spelling.
_SPACE = " \t\xa0\u200b\u3000\ufeff"
#: A declaration, or one element around all the rest.
_XML = re.compile(r"\s*<(\?xml|!DOCTYPE|([\w:.-]+)[\s>].*</\2>\s*\Z)", re.DOTALL)


def read_file(file: InputFile) -> Contents:
    text = file.text()
    if file.suffix == ".xml" or _XML.match(text):
        raise UserError(
            "%(file)s is XML of a kind that cannot be read here. Export it from its program as plain text, "
            "CoNLL, WebAnno TSV or USFM.",
            file=file.label,
        )
    return Contents(split_sentences([text]))


def split_sentences(paragraphs: Iterable[str]) -> list[Labelled]:
    """It stops at one more than a file may have, which is enough for the file to be refused."""
    return [Labelled(line, unlabelled=True) for line in islice(_sentences(paragraphs), MAX_SENTENCES + 1)]


def _sentences(paragraphs: Iterable[str]) -> Iterator[str]:
    """Each sentence, with every character but the plain space at its ends. An uncertain boundary is not cut."""
    for paragraph in paragraphs:
        for line in paragraph.splitlines():
            stops = [0, *(stop for stop, _ in sentence_cuts(line, 0, len(line))), len(line)]
            yield from filter(None, (line[start:end].strip(_SPACE) for start, end in pairwise(stops)))
