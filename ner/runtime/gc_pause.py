"""Keeping Python's garbage collector out of bulk work."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

#: So many new objects that are still alive are long-lived data.
_BULK = 100_000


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
                # This moves them to the oldest generation, without the three collections that would look at each.
                gc.freeze()
                gc.unfreeze()
            gc.enable()
