import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest


@pytest.fixture
def stored(workspace):
    shutil.rmtree(workspace.root)
    shutil.copytree(Path(__file__).parents[1] / "stored/format-1", workspace.root)
    with closing(sqlite3.connect(workspace.root / "state/ledger.sqlite")) as ledger:
        ledger.executescript((workspace.root / "state/ledger.sql").read_text("utf-8"))
    return workspace
