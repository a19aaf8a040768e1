"""Who may sign in. Passwords are kept only as hashes, in a file that only its owner can read."""

import json
import secrets
from typing import Literal, NamedTuple

from werkzeug.security import check_password_hash, generate_password_hash

from ner.errors import UserError
from ner.files import write_atomically
from server.project import Collection, Project

FORMAT = 1
Role = Literal["annotator", "lead"]


class Account(NamedTuple):
    name: str
    role: Role
    password_hash: str

    def may_open(self, collection: Collection) -> bool:
        allowed = collection.settings.accounts
        return self.role == "lead" or allowed is None or self.name in allowed


class Accounts:
    def __init__(self, project: Project) -> None:
        self._path = project.state / "accounts.json"
        self._locks = project.locks

    def all(self) -> dict[str, Account]:
        if not self._path.exists():
            return {}
        stored = json.loads(self._path.read_bytes())
        if stored["format"] != FORMAT:
            raise UserError(f"{self._path} was written by a newer brat-assist. Upgrade it.")
        return {each["name"]: Account(**each) for each in stored["accounts"]}

    def add(self, name: str, role: Role) -> str:
        """Create an account, and return its random password."""
        password = secrets.token_urlsafe(12)
        with self._locks.hold("accounts"):
            accounts = self.all()
            if name in accounts:
                raise UserError(f"There is an account `{name}` already. Choose another name.")
            self._store({**accounts, name: Account(name, role, generate_password_hash(password))})
        return password

    def verify(self, name: str, password: str) -> Account | None:
        account = self.all().get(name)
        return account if account and check_password_hash(account.password_hash, password) else None

    def _store(self, accounts: dict[str, Account]) -> None:
        stored = {"format": FORMAT, "accounts": [account._asdict() for account in accounts.values()]}
        write_atomically(self._path, json.dumps(stored, indent=1).encode(), mode=0o600)
