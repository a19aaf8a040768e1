"""Using a second core."""

import multiprocessing
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from itertools import chain, islice
from typing import Generic, TypeVar, cast

A = TypeVar("A")
B = TypeVar("B")


def both(first: Callable[[], A], second: Callable[[], B]) -> tuple[A, B]:
    """The results of two functions that run in threads. That suits NumPy, SciPy and files, which let others run."""
    with ThreadPoolExecutor(1) as pool:
        other = pool.submit(second)
        return first(), other.result()


def map_with_fork(work: Callable[[A], B], items: Iterable[A]) -> Iterator[B]:
    """As `map`, with every other item done by a copy of this process. Only for commands; see `_Fork`."""
    remaining = iter(items)
    if len(start := list(islice(remaining, 2))) < 2:
        yield from map(work, start)
        return
    remaining = chain(start, remaining)
    with closing(_Fork(work)) as fork:
        while pair := list(islice(remaining, 2)):
            for item in pair[1:]:
                fork.start(item)
            yield work(pair[0])
            yield from map(fork.result, pair[1:])


def map_ahead(work: Callable[[A], B], items: Sequence[A]) -> Iterator[B]:
    """As `map`, but a copy of this process does the next item while the caller uses the last. Only for commands."""
    if len(items) < 2:
        yield from map(work, items)
        return
    with closing(_Fork(work)) as fork:
        fork.start(items[0])
        for number, item in enumerate(items, 1):
            result = fork.result(item)
            if number < len(items):
                fork.start(items[number])
            yield result


class _Fork(Generic[A, B]):
    """A copy of this process that does one item at a time. The work must need no other thread, lock or connection.

    If the copy fails or is killed, this process does its items, so an error is raised here and in its turn.
    """

    def __init__(self, work: Callable[[A], B]) -> None:
        self._work = work
        self._ours, theirs = multiprocessing.Pipe()

        def serve() -> None:
            self._ours.close()  # So that it ends when the other does.
            with suppress(BaseException):
                while True:
                    theirs.send(work(theirs.recv()))

        self._copy = multiprocessing.get_context("fork").Process(target=serve, daemon=True)
        # In a copy, PyTorch would wait for ever for threads that are not there.
        if "torch" not in sys.modules:
            with suppress(OSError):
                self._copy.start()
        theirs.close()

    def start(self, item: A) -> None:
        with suppress(OSError):
            self._ours.send(item)

    def result(self, item: A) -> B:
        """Of the item that was started last."""
        with suppress(EOFError, OSError):
            return cast(B, self._ours.recv())
        return self._work(item)

    def close(self) -> None:
        self._ours.close()
        if self._copy.pid:
            self._copy.kill()
            self._copy.join()
