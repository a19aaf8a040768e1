"""Review by name: the way in from the first page, and the places that static/byname.js shows."""

from flask import Blueprint, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue
from pydantic import BaseModel, Field, ValidationError

from ner.messages import Message
from server.sets.names import original_name
from server.suggestions.by_name import PlaceId, commonest_names, one_name
from server.team import listing
from server.web.dashboard.links import brat_url
from server.web.dashboard.pages import notify
from server.web.guard import collection_or_404, current_account, document_or_404

blueprint = Blueprint("by_name", __name__)


class PlacesRequest(BaseModel):
    #: The path of the document that the page has open.
    document: str
    #: The one name that is asked for. Without it, all are.
    words: str = Field("", pattern=r"^$|\S")
    most: int = Field(ge=0, le=300)
    #: The key of the name that is under way, and those of the names that the annotator has skipped.
    first: str = ""
    skipped: set[str] = set()
    #: The places that the page has already, or has passed.
    seen: set[PlaceId] = set()


@blueprint.get("/by-name/<path:name>")
def start(name: str) -> ResponseReturnValue:
    if document := listing.next_document(collection_or_404(name), current_account().name):
        return redirect(brat_url(f"{name}/{document}").replace("#", "?by-name#", 1))
    notify(Message("Every document is done, or somebody else has it open."))
    return redirect(url_for("overview.page"))


@blueprint.post("/plugin/by-name")
def places() -> ResponseReturnValue:
    try:
        body = PlacesRequest.model_validate_json(request.get_data())
    except ValidationError:
        abort(400, Message("The server cannot read this request. Reload the page."))
    collection, name = document_or_404(body.document)
    if body.words:
        found = one_name(collection, body.words, body.most, here=name, seen=body.seen)
    else:
        found = commonest_names(collection, body.most, first=body.first, seen=body.seen, skipped=body.skipped)
    return {"places": [place._asdict() for place in found.places], "rest": found.rest, "here": original_name(name)}
