"""The queue of spans that annotators are unsure of."""

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from ner.messages import Message
from server.annotation.unsure import settle, unsure_spans
from server.web.dashboard.menus import MenuItem, add_to_menu
from server.web.dashboard.pages import notify, notify_on_error, paginate, redirect_to_same_page, render_collection_page
from server.web.guard import collection_or_404, current_account, lead_only

blueprint = Blueprint("unsure", __name__)
add_to_menu(blueprint, MenuItem(Message("Unsure spans"), 20, badge=lambda collection, status: status["unsure"]))


@blueprint.get("/unsure/<path:name>")
@lead_only
def page(name: str) -> ResponseReturnValue:
    collection = collection_or_404(name)
    documents = paginate([row for row in collection.documents() if row.unsure], 20)
    found = [question for row in documents.items for question in unsure_spans(collection, row)]
    return render_collection_page("curation/unsure.html", collection, page=documents, questions=found)


@blueprint.post("/unsure/<path:name>")
@lead_only
def decide(name: str) -> ResponseReturnValue:
    collection, form = collection_or_404(name), request.form
    with notify_on_error():
        action = settle(collection, form["document"], form["entity"], form["type"], current_account().name)
        kept = Message("The span is kept as %(type)s.", type=form["type"])
        notify(kept if form["type"] else Message("The span is removed."), undo=(collection, action))
    return redirect_to_same_page()
