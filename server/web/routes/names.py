"""Names that were labelled inconsistently, and retyping or removing a name across a collection."""

from flask import Blueprint, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext, ngettext

from server.annotation.relabelling import retype
from server.documents.recorded import recorded_documents
from server.project import Collection
from server.quality.consistency import Name, labelled_names
from server.team.listing import matching
from server.web.guard import account, collection_named, lead_only, sidecar
from server.web.pages import collection_page, paged, tell

blueprint = Blueprint("names", __name__)


@blueprint.get("/names/<path:name>")
@lead_only
def page(name: str) -> ResponseReturnValue:
    collection = collection_named(name)
    names = labelled_names(recorded_documents(collection))
    # Whoever searches wants that name, whether or not its labels agree.
    if search := request.args.get("search"):
        wanted = set(matching((each.words for each in names), search))
        names = [each for each in names if each.words in wanted]
    elif request.args.get("show") != "all":
        names = [each for each in names if each.in_conflict]
    return collection_page("names.html", collection, page=paged(names))


@blueprint.get("/name/<path:name>")
@lead_only
def preview(name: str) -> ResponseReturnValue:
    collection = collection_named(name)
    found = _asked_name(collection) or abort(404, gettext("That name is no longer labelled anywhere."))
    return collection_page("name.html", collection, name=found)


@blueprint.post("/name/<path:name>")
@lead_only
def apply(name: str) -> ResponseReturnValue:
    collection, kind = collection_named(name), request.form["type"]
    ticked = set(" ".join(request.form.getlist("places")).split(" "))
    found = _asked_name(collection)
    places = [place for place in found.places if place.key in ticked] if found else []
    outcome = retype(collection, places, kind, account().name)
    sidecar().runner(name).notice(outcome.documents)
    if count := outcome.changed:
        retyped = ngettext("%(num)d span is now %(type)s.", "%(num)d spans are now %(type)s.", count, type=kind)
        removed = ngettext("%(num)d span is removed.", "%(num)d spans are removed.", count)
        tell(retyped if kind else removed, undo=(collection, outcome.action))
    else:
        tell(gettext("Nothing was changed."))
    if refused := len(outcome.refusals):
        left = ngettext("%(num)d document was left as it was.", "%(num)d documents were left as they were.", refused)
        tell(f"{left} {outcome.refusals[0]}", failed=True)
    return redirect(url_for(".page", name=name))


def _asked_name(collection: Collection) -> Name | None:
    asked = request.args["words"], request.args["side"]
    names = labelled_names(recorded_documents(collection))
    return next((each for each in names if (each.words, each.side) == asked), None)
