"""Who changed a document and when, undoing a step, and restoring an earlier state."""

from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue

from ner.messages import Message
from server.annotation import history
from server.annotation.effects import effects, text_changes
from server.documents.locking import change_document, lock_document
from server.quality.removals import accept_removal, removals
from server.web.dashboard.pages import notify, notify_on_error, paginate, redirect_back, render_collection_page
from server.web.guard import collection_or_404, current_account, current_sidecar, document_or_404, lead_only

blueprint = Blueprint("history", __name__)


@blueprint.get("/history/<path:path>")
@lead_only
def page(path: str) -> ResponseReturnValue:
    collection, name = document_or_404(path)
    with lock_document(collection, name) as locked:
        steps, known, record = history.changes(locked), dict(locked.state.annotations.entities), locked.record
    page = paginate([(step, effects(step, known)) for step in steps])
    return render_collection_page(
        "curation/history.html",
        collection,
        path=path,
        document=name,
        page=page,
        text_changes={step.id: text_changes(collection.ledger, record.id, step) for step, _ in page.items},
        lost=record.lost,
        removal=next((each for each in removals(collection) if each.document == name), None),
    )


@blueprint.post("/history/<path:path>")
@lead_only
def restore(path: str) -> ResponseReturnValue:
    collection, name = document_or_404(path)
    with notify_on_error():
        if "dismiss" in request.form:
            change_document(collection, name, lambda locked: locked.dismiss_loss(request.form.get("dismiss", 0, int)))
            notify(Message("The document stays as it is."))
        elif "meant" in request.form:
            accept_removal(collection, name, request.form.get("meant", type=int) or abort(400))
            notify(Message("The document stays as it is."))
        else:
            snapshot = request.form.get("snapshot", type=int) or abort(400)
            action = history.restore_step(collection, name, snapshot, current_account().name)
            restored = Message("The earlier state is back. The one that it replaced stays in the history.")
            notify(restored, undo=(collection, action))
        current_sidecar().runner(collection.name).notice([name])
    return redirect_back()


@blueprint.post("/undo/<action>/<path:name>")
@lead_only
def undo(name: str, action: str) -> ResponseReturnValue:
    with notify_on_error():
        notify(history.undo_action(collection_or_404(name), action, current_account().name).message)
    current_sidecar().runner(name).rescan()
    return redirect_back()
