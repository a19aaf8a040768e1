"""Converting documents to Unicode, which Problems offers."""

from flask import Blueprint
from flask.typing import ResponseReturnValue

from ner.messages import Message, joined, plural
from server.conversion.documents import convert_documents
from server.web.dashboard.pages import notify, notify_on_error, redirect_back
from server.web.guard import collection_or_404, current_account, current_sidecar, lead_only

blueprint = Blueprint("conversion", __name__)


@blueprint.post("/convert/<path:name>")
@lead_only
def convert(name: str) -> ResponseReturnValue:
    collection = collection_or_404(name)
    with notify_on_error():
        report = convert_documents(collection, current_account().name)
        if count := len(report.documents):
            done = plural("%(count)s document is now in Unicode.", "%(count)s documents are now in Unicode.", count)
            notify(done, undo=(collection, report.action))
        elif not report.refusals:
            notify(Message("Nothing is left to convert."))
        if report.refusals:
            notify(joined(report.refusals[:3]), failed=True)
        current_sidecar().runner(name).notice(report.documents)
    return redirect_back()
