from server.team.accounts import Accounts
from server.web.app import create_app

PASSWORD = "a long password"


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
