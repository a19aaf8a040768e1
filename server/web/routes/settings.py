"""Adding a collection, and the settings of one that a lead changes often."""

from flask import Blueprint, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext

from server.accounts import Accounts
from server.adoption import add_collection
from server.review.guidelines import guidelines, store_guidelines
from server.settings import TASKS
from server.web.guard import collection_named, lead_only, sidecar
from server.web.pages import collection_page, same_page, tell, telling_refusals

blueprint = Blueprint("settings", __name__)


@blueprint.post("/collections")
@lead_only
def add() -> ResponseReturnValue:
    if request.form["task"] not in TASKS:
        abort(400)
    with telling_refusals():
        collection, _ = add_collection(sidecar().project, request.form["name"].strip(), request.form["task"])
        return redirect(url_for("overview.documents", name=collection.name))
    return redirect(url_for("overview.page"))


@blueprint.get("/settings/<path:name>")
@lead_only
def page(name: str) -> ResponseReturnValue:
    annotators = [each for each in Accounts(sidecar().project).all().values() if each.role == "annotator"]
    collection, written = collection_named(name), None
    with telling_refusals():
        written = guidelines(collection)
    return collection_page("settings.html", collection, annotators=annotators, guidelines=written)


@blueprint.post("/guidelines/<path:name>")
@lead_only
def save_guidelines(name: str) -> ResponseReturnValue:
    # A refusal gets a page of its own, from which Back returns to what was typed.
    store_guidelines(collection_named(name), request.form["guidelines"])
    tell(gettext("The guidelines are saved."))
    return redirect(url_for(".page", name=name))


@blueprint.post("/settings/<path:name>")
@lead_only
def save(name: str) -> ResponseReturnValue:
    settings, form = collection_named(name).settings, request.form
    if not 0 <= (percent := form.get("blind", -1.0, float)) <= 100:
        abort(400, gettext("The share of documents must be a number from 0 to 100."))
    wanted = {
        "auto_train": "auto_train" in form,
        "blind_share": round(percent / 100, 6),
        "accounts": form.getlist("account") if form.get("access") == "limited" else None,
    }
    with telling_refusals():
        sidecar().project.configure(name, **{key: new for key, new in wanted.items() if new != getattr(settings, key)})
        tell(gettext("The settings are saved."))
    return same_page()
