"""A collection's learning curve, its scores by type, and its pinned test set."""

from flask import Blueprint, redirect, request, url_for
from flask.typing import ResponseReturnValue

from ner.evaluation.scores import total
from ner.messages import Message, plural
from server.releases.pinning import change_test_set
from server.training import held_out
from server.training.scores import collection_scores
from server.web.dashboard.menus import MenuItem, add_to_menu
from server.web.dashboard.pages import notify, notify_on_error, render_collection_page
from server.web.guard import collection_or_404, current_sidecar, lead_only

blueprint = Blueprint("scores", __name__)
add_to_menu(blueprint, MenuItem(Message("Scores"), 70))


@blueprint.get("/scores/<path:name>")
@lead_only
def page(name: str) -> ResponseReturnValue:
    collection = collection_or_404(name)
    values = {"pinned": held_out.pinned_names(collection), "test_scores": held_out.scores(collection), "total": total}
    return render_collection_page("management/scores.html", collection, scores=collection_scores(collection), **values)


@blueprint.post("/pin/<path:name>")
@lead_only
def pin(name: str) -> ResponseReturnValue:
    collection, action = collection_or_404(name), request.form["action"]
    patterns = [request.form["pattern"].strip()] if action in ("pin", "unpin") else []
    with notify_on_error():
        change_test_set(collection, patterns, pin=action.startswith("pin"))
        count = len(held_out.pinned_names(collection))
        notify(plural("The test set has %(count)s document.", "The test set has %(count)s documents.", count))
        current_sidecar().runner(name).check()
    return redirect(url_for(".page", name=name))
