"""`user`: accounts, their passwords and their tokens."""

import sys
from typing import TYPE_CHECKING

import click

from server.cli.root import cli, open_project, say

if TYPE_CHECKING:
    from server.team.accounts import Accounts, Role

_roles = click.Choice(["annotator", "lead"])
_ask_option = click.option("--ask", is_flag=True, help="Take the password from the keyboard or standard input.")


@cli.group()
def user() -> None:
    """Manage who may sign in. A running server follows at once."""


@user.command("list")
def list_accounts() -> None:
    """List the accounts, with their roles and the labels of their tokens."""
    accounts = _accounts().all()
    for each in accounts.values():
        tokens = f"  tokens: {', '.join(token.label for token in each.tokens)}" if each.tokens else ""
        click.echo(f"{each.name:{max(map(len, accounts))}}  {each.role}{tokens}")
    if not accounts:
        say("There is no account. Make one with `brat-assist user add NAME`.")


@user.command()
@click.argument("name")
@click.option("--role", type=_roles, default="annotator", show_default=True, help="A lead also runs the project.")
@_ask_option
def add(name: str, role: "Role", ask: bool) -> None:
    """Make an account, and print its random password."""
    password = _accounts().add(name, role, _read_password() if ask else None)
    say(f"Added the {role} `{name}`.")
    if not ask:
        _show_once("password", password)


@user.command()
@click.argument("name")
def remove(name: str) -> None:
    """Remove an account, with its logins, tokens and rights. Its work stays."""
    _accounts().remove(name)
    say(f"Removed `{name}`.")


@user.command()
@click.argument("name")
@_ask_option
def password(name: str, ask: bool) -> None:
    """Print a new random password for an account, and end its logins."""
    password = _accounts().set_password(name, _read_password() if ask else None)
    say(f"`{name}` has a new password, and is signed out everywhere.")
    if not ask:
        _show_once("password", password)


@user.command()
@click.argument("name")
@click.argument("role", type=_roles)
def role(name: str, role: "Role") -> None:
    """Change an account's role."""
    _accounts().set_role(name, role)
    say(f"`{name}` now has the role {role}.")


@user.command()
@click.argument("name")
@click.argument("label", default="api")
@click.option("--revoke", is_flag=True, help="End the token with this label instead.")
def token(name: str, label: str, revoke: bool) -> None:
    """Print a new token with which scripts act as the account.

    They send it as `Authorization: Bearer TOKEN`. LABEL, by default `api`, tells an account's tokens apart.
    """
    if revoke:
        _accounts().revoke_token(name, label)
        say(f"Revoked the token `{label}`.")
    else:
        _show_once("token", _accounts().add_token(name, label))


def _accounts() -> "Accounts":
    from server.team.accounts import Accounts

    return Accounts(open_project())


def _read_password() -> str:
    if sys.stdin.isatty():
        return str(click.prompt("Password", hide_input=True, confirmation_prompt=True, err=True))
    return sys.stdin.readline()


def _show_once(what: str, secret: str) -> None:
    say(f"The {what}, which is not shown again:")
    click.echo(secret)
