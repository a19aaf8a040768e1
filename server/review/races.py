"""Recognising an edit that a stock Brat began before a model's write and saved after it.

Brat then saves the file as it had read it, with that one edit. Our write is undone, and the edit is a real verdict.
"""

import threading
import time

from brat_plugin.marks import Annotations
from server.review.decisions import decisions, is_lost_write

#: How long a request of Brat's can take until we see its result, in seconds.
_WINDOW = 30
_lock = threading.Lock()
#: What this process has replaced within the window, and when, by document and revision.
_replaced: dict[tuple[str, int], tuple[float, Annotations]] = {}


def note_replaced(stem: str, marks: Annotations) -> None:
    with _lock:
        for key in [key for key, (when, _) in _replaced.items() if time.monotonic() - when > _WINDOW]:
            del _replaced[key]
        _replaced[stem, marks.revision] = time.monotonic(), marks


def forget(stem: str) -> None:
    """Somebody has changed the document since, so a file that goes back to what we replaced loses their work."""
    with _lock:
        for key in [key for key in _replaced if key[0] == stem]:
            del _replaced[key]


def raced_state(stem: str, found: Annotations, text: str) -> Annotations | None:
    """The state that we have just replaced, if the file is that state with a single edit."""
    when, base = _replaced.get((stem, found.revision), (0.0, None))
    if base is None or time.monotonic() - when > _WINDOW or base.lines == found.lines:
        return None
    is_cut = is_lost_write(base.to_bytes(), found.to_bytes(), witnessed=False)
    return None if is_cut or len(decisions(base, found, text)) > 1 else base
