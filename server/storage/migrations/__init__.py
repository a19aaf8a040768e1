"""Bringing a ledger to the current format. Format N is what the first N files of this folder make, in order.

A file that a release has shipped never changes; a change of the schema is a new file with the next number.
"""

import sqlite3
from pathlib import Path

from ner.errors import UserError
from server.storage.backups import copy_ledger

SCRIPTS = sorted(Path(__file__).parent.glob("*.sql"))
FORMAT = len(SCRIPTS)


def migrate(connection: sqlite3.Connection, path: Path) -> None:
    """Back an older ledger up, then migrate it in one transaction: a kill at any moment leaves its old format whole.

    The caller must hold the ledger's lock.
    """
    version = connection.execute("PRAGMA user_version").fetchone()[0]
    if version > FORMAT:
        raise UserError("%(file)s was written by a newer brat-assist. Upgrade it.", file=path)
    if version == FORMAT:
        return
    if version:
        copy_ledger(path, f"format-{version}.sqlite")
    script = "\n".join(each.read_text("utf-8") for each in SCRIPTS[version:])
    connection.executescript(f"BEGIN IMMEDIATE; {script} PRAGMA user_version = {FORMAT}; COMMIT;")
