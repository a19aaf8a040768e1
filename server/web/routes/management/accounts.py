"""Accounts and their tokens for a lead."""

from typing import cast

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ner.messages import Message
from server.team.accounts import Accounts, Role
from server.web.dashboard.forms import submit_once, take_result
from server.web.dashboard.menus import MenuItem, add_to_menu
from server.web.dashboard.pages import notify, notify_on_error, redirect_to_same_page
from server.web.guard import change_password, current_account, current_sidecar, lead_only

blueprint = Blueprint("accounts", __name__)
add_to_menu(blueprint, MenuItem(Message("Accounts"), 30, "project"))


@blueprint.get("/accounts")
@lead_only
def page() -> ResponseReturnValue:
    return render_template(
        "management/accounts.html", accounts=Accounts(current_sidecar().project).all().values(), secret=take_result()
    )


@blueprint.post("/accounts")
@lead_only
def manage() -> ResponseReturnValue:
    """A new secret waits in memory for the next page, so that no cookie or address ever holds it."""
    accounts, form = Accounts(current_sidecar().project), request.form
    name = form["name"]
    with notify_on_error():
        match form["do"]:
            case "add":
                return submit_once(lambda: {"name": name, "password": accounts.add(name, cast(Role, form["role"]))})
            case "password":
                return submit_once(lambda: {"name": name, "password": change_password(name)})
            case "token":
                return submit_once(lambda: {"name": name, "token": accounts.add_token(name, form["label"])})
            case "revoke":
                accounts.revoke_token(name, form["label"])
                notify(Message("The token is revoked."))
            case "role":
                accounts.set_role(name, cast(Role, form["role"]))
                notify(Message("The role of %(name)s is changed.", name=name))
                if name == current_account().name:
                    return redirect(url_for("overview.page"))
            case "remove":
                accounts.remove(name)
                notify(Message("%(name)s is removed. Their work stays.", name=name))
            case _:
                abort(400)
    return redirect_to_same_page()
