"""Names that were labelled inconsistently, and retyping or removing a name across a collection."""

from flask import Blueprint, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue

from ner.messages import Message, joined, plural
from server.annotation.relabelling import retype
from server.documents.recorded import recorded_documents
from server.project import Collection
from server.quality.consistency import Name, Place, find_name, labelled_names
from server.suggestions.untyped_names import accepted_translations
from server.team.listing import matching
from server.web.dashboard.menus import MenuItem, add_to_menu
from server.web.dashboard.pages import notify, paginate, render_collection_page
from server.web.guard import collection_or_404, current_account, current_sidecar, lead_only

blueprint = Blueprint("consistency", __name__)
add_to_menu(blueprint, MenuItem(Message("Consistency"), 40))


@blueprint.get("/names/<path:name>")
@lead_only
def page(name: str) -> ResponseReturnValue:
    collection = collection_or_404(name)
    names = labelled_names(collection.task, recorded_documents(collection))
    # Whoever searches wants that name, whether or not its labels agree.
    if search := request.args.get("search"):
        wanted = set(matching((each.words for each in names), search))
        names = [each for each in names if each.words in wanted]
    elif request.args.get("show") != "all":
        names = [each for each in names if each.in_conflict]
    return render_collection_page("curation/consistency.html", collection, page=paginate(names))


@blueprint.get("/name/<path:name>")
@lead_only
def occurrences(name: str) -> ResponseReturnValue:
    collection = collection_or_404(name)
    found = _requested_name(collection) or abort(404, Message("That name is no longer labelled anywhere."))
    return render_collection_page(
        "curation/occurrences.html", collection, name=found, places=_places(collection, found)
    )


@blueprint.post("/name/<path:name>")
@lead_only
def relabel(name: str) -> ResponseReturnValue:
    collection, kind = collection_or_404(name), request.form["type"]
    checked = set(" ".join(request.form.getlist("places")).split(" "))
    found = _requested_name(collection)
    places = [place for place in _places(collection, found) if place.key in checked] if found else []
    outcome = retype(collection, places, kind, current_account().name)
    current_sidecar().runner(name).notice(outcome.documents)
    if count := outcome.changed:
        retyped = plural("%(count)s span is now %(type)s.", "%(count)s spans are now %(type)s.", count, type=kind)
        removed = plural("%(count)s span is removed.", "%(count)s spans are removed.", count)
        notify(retyped if kind else removed, undo=(collection, outcome.action))
    else:
        notify(Message("Nothing was changed."))
    if refused := len(outcome.refusals):
        left = plural("%(count)s document was left as it was.", "%(count)s documents were left as they were.", refused)
        notify(joined([left, outcome.refusals[0]]), failed=True)
    return redirect(url_for("untyped_names.page" if "answer" in request.args else ".page", name=name))


def _requested_name(collection: Collection) -> Name | None:
    names = labelled_names(collection.task, recorded_documents(collection))
    return find_name(collection.task, names, request.args["words"], request.args["side"])


def _places(collection: Collection, name: Name) -> list[Place]:
    """A lead who has changed their answer for a source name is offered its accepted translations too."""
    return name.places + (accepted_translations(collection, name) if "answer" in request.args else [])
