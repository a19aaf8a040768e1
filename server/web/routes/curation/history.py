"""Who changed a document and when, undoing a step, and restoring an earlier state."""

from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue

from ner.messages import Message
from server.annotation import history
from server.annotation.effects import effects
from server.documents.locking import change_document, lock_document
from server.web.dashboard.pages import notify, notify_on_error, redirect_back, render_collection_page
from server.web.guard import collection_or_404, current_account, current_sidecar, document_or_404, lead_only

blueprint = Blueprint("history", __name__)


@blueprint.get("/history/<path:path>")
@lead_only
def page(path: str) -> ResponseReturnValue:
    collection, name = document_or_404(path)
    with lock_document(collection, name) as locked:
        steps, known, lost = history.changes(locked), dict(locked.state.annotations.entities), locked.record.lost
    rows = [(step, effects(step, known)) for step in steps]
    return render_collection_page("curation/history.html", collection, path=path, document=name, rows=rows, lost=lost)


@blueprint.post("/history/<path:path>")
@lead_only
def restore(path: str) -> ResponseReturnValue:
    collection, name = document_or_404(path)
    with notify_on_error():
        if "dismiss" in request.form:
            change_document(collection, name, lambda locked: locked.dismiss_loss(request.form.get("dismiss", 0, int)))
            notify(Message("The document stays as it is."))
        else:
            snapshot = request.form.get("snapshot", type=int) or abort(400)
            change_document(collection, name, lambda locked: history.restore(locked, snapshot, current_account().name))
            notify(Message("The earlier state is back. The one that it replaced stays in the history."))
        current_sidecar().runner(collection.name).notice([name])
    return redirect_back()


@blueprint.post("/undo/<action>/<path:name>")
@lead_only
def undo(name: str, action: str) -> ResponseReturnValue:
    with notify_on_error():
        history.undo_action(collection_or_404(name), action, current_account().name)
        notify(Message("That step is undone."))
    current_sidecar().runner(name).rescan()
    return redirect_back()
