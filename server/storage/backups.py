"""Copies of the ledger: making them, and putting one in the place of a ledger that is damaged."""

import logging
import secrets
import sqlite3
import time
from contextlib import closing, suppress
from pathlib import Path

from ner.runtime.files import write_atomically

log = logging.getLogger(__name__)

_DAYS_KEPT = 7
_HOUR = 3600


def is_damage(error: sqlite3.Error) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def copy_ledger(ledger: Path, name: str) -> None:
    """Put a copy into the folder of backups, whole or not at all."""
    folder = ledger.with_name("backups")
    folder.mkdir(exist_ok=True)
    partial = folder / f".{secrets.token_hex(6)}.partial"
    try:
        # A connection of its own, so that requests do not wait. VACUUM fails on a damaged ledger.
        with closing(sqlite3.connect(ledger)) as connection:
            connection.execute("VACUUM INTO ?", (str(partial),))
        partial.replace(folder / name)
    finally:
        partial.unlink(missing_ok=True)


class Backups:
    """One for each of the last days on which the ledger changed."""

    def __init__(self, ledger: Path) -> None:
        self._ledger, self._folder = ledger, ledger.with_name("backups")

    def renew(self) -> None:
        """Copy the ledger if it has changed: a small one each time, a larger one up to an hour after the last."""
        parts = [part.stat() for part in self._parts()[:2] if part.exists() and part.stat().st_size]
        last = max((path.stat().st_mtime for path in self._saved()), default=0)
        whole_megabytes = parts[0].st_size // 10**6 if parts else 0
        if all(part.st_mtime < last for part in parts) or 0 <= time.time() - last < min(60 * whole_megabytes, _HOUR):
            return
        copy_ledger(self._ledger, time.strftime("ledger-%Y-%m-%d.sqlite"))
        abandoned = [path for path in self._folder.glob(".*.partial") if time.time() - path.stat().st_mtime > _HOUR]
        for old in self._saved()[:-_DAYS_KEPT] + abandoned:
            old.unlink(missing_ok=True)

    def restore_if_lost(self) -> None:
        """SQLite would take a missing or empty file for a new ledger, whose backup would replace the good one."""
        if not (self._ledger.exists() and self._ledger.stat().st_size) and self._saved():
            self.restore()

    def restore(self) -> None:
        """Move the ledger aside, and put the newest sound backup in its place."""
        backup = next(filter(_is_sound, reversed(self._saved())), None)
        damaged = self._ledger.with_name(time.strftime("ledger-damaged-%Y%m%d-%H%M%S.sqlite"))
        for part in self._parts():
            with suppress(FileNotFoundError):
                part.replace(part.with_name(part.name.replace(self._ledger.name, damaged.name)))
        if backup:
            write_atomically(self._ledger, backup.read_bytes())
        log.warning(
            "The ledger %s was damaged or lost. Work goes on from %s; every span is safe in the .ann files.%s",
            self._ledger,
            f"the backup of {time.ctime(backup.stat().st_mtime)}" if backup else "a new one",
            f" What was left of it is kept as {damaged.name}." if damaged.exists() else "",
        )

    def _parts(self) -> list[Path]:
        return [Path(f"{self._ledger}{ending}") for ending in ("", "-wal", "-shm")]

    def _saved(self) -> list[Path]:
        return sorted(self._folder.glob("ledger-*.sqlite"))


def _is_sound(backup: Path) -> bool:
    try:
        with closing(sqlite3.connect(backup)) as connection:
            return backup.stat().st_size > 0 and connection.execute("PRAGMA quick_check").fetchall() == [("ok",)]
    except sqlite3.DatabaseError:
        return False
