"""Tagging a stream of lines."""

from collections.abc import Iterable, Iterator

from ner.spans import Suggestion
from ner.suggester import Suggester

_LINES_AT_ONCE, _CHARACTERS_AT_ONCE = 20_000, 4_000_000


def tag_lines(suggester: Suggester, lines: Iterable[str]) -> Iterator[tuple[str, list[Suggestion]]]:
    """Each line with its names, in memory that does not grow with their number."""
    for batch in batches(lines):
        yield from zip(batch, suggester.tag(batch), strict=True)


def batches(lines: Iterable[str]) -> Iterator[list[str]]:
    batch, size = [], 0
    for line in lines:
        batch.append(line)
        size += len(line)
        if len(batch) == _LINES_AT_ONCE or size >= _CHARACTERS_AT_ONCE:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
