"""How far annotators agree, and the places of each kind of confusion."""

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from ner.messages import Message
from server.quality.agreement import cached_agreement
from server.web.dashboard.menus import MenuItem, add_to_menu
from server.web.dashboard.pages import paginate, render_collection_page
from server.web.guard import collection_or_404, lead_only

blueprint = Blueprint("agreement", __name__)
add_to_menu(blueprint, MenuItem(Message("Agreement"), 42))


@blueprint.get("/agreement/<path:name>")
@lead_only
def page(name: str) -> ResponseReturnValue:
    collection = collection_or_404(name)
    found = cached_agreement(collection)
    if "types" not in request.args:
        return render_collection_page("curation/agreement.html", collection, agreement=found)
    types = tuple(request.args["types"].split(" "))
    places = dict(found.confusions).get(types, []) if found else []
    return render_collection_page("curation/confusion.html", collection, types=types, page=paginate(places))
