"""What everybody sees: the collections, their documents, where to go on, and marking them done."""

import secrets

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext

from server.annotation.steps import Step, apply_step
from server.status import collection_status
from server.tasks import TASKS
from server.team import listing
from server.web.guard import account, collection_named, sidecar, visible_collections
from server.web.links import brat_url
from server.web.pages import collection_page, paged, same_page, tell, telling_refusals, troubles

blueprint = Blueprint("overview", __name__)


@blueprint.get("/")
def page() -> ResponseReturnValue:
    cards = [(each, collection_status(each), troubles(each)) for each in visible_collections()]
    return render_template("overview.html", cards=cards, tasks=TASKS, trouble=sidecar().trouble)


@blueprint.get("/documents/<path:name>")
def documents(name: str) -> ResponseReturnValue:
    collection = collection_named(name)
    if (shown := request.args.get("show", "all")) not in listing.FILTERS:
        abort(404)
    found = listing.listed(collection, shown, request.args.get("search", ""))
    return collection_page("documents.html", collection, page=paged(found), shown=shown)


@blueprint.post("/documents/<path:name>")
def finish(name: str) -> ResponseReturnValue:
    """Done and Reopen, which the plugin cannot offer in a Brat that somebody else runs."""
    collection, document, is_done = collection_named(name), request.form["document"], "done" in request.form
    with telling_refusals():
        step = Step(id=secrets.token_hex(8), kind="done" if is_done else "reopen")
        sidecar().runner(name).notice(apply_step(collection, document, step, account().name))
        done = gettext("%(document)s is done.", document=document)
        tell(done if is_done else gettext("%(document)s is reopened.", document=document))
    return same_page()


@blueprint.get("/continue/<path:name>")
def go_on(name: str) -> ResponseReturnValue:
    collection = collection_named(name)
    if sidecar().brat:
        if document := listing.to_continue(collection, account().name):
            return redirect(brat_url(f"{name}/{document}"))
        tell(gettext("Every document is done, or somebody else has it open."))
    return redirect(url_for(".documents", name=name, show="left"))
