"""Keeping Python's garbage collector out of bulk work."""

import gc
import threading
from collections.abc import Iterator
from contextlib import contextmanager

#: So many new objects that are still alive are long-lived data.
_BULK = 100_000
_stays_frozen = threading.Event()


def never_collect_bulk_data() -> None:
    """For a server, where each full collection would hold up every request for as long as a second.

    Bulk data must then have no reference cycles, so that it is freed when it is dropped.
    """
    _stays_frozen.set()


@contextmanager
def gc_paused() -> Iterator[None]:
    """Bulk work makes many tuples and no cycles, and the garbage collector would spend a sixth of its time on them."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            if gc.get_count()[0] > _BULK:
                gc.freeze()
                if not _stays_frozen.is_set():
                    # They go to the oldest generation, without the three collections that would look at each.
                    gc.unfreeze()
            gc.enable()
