"""Locks that hold between threads and between processes, and that the system frees when their holder dies."""

import fcntl
import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class Locked(Exception):
    """Somebody else holds the lock."""


class Locks:
    def __init__(self, folder: Path) -> None:
        folder.mkdir(exist_ok=True)
        self._folder = folder

    @contextmanager
    def hold(self, key: str, *, wait: bool = True) -> Iterator[None]:
        """Hold the lock of that name, which is not re-entrant. Without `wait`, raise `Locked` if it is taken."""
        name = hashlib.sha256(os.fsencode(key)).hexdigest()[:24]
        descriptor = os.open(f"{self._folder}/{name}", os.O_RDONLY | os.O_CREAT, 0o666)
        try:
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
            except BlockingIOError:
                raise Locked(key) from None
            yield
        finally:
            os.close(descriptor)
