from contextlib import ExitStack

import pytest
from flask import Flask
from jinja2 import FileSystemBytecodeCache
from werkzeug.security import generate_password_hash

from server.live.sidecar import Sidecar
from tests.server.desk import Desk
from tests.server.front import Front

LESSONS = """\
Yesterday [Person Anna] flew to [Location Paris] again.
The teacher [Person Boris] lives in [Location Lima] now.
Later [Person Clara] walked to [Location Oslo] alone.
It rained all day and nobody came.
The doctor [Person Dario] works in [Location Quito] now.
"""


@pytest.fixture
def news(workspace):
    """The collection `c`, with one done document and two that have suggestions."""
    workspace.write("c/taught", LESSONS * 3)
    workspace.write("c/a", "Yesterday Anna flew to Lima again.\n")
    workspace.write("c/sub/b", "Yesterday Anna flew to Oslo again.\n")
    workspace.run("add", "c", "--task", "text")
    workspace.run("done", "c/taught")
    workspace.run("suggest")
    assert workspace.pending("c/a") == [("Anna", "Person"), ("Lima", "Location")]
    return workspace


@pytest.fixture
def desk(workspace, tmp_path):
    return Desk(workspace, tmp_path, "text")


@pytest.fixture
def bible(workspace, tmp_path):
    return Desk(workspace, tmp_path, "projection")


@pytest.fixture
def mongolian(workspace, tmp_path):
    return Desk(workspace, tmp_path, "mongolian")


@pytest.fixture(autouse=True)
def quick_hashes(monkeypatch):
    monkeypatch.setattr(
        "werkzeug.security.generate_password_hash",
        lambda password, method: generate_password_hash(password, "pbkdf2:sha256:1"),
    )


@pytest.fixture(scope="session")
def template_cache(tmp_path_factory):
    return FileSystemBytecodeCache(str(tmp_path_factory.mktemp("templates")))


@pytest.fixture(autouse=True)
def templates_compiled_once(monkeypatch, template_cache):
    monkeypatch.setattr(Flask, "jinja_options", {"bytecode_cache": template_cache})


@pytest.fixture
def front(workspace):
    """Call it once the project is set up."""
    with ExitStack() as stack:

        def front():
            project = stack.enter_context(workspace.project())
            sidecar = Sidecar(project)
            stack.callback(sidecar.brat.close)
            stack.callback(sidecar._stop_runners)
            return Front(project, sidecar)

        yield front
