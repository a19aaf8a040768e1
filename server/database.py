"""The ledger's SQLite file: its schema, its transactions and its backups."""

import logging
import sqlite3
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from ner.errors import UserError

log = logging.getLogger(__name__)

FORMAT = 1
_BACKUPS_KEPT = 7
_BACKUP_EVERY = 3600


class Database:
    """One connection, shared by the threads of a process."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._backups = path.with_name("backups")
        self._lock = threading.RLock()
        try:
            self._connection = self._open()
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                raise
            self._set_aside()
            self._connection = self._open()

    def query(self, sql: str, *values: object) -> list[sqlite3.Row]:
        with self._lock:
            return self._connection.execute(sql, values).fetchall()

    def value(self, sql: str, *values: object) -> Any:
        """The first column of the first row, if there is one."""
        rows = self.query(sql, *values)
        return rows[0][0] if rows else None

    def insert(self, table: str, **columns: object) -> int:
        """Add a row, in place of any with the same key, and return its ID."""
        sql = f"INSERT OR REPLACE INTO {table} ({', '.join(columns)}) VALUES ({', '.join('?' * len(columns))})"
        with self._lock:
            return self._connection.execute(sql, tuple(columns.values())).lastrowid or 0

    def update(self, table: str, row: int, **columns: object) -> None:
        assignments = ", ".join(f"{column} = ?" for column in columns)
        self.query(f"UPDATE {table} SET {assignments} WHERE id = ?", *columns.values(), row)

    def update_all(self, table: str, column: str, values: Mapping[int, object]) -> None:
        """Set one column in many rows, given by their IDs."""
        with self._lock:
            self._connection.executemany(f"UPDATE {table} SET {column} = ?2 WHERE id = ?1", values.items())

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All statements inside take effect, or none. Transactions do not nest."""
        with self._lock, self._connection:
            self._connection.execute("BEGIN IMMEDIATE")
            yield

    def back_up(self) -> None:
        """Renew today's backup if it is an hour old, and keep those of the last days on which there was one."""
        today = self._backups / time.strftime("ledger-%Y-%m-%d.sqlite")
        if today.exists() and time.time() - today.stat().st_mtime < _BACKUP_EVERY:
            return
        self._backups.mkdir(exist_ok=True)
        partial = self._backups / f".{threading.get_native_id()}.partial"
        try:
            # A connection of its own, so that requests do not wait. VACUUM fails on a damaged ledger.
            with closing(sqlite3.connect(self._path)) as connection:
                connection.execute("VACUUM INTO ?", (str(partial),))
            partial.replace(today)
        finally:
            partial.unlink(missing_ok=True)
        for old in self._saved()[:-_BACKUPS_KEPT]:
            old.unlink(missing_ok=True)

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    def _open(self) -> sqlite3.Connection:
        connection = sqlite3.connect(self._path, timeout=60, isolation_level=None, check_same_thread=False)
        try:
            connection.row_factory = sqlite3.Row
            # A power cut may cost the last commits, but they follow from the files, which are synced.
            connection.execute("PRAGMA synchronous = NORMAL")
            version = connection.execute("PRAGMA user_version").fetchone()[0]
            if version > FORMAT:
                raise UserError(f"{self._path} was written by a newer brat-assist. Upgrade it.")
            if version == 0:
                schema = Path(__file__).with_name("schema.sql").read_text("utf-8")
                connection.execute("PRAGMA journal_mode = WAL")
                connection.executescript(f"BEGIN IMMEDIATE; {schema} PRAGMA user_version = {FORMAT}; COMMIT;")
        except BaseException:
            connection.close()
            raise
        return connection

    def _saved(self) -> list[Path]:
        return sorted(self._backups.glob("ledger-*.sqlite"))

    def _set_aside(self) -> None:
        """Move a damaged ledger away, and put the newest backup in its place."""
        damaged = self._path.with_name(time.strftime("ledger-damaged-%Y%m%d-%H%M%S.sqlite"))
        for ending in ("", "-wal", "-shm"):
            if (part := Path(f"{self._path}{ending}")).exists():
                part.replace(f"{damaged}{ending}")
        if saved := self._saved():
            self._path.write_bytes(saved[-1].read_bytes())
            with closing(sqlite3.connect(self._path)) as connection:
                connection.execute("PRAGMA journal_mode = WAL")
        log.warning(
            "The ledger was damaged and is kept as %s. Work goes on from %s; every span is safe in the .ann files.",
            damaged,
            f"the backup {saved[-1].name}" if saved else "a new one",
        )
