"""The likely mistakes in done documents, each settled with one key."""

from flask import Blueprint, abort, current_app, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ner.messages import Message
from server.quality import mistakes
from server.quality.mistake_search import Searcher
from server.web.dashboard.menus import MenuItem, add_to_menu
from server.web.dashboard.pages import notify, notify_on_error, render_collection_page
from server.web.guard import collection_or_404, current_account, current_sidecar, lead_only

blueprint = Blueprint("mistakes", __name__)
add_to_menu(blueprint, MenuItem(Message("Likely mistakes"), 45))

_LISTED = 20


@blueprint.get("/mistakes/<path:name>")
@lead_only
def page(name: str) -> ResponseReturnValue:
    """The keys act on the first place, and `skip` says how many of the list lie before it."""
    collection = collection_or_404(name)
    # Before the places, so that a search which ends in between is not missed.
    search = _searcher().status(collection.name)
    found = mistakes.places(collection, kept=request.args.get("show") == "kept")
    skip = min(max(request.args.get("skip", 0, int), 0), max(len(found) - 1, 0))
    return render_collection_page(
        "curation/mistakes.html",
        collection,
        search=search,
        last_search=collection.ledger.mistakes.last_search(collection.name),
        places=found[skip : skip + _LISTED],
        skip=skip,
        total=len(found),
    )


@blueprint.post("/mistakes/<path:name>")
@lead_only
def settle(name: str) -> ResponseReturnValue:
    collection, form = collection_or_404(name), request.form
    place, kept = form.get("place", 0, int), None
    if not 0 < place < 2**63:
        abort(400)
    with notify_on_error():
        if form["verdict"] == "correct":
            document, action = mistakes.correct(collection, place, current_account().name)
            current_sidecar().runner(name).notice([document])
            notify(Message("Corrected in %(document)s.", document=document), undo=(collection, action))
        else:
            mistakes.keep(collection, place, form["verdict"] == "keep")
            kept = place if form["verdict"] == "keep" else None
    return redirect(
        url_for(".page", name=name, show=request.args.get("show"), skip=request.args.get("skip"), kept=kept)
    )


@blueprint.post("/mistake-search/<path:name>")
@lead_only
def start(name: str) -> ResponseReturnValue:
    _searcher().start(collection_or_404(name).name)
    return redirect(url_for(".page", name=name))


@blueprint.get("/mistake-search/<path:name>")
@lead_only
def progress(name: str) -> ResponseReturnValue:
    """The part of the page that changes during a search; empty once that is over."""
    search = _searcher().status(collection_or_404(name).name)
    return render_template("management/progress.html", training=search) if search.running else ("", 204)


def _searcher() -> Searcher:
    found: Searcher = current_app.extensions.setdefault("searcher", Searcher(current_sidecar().project.root))
    return found
