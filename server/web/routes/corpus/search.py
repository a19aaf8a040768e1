"""Searching the whole text, and marking the hits."""

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from ner.messages import Message, plural
from server.management.searching import MAX_HITS, MAX_QUERY, Query, mark_hits, search
from server.web.dashboard.menus import MenuItem, add_to_menu
from server.web.dashboard.pages import notify, notify_on_error, paginate, redirect_to_same_page, render_collection_page
from server.web.guard import collection_or_404, current_account, current_sidecar, lead_only

blueprint = Blueprint("search", __name__)
add_to_menu(blueprint, MenuItem(Message("Search the text"), 15))


@blueprint.get("/search/<path:name>")
@lead_only
def page(name: str) -> ResponseReturnValue:
    collection, query = collection_or_404(name), _query()
    values = {"page": paginate(search(collection, query), 200), "most": MAX_HITS, "longest": MAX_QUERY}
    return render_collection_page("corpus/search.html", collection, query=query, **values)


@blueprint.post("/search/<path:name>")
@lead_only
def mark(name: str) -> ResponseReturnValue:
    collection, kind, ticked = collection_or_404(name), request.form["type"], set(request.form.getlist("hits"))
    with notify_on_error():
        hits = [hit for hit in search(collection, _query()) if hit.key in ticked]
        count, action = mark_hits(collection, hits, kind, current_account().name)
        current_sidecar().runner(name).notice(hit.document.name for hit in hits)
        if count:
            marked = plural("%(count)s span is now %(type)s.", "%(count)s spans are now %(type)s.", count, type=kind)
            notify(marked, undo=(collection, action))
        else:
            notify(Message("Nothing was changed."))
    return redirect_to_same_page()


def _query() -> Query:
    return Query(request.args.get("search", "").strip(), "inside" in request.args, "case" in request.args)
