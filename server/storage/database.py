"""The ledger's SQLite file: its transactions, and going on from a backup when it is damaged."""

import sqlite3
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ner.messages import Message
from server.locks import Locks
from server.storage.backups import Backups, is_damage
from server.storage.migrations import migrate


class Restored(sqlite3.DatabaseError):
    """A backup has just taken the ledger's place. What was read before is void; the next attempt will work."""


def explain_ledger_error(error: sqlite3.Error) -> Message:
    if isinstance(error, Restored):
        return Message("The ledger has just been restored from its backup, and no span was lost. Try again.")
    if getattr(error, "sqlite_errorcode", None) in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_SHMSIZE):
        return Message("The disk that holds the project's state is full. Free some space; nothing was lost.")
    return Message(
        "The ledger cannot be used: %(cause)s. Check the project's `state` folder; the .ann files are unharmed.",
        cause=str(error),
    )


class Database:
    """One connection, shared by the threads of a process."""

    def __init__(self, path: Path, locks: Locks) -> None:
        self._path, self._locks, self._backups = path, locks, Backups(path)
        self._lock = threading.RLock()
        self._open()

    def query(self, sql: str, *values: object) -> list[Any]:
        with self._using() as connection:
            return connection.execute(sql, values).fetchall()

    def value(self, sql: str, *values: object) -> Any:
        """The first column of the first row, if there is one."""
        rows = self.query(sql, *values)
        return rows[0][0] if rows else None

    def insert(self, table: str, **columns: object) -> int:
        """Add a row, in place of any with the same key, and return its ID."""
        sql = f"INSERT OR REPLACE INTO {table} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"
        with self._using() as connection:
            return connection.execute(sql, tuple(columns.values())).lastrowid or 0

    def update(self, table: str, row: int, **columns: object) -> None:
        assignments = ", ".join(f"{column} = ?" for column in columns)
        self.query(f"UPDATE {table} SET {assignments} WHERE id = ?", *columns.values(), row)

    def update_all(self, table: str, column: str, values: Mapping[int, object]) -> None:
        """Set one column in many rows, given by their IDs."""
        with self._using() as connection:
            connection.executemany(f"UPDATE {table} SET {column} = ?2 WHERE id = ?1", values.items())

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All statements inside take effect, or none. Transactions do not nest."""
        with self._using() as connection:
            self._follow()
            connection.execute("BEGIN IMMEDIATE")
            try:
                yield
                connection.commit()
            except BaseException:
                self._connection.rollback()
                raise

    def back_up(self) -> None:
        """Renew the backup if that is due. Other threads go on meanwhile."""
        with self._lock:
            self._follow()
        try:
            self._backups.renew()
        except sqlite3.DatabaseError as error:
            with self._using():
                raise error

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    @contextmanager
    def _using(self) -> Iterator[sqlite3.Connection]:
        with self._lock:
            try:
                yield self._connection
            except sqlite3.DatabaseError as error:
                if not is_damage(error):
                    raise
                self._reopen(damaged=self._inode)

    def _follow(self) -> None:
        """Let go of a file that is no longer the ledger, because another process has restored a backup."""
        if _inode(self._path) != self._inode:
            self._reopen()

    def _reopen(self, damaged: int | None = None) -> None:
        old = self._connection
        self._open(damaged)
        old.close()
        raise Restored

    def _open(self, damaged: int | None = None) -> None:
        """Connect, to a backup if the ledger is lost, cannot be opened, or is still the file with that inode."""
        with self._locks.hold("ledger"):
            if damaged and damaged == _inode(self._path):
                self._backups.restore()
            self._backups.restore_if_lost()
            try:
                self._connection = _connect(self._path)
            except sqlite3.DatabaseError as error:
                if not is_damage(error):
                    raise
                self._backups.restore()
                self._connection = _connect(self._path)
            self._inode = _inode(self._path)


class Table:
    """The queries on one part of the ledger."""

    def __init__(self, database: Database) -> None:
        self._database = database


def _connect(path: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(path, timeout=60, isolation_level=None, check_same_thread=False)
    try:
        migrate(connection, path)
        connection.execute("PRAGMA journal_mode = WAL")
        # A power cut may cost the last commits, but they follow from the files, which are synced.
        connection.execute("PRAGMA synchronous = NORMAL")
    except BaseException:
        connection.close()
        raise
    return connection


def _inode(path: Path) -> int | None:
    try:
        return path.stat().st_ino
    except FileNotFoundError:
        return None
