"""A collection's word lists."""

from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue

from ner.errors import UserError
from ner.messages import Message, plural
from server.management.word_lists import add_lists, discard_list, word_lists
from server.web.dashboard.menus import MenuItem, add_to_menu
from server.web.dashboard.pages import (
    notify,
    notify_binned,
    notify_on_error,
    redirect_to_same_page,
    render_collection_page,
)
from server.web.guard import MAX_UPLOAD, collection_or_404, current_account, current_sidecar, lead_only

blueprint = Blueprint("lists", __name__)
add_to_menu(blueprint, MenuItem(Message("Word lists"), 75, applies_to=lambda collection: collection.task.reads_lists))

#: What a list may hold apart from the names of one type, by the name of the folder that says so.
_OTHER_KINDS = {"titles": Message("Titles and jobs"), "words": Message("Ordinary words")}


@blueprint.get("/lists/<path:name>")
@lead_only
def page(name: str) -> ResponseReturnValue:
    collection = collection_or_404(name)
    if not collection.task.reads_lists:
        abort(404)
    values = {"lists": word_lists(collection), "other_kinds": _OTHER_KINDS, "megabytes": MAX_UPLOAD // 10**6}
    return render_collection_page("corpus/word_lists.html", collection, **values)


@blueprint.post("/lists/<path:name>")
@lead_only
def change(name: str) -> ResponseReturnValue:
    collection, author = collection_or_404(name), current_account().name
    with notify_on_error():
        if file := request.form.get("delete"):
            notify_binned(Message("%(name)s is in the bin.", name=file), discard_list(collection, file, author))
        else:
            if (kind := request.form["kind"]) not in ("", *collection.types(), *_OTHER_KINDS):
                abort(400, Message("This page is out of date. Reload it, and make your change again."))
            if not (
                files := [(each.filename, each.read()) for each in request.files.getlist("files") if each.filename]
            ):
                raise UserError("Choose some files first.")
            count = len(add_lists(collection, files, kind, author))
            notify(plural("%(count)s list is in use.", "%(count)s lists are in use.", count))
        current_sidecar().runner(name).check()
    return redirect_to_same_page()
