from contextlib import ExitStack

import pytest
from werkzeug.security import generate_password_hash

from server.accounts import Accounts
from server.live.sidecar import Sidecar
from server.web.app import create_app

PASSWORD = "a long password"


@pytest.fixture(autouse=True)
def quick_hashes(monkeypatch):
    monkeypatch.setattr(
        "server.accounts.generate_password_hash",
        lambda password, method: generate_password_hash(password, "pbkdf2:sha256:1"),
    )


class Front:
    """The web front in this process, with the accounts `lead` and `annotator`. Brat starts when it is first called."""

    password = PASSWORD

    def __init__(self, project, sidecar):
        self.project, self.sidecar, self.accounts = project, sidecar, Accounts(project)
        for role in {"lead", "annotator"} - self.accounts.all().keys():
            self.accounts.add(role, role, PASSWORD)
        self.app = create_app(sidecar)

    def client(self, name=None):
        client = self.app.test_client()
        if name:
            assert client.post("/login", data={"name": name, "password": PASSWORD}).status_code == 302
        return client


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
