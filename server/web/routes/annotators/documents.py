"""A collection's documents: listing them, marking them done, and opening the next one."""

import secrets

from flask import Blueprint, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue

from ner.messages import Message
from server.annotation.steps import Step, apply_step
from server.team import listing
from server.web.dashboard.links import brat_url
from server.web.dashboard.menus import MenuItem, add_to_menu
from server.web.dashboard.pages import notify, notify_on_error, paginate, redirect_to_same_page, render_collection_page
from server.web.guard import collection_or_404, current_account, current_sidecar

blueprint = Blueprint("documents", __name__)
add_to_menu(blueprint, MenuItem(Message("Documents"), 10))


@blueprint.get("/documents/<path:name>")
def page(name: str) -> ResponseReturnValue:
    collection = collection_or_404(name)
    if (selected := request.args.get("show", "all")) not in listing.FILTERS:
        abort(404)
    found = listing.listed(collection, selected, request.args.get("search", ""))
    return render_collection_page("annotators/documents.html", collection, page=paginate(found), selected=selected)


@blueprint.post("/documents/<path:name>")
def set_done(name: str) -> ResponseReturnValue:
    """Done and Reopen, which the plugin cannot provide in a Brat that somebody else runs."""
    collection, document, is_done = collection_or_404(name), request.form["document"], "done" in request.form
    with notify_on_error():
        step = Step(id=secrets.token_hex(8), kind="done" if is_done else "reopen")
        current_sidecar().runner(name).notice(apply_step(collection, document, step, current_account().name))
        done = Message("%(document)s is done.", document=document)
        notify(done if is_done else Message("%(document)s is reopened.", document=document))
    return redirect_to_same_page()


@blueprint.get("/continue/<path:name>")
def continue_annotating(name: str) -> ResponseReturnValue:
    collection = collection_or_404(name)
    if current_sidecar().brat:
        if document := listing.next_document(collection, current_account().name):
            return redirect(brat_url(f"{name}/{document}"))
        notify(Message("Every document is done, or somebody else has it open."))
    return redirect(url_for(".page", name=name, show="left"))
