"""Who may sign in. Passwords and tokens are kept only as hashes, in a file that only its owner can read."""

import hashlib
import json
import secrets
import threading
import time
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, count
from typing import Literal, NamedTuple, get_args

from ner.errors import UserError
from ner.messages import Message
from ner.runtime.files import write_atomically
from server.management.bin_entries import withdraw_access
from server.project import Project

FORMAT = 1
Role = Literal["annotator", "lead"]
#: How long a login lasts, in seconds.
LOGIN_LASTS = 30 * 86400
MAX_NAME = 64
PASSWORD_LENGTHS = range(10, 201)
#: Easy to read out and to type: no capitals, and no letter that looks like a digit.
_ALPHABET = "abcdefghjkmnpqrstuvwxyz23456789"
#: A hash takes 32 MB, so a whole team that signs in at once waits in line.
_HASHING_SLOTS = threading.Semaphore(2)


class Token(NamedTuple):
    """What lets a script use the API as an account. The label is unique within the account."""

    label: str
    created: float
    digest: str


class Login(NamedTuple):
    """What a browser holds, in a signed cookie."""

    name: str
    seal: str
    since: float


class Account(NamedTuple):
    name: str
    role: Role
    password_hash: str
    tokens: tuple[Token, ...] = ()
    #: When each login began that was signed out of, until it would have expired anyway.
    signed_out: tuple[float, ...] = ()

    @property
    def seal(self) -> str:
        """A fingerprint of the password's hash. A new password, or a new account of this name, changes it."""
        return _digest(self.password_hash)[:24]


class Accounts:
    """Each change is on disk when it returns, and a running server follows it from its next request."""

    def __init__(self, project: Project) -> None:
        self._path = project.state / "accounts.json"
        self._project = project

    def all(self) -> dict[str, Account]:
        if not self._path.exists():
            return {}
        try:
            stored = json.loads(self._path.read_bytes())
            if stored["format"] != FORMAT:
                raise UserError("%(file)s was written by a newer brat-assist. Upgrade it.", file=self._path)
            found = (Account(**each) for each in stored["accounts"])
            return {each.name: each._replace(tokens=tuple(map(Token._make, each.tokens))) for each in found}
        except (ValueError, LookupError, TypeError):
            raise UserError(
                "The project's state/accounts.json is damaged, so nobody can sign in.",
                terminal="Restore it from a backup, or delete it and run `brat-assist user add`.",
                page=Message("Restore it from a backup."),
            ) from None

    def seals(self) -> dict[str, str]:
        """Each account's seal, by its folded name."""
        return {folded(name): account.seal for name, account in self.all().items()}

    def named(self, name: str) -> Account:
        """The account, however the name's letters are capitalised or composed."""
        if found := self._find(name):
            return found
        raise UserError(
            "There is no account `%(name)s`.", name=name, terminal="`brat-assist user list` shows those that there are."
        )

    def add(self, name: str, role: Role, password: str | None = None) -> str:
        """Create an account, and return its password: a random one, unless one is given."""
        name, password = _validate_name(name, Message("An account's name")), _validate_or_generate_password(password)
        account = Account(name, _validate_role(role), _hash_password(password))
        with self._transaction() as accounts:
            if taken := self._find(name):
                raise UserError("There is an account `%(name)s` already. Choose another name.", name=taken.name)
            accounts[name] = account
        return password

    def add_first_lead(self) -> tuple[str, str] | None:
        """Create a lead if there is none, and return its name and password."""
        if any(account.role == "lead" for account in self.all().values()):
            return None
        names = chain(["lead"], (f"lead-{number}" for number in count(2)))
        name = next(name for name in names if not self._find(name))
        return name, self.add(name, "lead")

    def remove(self, name: str) -> None:
        """End an account with its logins, tokens and rights. Its work, and its name in the history, stay."""
        with self._transaction() as accounts:
            removed = accounts.pop(self.named(name).name)
            if removed.role == "lead":
                _check_lead_remains(accounts, removed.name)
            # The rights go first, so that a failure in between leaves none for the name's next owner.
            self._project.reload()
            for collection, settings in self._project.settings.collections.items():
                kept = [each for each in settings.accounts or () if folded(each) != folded(name)]
                if settings.accounts and kept != settings.accounts:
                    self._project.configure(collection, accounts=kept)
            withdraw_access(self._project, lambda each: folded(each) == folded(name))

    def set_password(self, name: str, password: str | None = None) -> str:
        """Give an account a new password, random unless one is given, and return it. Its logins end."""
        password = _validate_or_generate_password(password)
        hashed = _hash_password(password)
        with self._transaction() as accounts:
            account = self.named(name)
            accounts[account.name] = account._replace(password_hash=hashed, signed_out=())
        return password

    def set_role(self, name: str, role: Role) -> None:
        with self._transaction() as accounts:
            account = self.named(name)
            accounts[account.name] = account._replace(role=_validate_role(role))
            if account.role == "lead":
                _check_lead_remains(accounts, account.name)

    def add_token(self, name: str, label: str) -> str:
        """Create a token with the account's rights, and return it. It cannot be shown again."""
        label, secret = _validate_name(label, Message("A token's label")), f"ba_{secrets.token_urlsafe(32)}"
        with self._transaction() as accounts:
            account = self.named(name)
            if any(token.label == label for token in account.tokens):
                raise UserError(
                    "`%(name)s` has a token `%(label)s` already. Revoke it, or choose another label.",
                    name=account.name,
                    label=label,
                )
            token = Token(label, time.time(), _digest(secret))
            accounts[account.name] = account._replace(tokens=(*account.tokens, token))
        return secret

    def revoke_token(self, name: str, label: str) -> None:
        with self._transaction() as accounts:
            account = self.named(name)
            kept = tuple(token for token in account.tokens if token.label != _normalise(label))
            if kept == account.tokens:
                raise UserError(
                    "`%(name)s` has no token `%(label)s`.",
                    name=account.name,
                    label=label,
                    terminal="`brat-assist user list` shows its tokens.",
                )
            accounts[account.name] = account._replace(tokens=kept)

    def verify(self, name: str, password: str) -> Account | None:
        """The account, if this is its password. It takes as long for a name that has no account."""
        from werkzeug.security import check_password_hash

        if (account := self._find(name)) is None:
            _hash_password(password)
            return None
        with _HASHING_SLOTS:
            return account if check_password_hash(account.password_hash, _normalise(password)) else None

    def with_token(self, secret: str) -> Account | None:
        digest = _digest(secret)
        return next((each for each in self.all().values() if digest in (token.digest for token in each.tokens)), None)

    def with_login(self, login: Login) -> Account | None:
        """The account, unless the login has ended."""
        account = self.all().get(login.name)
        if account and account.seal == login.seal and login.since not in account.signed_out:
            return account if time.time() - login.since < LOGIN_LASTS else None
        return None

    def end_login(self, login: Login) -> None:
        """Revoke one browser's cookie, with every copy of it."""
        with self._transaction() as accounts:
            account = self.named(login.name)
            recent = (since for since in account.signed_out if time.time() - since < LOGIN_LASTS)
            accounts[account.name] = account._replace(signed_out=(*recent, login.since))

    def _find(self, name: str) -> Account | None:
        wanted = folded(name)
        return next((account for account in self.all().values() if folded(account.name) == wanted), None)

    @contextmanager
    def _transaction(self) -> Iterator[dict[str, Account]]:
        """The accounts, which are stored afterwards unless the block raises."""
        with self._project.locks.hold("accounts"):
            accounts = self.all()
            yield accounts
            stored = {"format": FORMAT, "accounts": [account._asdict() for account in accounts.values()]}
            write_atomically(self._path, json.dumps(stored, indent=1).encode(), mode=0o600)


