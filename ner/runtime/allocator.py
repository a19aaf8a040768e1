"""Keeping a long-lived process small."""

import ctypes
from contextlib import suppress

#: From glibc's `malloc.h`.
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8


def return_freed_arrays() -> None:
    """Have glibc give large arrays back to the system as they are freed. Other C libraries need no telling."""
    with suppress(AttributeError, OSError):
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_MMAP_THRESHOLD, 1_000_000)
        mallopt(_M_TRIM_THRESHOLD, 4_000_000)
        mallopt(_M_ARENA_MAX, 1)  # What one thread frees, another can then use.
