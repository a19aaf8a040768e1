"""Tagging a stream of lines."""

from collections.abc import Iterable, Iterator

_LINES_AT_ONCE, _CHARACTERS_AT_ONCE = 20_000, 500_000


def batches(lines: Iterable[str]) -> Iterator[list[str]]:
    """The lines in lists that are quick to tag, and whose memory does not grow with the input."""
    batch, size = [], 0
    for line in lines:
        batch.append(line)
        size += len(line)
        if len(batch) == _LINES_AT_ONCE or size >= _CHARACTERS_AT_ONCE:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
