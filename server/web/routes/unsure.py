"""The queue of spans that annotators are unsure of."""

from flask import Blueprint, request
from flask.typing import ResponseReturnValue
from flask_babel import gettext

from server.annotation.unsure import questions, settle
from server.web.guard import account, collection_named, lead_only
from server.web.pages import collection_page, paged, same_page, tell, telling_refusals

blueprint = Blueprint("unsure", __name__)


@blueprint.get("/unsure/<path:name>")
@lead_only
def page(name: str) -> ResponseReturnValue:
    collection = collection_named(name)
    documents = paged([entry for entry in collection.documents() if entry.unsure], 20)
    found = [question for entry in documents.items for question in questions(collection, entry)]
    return collection_page("unsure.html", collection, page=documents, questions=found)


@blueprint.post("/unsure/<path:name>")
@lead_only
def decide(name: str) -> ResponseReturnValue:
    collection, form = collection_named(name), request.form
    with telling_refusals():
        action = settle(collection, form["document"], form["entity"], form["type"], account().name)
        kept = gettext("The span is kept as %(type)s.", type=form["type"])
        tell(kept if form["type"] else gettext("The span is removed."), undo=(collection, action))
    return same_page()
