"""Signing in and out, and the health check."""

import secrets

from flask import Blueprint, abort, current_app, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue

from server.accounts import Accounts
from server.web.guard import public, sidecar
from server.web.links import brat_url

blueprint = Blueprint("login", __name__)


@blueprint.get("/healthz")
@public
def health() -> ResponseReturnValue:
    return {"status": "ok"}


@blueprint.route("/login", methods=["GET", "POST"])
@public
def sign_in() -> ResponseReturnValue:
    if token := request.args.get("token"):
        welcome = current_app.config["WELCOME"]
        if not welcome or not secrets.compare_digest(token.encode(), welcome.token.encode()):
            abort(403)
        session["account"] = welcome.account
        return redirect(brat_url(welcome.document))
    if request.method != "POST":
        return render_template("login.html")
    found = Accounts(sidecar().project).verify(request.form["name"].strip(), request.form["password"])
    if found is None:
        return render_template("login.html", failed=True), 401
    session["account"] = found.name
    onward = request.args.get("next", "").lstrip("/\\")
    return redirect(f"{request.script_root}/{onward if onward.isprintable() else ''}")


@blueprint.post("/logout")
def sign_out() -> ResponseReturnValue:
    session.clear()
    return redirect(url_for(".sign_in"))
