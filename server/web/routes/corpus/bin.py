"""The bin."""

from contextlib import nullcontext

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue

from ner.messages import Message
from server.management import bin
from server.management.bin_entries import FOLDER, entries
from server.web.dashboard.menus import MenuItem, add_to_menu
from server.web.dashboard.pages import notify, notify_on_error, paginate, redirect_back
from server.web.guard import current_account, current_sidecar, lead_only

blueprint = Blueprint("bin", __name__)
add_to_menu(blueprint, MenuItem(Message("Bin"), 90, "project"))


@blueprint.get("/bin")
@lead_only
def page() -> ResponseReturnValue:
    # What was deleted from a deleted collection is listed again once that is restored.
    listed = [entry for entry in entries(current_sidecar().project) if not entry.collection.startswith(FOLDER)]
    return render_template("corpus/bin.html", page=paginate(listed))


@blueprint.post("/bin/<identifier>")
@lead_only
def restore(identifier: str) -> ResponseReturnValue:
    sidecar = current_sidecar()
    with notify_on_error():
        entry = bin.find(sidecar.project, identifier)
        with sidecar.paused(entry.collection) if entry.kind == "type" else nullcontext():
            left = bin.restore(sidecar.project, identifier, current_account().name)
        sidecar.runner(entry.collection).rescan()
        notify(Message("That is restored."))
        if left:
            notify(left, failed=True)
    return redirect_back()
