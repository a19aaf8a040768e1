"""Changing one's own password."""

from flask import Blueprint, current_app, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ner.messages import Message
from server.team.accounts import PASSWORD_LENGTHS, Accounts
from server.web.dashboard.pages import notify, notify_on_error, redirect_to_same_page
from server.web.guard import change_password, current_account, current_sidecar

blueprint = Blueprint("password", __name__)


@blueprint.get("/password")
def page() -> ResponseReturnValue:
    return render_template("annotators/password.html", lengths=PASSWORD_LENGTHS)


@blueprint.post("/password")
def change() -> ResponseReturnValue:
    name, address, throttle = current_account().name, request.remote_addr or "", current_app.extensions["throttle"]
    if request.form["new"] != request.form["again"]:
        notify(Message("The two new passwords differ."), failed=True)
    elif throttle.attempt(name, address):
        notify(Message("Too many wrong passwords. Try again later."), failed=True)
    elif Accounts(current_sidecar().project).verify(name, request.form["old"]) is None:
        notify(Message("The present password is wrong."), failed=True)
    else:
        throttle.forgive(name, address)
        with notify_on_error():
            change_password(name, request.form["new"])
            notify(Message("Your password is changed."))
            return redirect(url_for("overview.page"))
    return redirect_to_same_page()
