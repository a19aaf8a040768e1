"""Who changed a document and when, taking a step back, and restoring an earlier state."""

from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue
from flask_babel import gettext

from server.annotation import history
from server.annotation.effects import effects
from server.documents.locking import change_document, lock_document
from server.web.guard import account, collection_named, document_at, lead_only, sidecar
from server.web.pages import collection_page, go_back, tell, telling_refusals

blueprint = Blueprint("history", __name__)


@blueprint.get("/history/<path:path>")
@lead_only
def page(path: str) -> ResponseReturnValue:
    collection, name = document_at(path)
    with lock_document(collection, name) as locked:
        steps, known, lost = history.changes(locked), dict(locked.state.annotations.entities), locked.record.lost
    rows = [(step, effects(step, known)) for step in steps]
    return collection_page("history.html", collection, path=path, document=name, rows=rows, lost=lost)


@blueprint.post("/history/<path:path>")
@lead_only
def restore(path: str) -> ResponseReturnValue:
    collection, name = document_at(path)
    with telling_refusals():
        if "dismiss" in request.form:
            change_document(collection, name, lambda locked: locked.dismiss_loss(request.form.get("dismiss", 0, int)))
            tell(gettext("The document stays as it is."))
        else:
            snapshot = request.form.get("snapshot", type=int) or abort(400)
            change_document(collection, name, lambda locked: history.restore(locked, snapshot, account().name))
            tell(gettext("The earlier state is back. The one that it replaced stays in the history."))
        sidecar().runner(collection.name).notice([name])
    return go_back()


@blueprint.post("/undo/<action>/<path:name>")
@lead_only
def undo(name: str, action: str) -> ResponseReturnValue:
    with telling_refusals():
        history.undo_action(collection_named(name), action, account().name)
        tell(gettext("That step is undone."))
    sidecar().runner(name).rescan()
    return go_back()
