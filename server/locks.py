"""Locks that hold between threads and between processes, and that the system frees when their holder dies."""

import fcntl
import hashlib
import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path


class Locked(Exception):
    """Somebody else holds the lock."""


class Locks:
    def __init__(self, folder: Path) -> None:
        folder.mkdir(exist_ok=True)
        self._folder = folder

    def hold(self, key: str, *, wait: bool = True) -> AbstractContextManager[None]:
        """Hold the lock of that name, which is not re-entrant. Without `wait`, raise `Locked` if it is taken."""
        name = hashlib.sha256(os.fsencode(key)).hexdigest()[:24]
        # NFS grants an exclusive lock only on a file that is open for writing.
        return _flock(f"{self._folder}/{name}", os.O_RDWR | os.O_CREAT, wait=wait)


def hold_folder(folder: Path) -> AbstractContextManager[None]:
    """Lock a folder that several projects may name, or raise `Locked`."""
    return _flock(str(folder), os.O_RDONLY | os.O_DIRECTORY, wait=False)


@contextmanager
def _flock(path: str, flags: int, *, wait: bool) -> Iterator[None]:
    descriptor = os.open(path, flags, 0o666)
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
        except BlockingIOError:
            raise Locked(path) from None
        yield
    finally:
        os.close(descriptor)
