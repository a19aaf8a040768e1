"""Noticing changes in Brat's data directory."""

import logging
import os
from collections.abc import Callable
from pathlib import Path

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver

from brat_plugin.standoff.documents import is_hidden

log = logging.getLogger(__name__)

#: Reads raise events too, and must not count.
_CHANGES: list[type[events.FileSystemEvent]] = [
    *(events.FileCreatedEvent, events.FileModifiedEvent, events.FileMovedEvent, events.FileDeletedEvent),
    *(events.DirCreatedEvent, events.DirMovedEvent, events.DirDeletedEvent),
]


class Watcher(events.FileSystemEventHandler):
    """Reports the path, inside the data directory, of each file or folder that changes, and whether it is a folder."""

    def __init__(self, data: Path, report: Callable[[str, bool], None]) -> None:
        self._data, self._report = data, report
        self._observer = Observer()

    @property
    def is_running(self) -> bool:
        return self._observer.is_alive() and all(emitter.is_alive() for emitter in self._observer.emitters)

    def start(self) -> None:
        """Watch the folders that are there now. Call it again after one was put in place, since a watch misses that."""
        earlier, observer = self._observer, Observer()
        try:
            observer.schedule(self, os.fspath(self._data), recursive=True, event_filter=_CHANGES)
            observer.start()
        except OSError as error:
            log.warning("%s cannot be watched (%s), so it is read again every few seconds instead.", self._data, error)
        self._observer = observer
        _stop(earlier)

    def stop(self) -> None:
        _stop(self._observer)

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        for path in filter(None, (event.src_path, event.dest_path)):
            inside = os.path.relpath(os.fsdecode(path), self._data)
            if not any(map(is_hidden, inside.split("/"))):
                self._report(inside, event.is_directory)


def _stop(observer: BaseObserver) -> None:
    if observer.is_alive():
        observer.stop()
        observer.join()
