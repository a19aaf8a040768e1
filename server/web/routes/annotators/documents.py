"""A collection's documents: listing them, marking them done, and opening the next one."""

import secrets

from flask import Blueprint, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue

from ner.errors import UserError
from ner.messages import Message, joined, plural
from server.annotation import finishing
from server.annotation.actions import Leftovers
from server.annotation.steps import Step, apply_step
from server.documents import scanning
from server.sets.copies import working_name
from server.sets.sharing import may_reopen
from server.team import listing, work
from server.training.registry import ModelRegistry
from server.web.dashboard.links import brat_url
from server.web.dashboard.menus import MenuItem, add_to_menu
from server.web.dashboard.pages import (
    notify,
    notify_on_error,
    paginate,
    redirect_back,
    redirect_to_same_page,
    render_collection_page,
)
from server.web.guard import collection_or_404, current_account, current_sidecar, lead_only

blueprint = Blueprint("documents", __name__)
add_to_menu(blueprint, MenuItem(Message("Documents"), 10))

_LEFTOVERS: dict[str, Leftovers] = {"accept": "accept", "reject": "reject"}


@blueprint.get("/documents/<path:name>")
def page(name: str) -> ResponseReturnValue:
    collection = collection_or_404(name)
    selected = request.args.get("show", "all")
    if selected not in (*listing.FILTERS, "unread"):
        abort(404)
    unread = set(ModelRegistry(collection).unread() if current_account().role == "lead" else ())
    annotator = "" if current_account().role == "lead" else current_account().name
    found = listing.listed(
        collection, selected if selected in listing.FILTERS else "done", request.args.get("search", ""), annotator
    )
    if selected == "unread":
        found = [row for row in found if row.name in unread]
    values = {"page": paginate(found), "found": found, "selected": selected, "unread": unread}
    return render_collection_page(
        "annotators/documents.html",
        collection,
        finishers=work.finishers(collection),
        may_reopen=lambda row: collection.is_for_several(row.id) or may_reopen(collection, row, current_account().name),
        **values,
    )


@blueprint.post("/documents/<path:name>")
def set_done(name: str) -> ResponseReturnValue:
    """Done and Reopen, which the plugin cannot provide in a Brat that somebody else runs."""
    collection, document, is_done = collection_or_404(name), request.form["document"], "done" in request.form
    account = current_account()
    with notify_on_error():
        own = working_name(collection, document, account.name, is_lead=account.role == "lead")
        step = Step(id=secrets.token_hex(8), kind="done" if is_done else "reopen")
        current_sidecar().runner(name).notice(apply_step(collection, own, step, account.name))
        done = Message("%(document)s is done.", document=document)
        notify(done if is_done else Message("%(document)s is reopened.", document=document))
    return redirect_to_same_page()


@blueprint.post("/finish/<path:name>")
@lead_only
def set_many_done(name: str) -> ResponseReturnValue:
    """Finish or reopen the ticked documents, as one step."""
    collection, form, author = collection_or_404(name), request.form, current_account().name
    ticked, is_finishing = set(" ".join(form.getlist("documents")).split()), "reopen" not in form
    scanning.scan(collection, (row.name for row in collection.documents() if str(row.id) in ticked))
    rows = [
        row for row in collection.documents() if str(row.id) in ticked and row.reviewable and row.done != is_finishing
    ]
    with notify_on_error():
        if not rows:
            raise UserError("Nothing was changed. Tick the documents first, and see whether they are done already.")
        if is_finishing:
            step = finishing.finish(collection, rows, _LEFTOVERS.get(form.get("leftovers", "")), author)
            message = plural("%(count)s document is done.", "%(count)s documents are done.", len(rows))
            if empty := finishing.count_without_names(step):
                warning = Message(
                    "No name is marked in %(count)s of them, so the model will learn that they hold none.", count=empty
                )
                message = joined([message, warning])
        else:
            step = finishing.reopen(collection, rows, author, keep_verdicts=form["reopen"] == "only")
            message = plural("%(count)s document is reopened.", "%(count)s documents are reopened.", len(rows))
        notify(message, undo=(collection, step.action))
        current_sidecar().runner(name).notice(step.documents)
    return redirect_back()


@blueprint.get("/continue/<path:name>")
def continue_annotating(name: str) -> ResponseReturnValue:
    collection = collection_or_404(name)
    if current_sidecar().brat:
        if document := listing.next_document(collection, current_account().name):
            return redirect(brat_url(f"{name}/{document}"))
        notify(Message("Every document is done, or somebody else has it open."))
    return redirect(url_for(".page", name=name, show="left"))
