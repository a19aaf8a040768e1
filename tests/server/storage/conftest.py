import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest


@pytest.fixture
def stored_format():
    return 1


@pytest.fixture
def stored(workspace, stored_format):
    shutil.rmtree(workspace.root)
    shutil.copytree(Path(__file__).parents[1] / f"stored/format-{stored_format}", workspace.root)
    with closing(sqlite3.connect(workspace.root / "state/ledger.sqlite")) as ledger:
        ledger.executescript((workspace.root / "state/ledger.sql").read_text("utf-8"))
    return workspace
