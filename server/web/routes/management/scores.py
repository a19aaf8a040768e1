"""A collection's learning curve, and its scores by type."""

from flask import Blueprint
from flask.typing import ResponseReturnValue

from ner.messages import Message
from server.training.scores import collection_scores
from server.web.dashboard.menus import MenuItem, add_to_menu
from server.web.dashboard.pages import render_collection_page
from server.web.guard import collection_or_404, lead_only

blueprint = Blueprint("scores", __name__)
add_to_menu(blueprint, MenuItem(Message("Scores"), 70))


@blueprint.get("/scores/<path:name>")
@lead_only
def page(name: str) -> ResponseReturnValue:
    collection = collection_or_404(name)
    return render_collection_page("management/scores.html", collection, scores=collection_scores(collection))
