import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=100, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def corpora():
    """The folder of public corpora, which the project may not redistribute."""
    folder = os.environ.get("BRAT_ASSIST_CORPORA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("needs the public corpora: set BRAT_ASSIST_CORPORA to their folder")
    return Path(folder).resolve()


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    """An empty project. Commands in this process do not wait for files to be quiet: the test has finished them."""
    from tests.workspace import Workspace

    monkeypatch.setattr("server.documents.locking.QUIET", 0)
    return Workspace(tmp_path / "project")
