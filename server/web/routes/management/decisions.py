"""The shares of suggestions that annotators accepted, corrected and rejected."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from ner.messages import Message
from server.team.decision_counts import count_decisions
from server.web.dashboard.menus import MenuItem, add_to_menu
from server.web.guard import collection_or_404, lead_only, visible_collections

blueprint = Blueprint("decisions", __name__)
add_to_menu(blueprint, MenuItem(Message("Decisions"), 20, "project"))


@blueprint.get("/decisions")
@lead_only
def page() -> ResponseReturnValue:
    by_collection, by_author = count_decisions(visible_collections())
    if chosen := request.args.get("collection", ""):
        _, by_author = count_decisions([collection_or_404(chosen)])
    return render_template("management/decisions.html", by_collection=by_collection, by_author=by_author, chosen=chosen)
