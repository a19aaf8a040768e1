"""An older ledger is backed up and migrated whole, or stays as it was."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from server.storage import migrations

KILLED_HALF_WAY = """
import os, signal, sqlite3, sys
from pathlib import Path
from server.storage.migrations import migrate
connection = sqlite3.connect(sys.argv[1], isolation_level=None)
connection.execute("PRAGMA cache_size = 1")
connection.set_trace_callback(lambda sql: "user_version =" in sql and os.kill(os.getpid(), signal.SIGKILL))
migrate(connection, Path(sys.argv[1]))
"""


def dump(path):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute("PRAGMA user_version").fetchone()[0], list(connection.iterdump())


def schema(path):
    with closing(sqlite3.connect(path)) as connection:
        tables = [name for (name,) in connection.execute("SELECT name FROM sqlite_schema ORDER BY name")]
        return {name: connection.execute(f"PRAGMA table_info({name})").fetchall() for name in tables}


def test_the_old_ledger_is_backed_up_before_it_is_migrated(stored):
    ledger = stored.root / "state/ledger.sqlite"
    before = dump(ledger)
    stored.run("status")
    assert dump(stored.root / "state/backups/format-1.sqlite") == before
    assert dump(ledger)[0] == migrations.FORMAT


def test_a_migrated_ledger_has_the_tables_of_a_new_one(stored, tmp_path):
    stored.run("status")
    stored.run("init", tmp_path / "new")
    assert schema(stored.root / "state/ledger.sqlite") == schema(tmp_path / "new/state/ledger.sqlite")


def test_a_kill_half_way_leaves_the_old_format_whole_and_the_next_start_migrates(stored):
    ledger = stored.root / "state/ledger.sqlite"
    before = dump(ledger)
    assert subprocess.run([sys.executable, "-c", KILLED_HALF_WAY, ledger]).returncode == -9
    assert dump(ledger) == before
    assert stored.status("notes")["decisions"]["rejected"] == 1


def test_nothing_is_migrated_without_a_backup(stored):
    ledger = stored.root / "state/ledger.sqlite"
    before = dump(ledger)
    (stored.root / "state/backups").write_text("in the way")
    assert "backups" in stored.run("status", fails=True).stderr
    assert dump(ledger) == before


@pytest.mark.parametrize("damage", [b"", b"not a database" * 100])
def test_a_backup_in_the_old_format_is_migrated_when_it_is_restored(stored, damage):
    ledger = stored.root / "state/ledger.sqlite"
    (stored.root / "state/backups").mkdir()
    shutil.copy(ledger, stored.root / "state/backups/ledger-2026-01-01.sqlite")
    ledger.write_bytes(damage)
    assert stored.status("notes")["decisions"]["rejected"] == 1
