"""Using a second core."""

import multiprocessing
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import chain, islice
from typing import TypeVar

A = TypeVar("A")
B = TypeVar("B")


def both(first: Callable[[], A], second: Callable[[], B]) -> tuple[A, B]:
    """The results of two functions that run in threads. That suits NumPy, SciPy and files, which let others run."""
    with ThreadPoolExecutor(1) as pool:
        other = pool.submit(second)
        return first(), other.result()


def map_with_fork(work: Callable[[A], B], items: Iterable[A]) -> Iterator[B]:
    """As `map`, with every other item done by a copy of this process. Only for commands, which have no other threads.

    If the copy fails or is killed, this process does its items, so an error is raised here and in its turn.
    """
    remaining = iter(items)
    if len(start := list(islice(remaining, 2))) < 2:
        yield from map(work, start)
        return
    ours, theirs = multiprocessing.Pipe()

    def serve() -> None:
        ours.close()  # So that it ends when the other does.
        with suppress(BaseException):
            while True:
                theirs.send(work(theirs.recv()))

    copy = multiprocessing.get_context("fork").Process(target=serve, daemon=True)
    copy.start()
    theirs.close()
    remaining = chain(start, remaining)
    try:
        while pair := list(islice(remaining, 2)):
            with suppress(OSError):
                for item in pair[1:]:
                    ours.send(item)
            yield work(pair[0])
            for item in pair[1:]:
                with suppress(EOFError, OSError):
                    yield ours.recv()
                    continue
                yield work(item)
    finally:
        ours.close()
        copy.kill()
        copy.join()