def folded(name: str) -> str:
    """A name in NFC and case-folded, for comparing it with others."""
    return _normalise(name).casefold()


def _check_lead_remains(accounts: dict[str, Account], leaving: str) -> None:
    if all(account.role != "lead" for account in accounts.values()):
        raise UserError("`%(name)s` is the only lead. Make somebody else a lead first.", name=leaving)


def _normalise(typed: str) -> str:
    return unicodedata.normalize("NFC", typed.strip())


def _validate_name(typed: str, what: Message) -> str:
    name = _normalise(typed)
    # Mongolian's suffix separator and vowel separator are not printable to Python.
    if not 0 < len(name) <= MAX_NAME or not name.replace("\u202f", "").replace("\u180e", "").isprintable():
        raise UserError(
            "%(what)s needs 1 to %(most)s characters, none of them invisible. Choose another.", what=what, most=MAX_NAME
        )
    return name


def _validate_role(role: Role) -> Role:
    if role not in get_args(Role):
        raise UserError("There is no role `%(role)s`. Choose annotator or lead.", role=role)
    return role


def _validate_or_generate_password(password: str | None) -> str:
    if password is None:
        return "-".join("".join(secrets.choice(_ALPHABET) for _ in range(4)) for _ in range(4))
    if len(_normalise(password)) not in PASSWORD_LENGTHS:
        raise UserError(
            "A password needs %(least)s to %(most)s characters. Choose another.",
            least=PASSWORD_LENGTHS[0],
            most=PASSWORD_LENGTHS[-1],
        )
    return password


def _hash_password(password: str) -> str:
    from werkzeug.security import generate_password_hash  # Most commands can start without Werkzeug.

    with _HASHING_SLOTS:
        return generate_password_hash(_normalise(password), "scrypt")


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
