"""Signing in and out, and the health check."""

import logging
import math
import secrets

from flask import Blueprint, abort, current_app, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue

from ner.messages import Message
from server.team.accounts import Accounts
from server.web.dashboard.links import brat_url
from server.web.dashboard.pages import redirect_back
from server.web.guard import begin_login, current_login, current_sidecar, public

log = logging.getLogger(__name__)
blueprint = Blueprint("login", __name__)


@blueprint.get("/healthz")
@public
def health() -> ResponseReturnValue:
    return {"status": "ok"}


@blueprint.route("/login", methods=["GET", "POST"])
@public
def sign_in() -> ResponseReturnValue:
    accounts = Accounts(current_sidecar().project)
    if token := request.args.get("token"):
        login_link = current_app.config["LOGIN_LINK"]
        if not login_link or not secrets.compare_digest(token.encode(), login_link.token.encode()):
            abort(403, Message("This link is no longer valid. Sign in with your name and password."))
        begin_login(accounts.named(login_link.account))
        return redirect(brat_url(login_link.document))
    if request.method != "POST":
        return render_template("login.html")
    throttle, name, address = current_app.extensions["throttle"], request.form["name"], request.remote_addr or ""
    if wait := throttle.attempt(name, address):
        message = Message("Too many wrong passwords. Try again in %(minutes)d min.", minutes=math.ceil(wait / 60))
        return render_template("login.html", message=message), 429, {"Retry-After": str(wait)}
    if (found := accounts.verify(name, request.form["password"])) is None:
        # Not the name, since people type their password there by mistake.
        log.warning("A login from %s failed.", address)
        return render_template("login.html", failed=True), 401
    throttle.forgive(name, address)
    begin_login(found)
    return redirect_back()


@blueprint.post("/logout")
def sign_out() -> ResponseReturnValue:
    login = current_login()
    session.clear()
    if login:
        Accounts(current_sidecar().project).end_login(login)
    return redirect(url_for(".sign_in"))
