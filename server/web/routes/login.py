"""Signing in and out, and the health check."""

import logging
import math
import secrets

from flask import Blueprint, abort, current_app, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext

from server.team.accounts import Accounts
from server.web.guard import begin_login, current_login, public, sidecar
from server.web.links import brat_url
from server.web.pages import go_back

log = logging.getLogger(__name__)
blueprint = Blueprint("login", __name__)


@blueprint.get("/healthz")
@public
def health() -> ResponseReturnValue:
    return {"status": "ok"}


@blueprint.route("/login", methods=["GET", "POST"])
@public
def sign_in() -> ResponseReturnValue:
    accounts = Accounts(sidecar().project)
    if token := request.args.get("token"):
        welcome = current_app.config["WELCOME"]
        if not welcome or not secrets.compare_digest(token.encode(), welcome.token.encode()):
            abort(403, gettext("This link is no longer valid. Sign in with your name and password."))
        begin_login(accounts.named(welcome.account))
        return redirect(brat_url(welcome.document))
    if request.method != "POST":
        return render_template("login.html")
    throttle, name, address = current_app.extensions["throttle"], request.form["name"], request.remote_addr or ""
    if wait := throttle.attempt(name, address):
        message = gettext("Too many wrong passwords. Try again in %(minutes)d min.", minutes=math.ceil(wait / 60))
        return render_template("login.html", message=message), 429, {"Retry-After": str(wait)}
    if (found := accounts.verify(name, request.form["password"])) is None:
        # Not the name, since people type their password there by mistake.
        log.warning("A login from %s failed.", address)
        return render_template("login.html", failed=True), 401
    throttle.forgive(name, address)
    begin_login(found)
    return go_back()


@blueprint.post("/logout")
def sign_out() -> ResponseReturnValue:
    login = current_login()
    session.clear()
    if login:
        Accounts(sidecar().project).end_login(login)
    return redirect(url_for(".sign_in"))
