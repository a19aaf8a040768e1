"""Accounts and their tokens for a lead, and their own password for everybody."""

from typing import cast

from flask import Blueprint, abort, current_app, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext

from server.team.accounts import PASSWORD_LENGTHS, Accounts, Role
from server.web.forms import submit_once, take_result
from server.web.guard import account, begin_login, lead_only, sidecar
from server.web.pages import same_page, tell, telling_refusals

blueprint = Blueprint("accounts", __name__)


@blueprint.get("/accounts")
@lead_only
def page() -> ResponseReturnValue:
    return render_template("accounts.html", accounts=Accounts(sidecar().project).all().values(), secret=take_result())


@blueprint.post("/accounts")
@lead_only
def manage() -> ResponseReturnValue:
    """A new secret waits in memory for the next page, so that no cookie or address ever holds it."""
    accounts, form = Accounts(sidecar().project), request.form
    name = form["name"]
    with telling_refusals():
        match form["do"]:
            case "add":
                return submit_once(lambda: {"name": name, "password": accounts.add(name, cast(Role, form["role"]))})
            case "password":
                return submit_once(lambda: {"name": name, "password": _set_password(name)})
            case "token":
                return submit_once(lambda: {"name": name, "token": accounts.add_token(name, form["label"])})
            case "revoke":
                accounts.revoke_token(name, form["label"])
                tell(gettext("The token is revoked."))
            case "role":
                accounts.set_role(name, cast(Role, form["role"]))
                tell(gettext("The role of %(name)s is changed.", name=name))
                if name == account().name:
                    return redirect(url_for("overview.page"))
            case "remove":
                accounts.remove(name)
                tell(gettext("%(name)s is removed. Their work stays.", name=name))
            case _:
                abort(400)
    return same_page()


@blueprint.get("/password")
def own() -> ResponseReturnValue:
    return render_template("password.html", lengths=PASSWORD_LENGTHS)


@blueprint.post("/password")
def change_own() -> ResponseReturnValue:
    name, address, throttle = account().name, request.remote_addr or "", current_app.extensions["throttle"]
    if request.form["new"] != request.form["again"]:
        tell(gettext("The two new passwords differ."), failed=True)
    elif throttle.attempt(name, address):
        tell(gettext("Too many wrong passwords. Try again later."), failed=True)
    elif Accounts(sidecar().project).verify(name, request.form["old"]) is None:
        tell(gettext("The present password is wrong."), failed=True)
    else:
        throttle.forgive(name, address)
        with telling_refusals():
            _set_password(name, request.form["new"])
            tell(gettext("Your password is changed."))
            return redirect(url_for("overview.page"))
    return same_page()


def _set_password(name: str, chosen: str | None = None) -> str:
    """Whoever changes their own stays signed in here."""
    accounts = Accounts(sidecar().project)
    password = accounts.set_password(name, chosen)
    if (changed := accounts.named(name)).name == account().name:
        begin_login(changed)
    return password
