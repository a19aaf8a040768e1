"""Downloading a collection's corpus."""

from flask import Blueprint, redirect, url_for
from flask.typing import ResponseReturnValue

from ner.messages import Message
from server.formats import EXPORT_FORMATS
from server.web.dashboard.menus import MenuItem, add_to_menu
from server.web.dashboard.pages import notify_on_error, render_collection_page
from server.web.downloads import export_download
from server.web.guard import collection_or_404, lead_only

blueprint = Blueprint("export", __name__)
add_to_menu(blueprint, MenuItem(Message("Export"), 90))


@blueprint.get("/export/<path:name>")
@lead_only
def page(name: str) -> ResponseReturnValue:
    collection = collection_or_404(name)
    formats = [each for each in EXPORT_FORMATS.values() if collection.task.is_parallel or not each.needs_parallel_text]
    return render_collection_page("management/export.html", collection, formats=formats)


@blueprint.get("/download/<path:name>")
@lead_only
def download(name: str) -> ResponseReturnValue:
    with notify_on_error():
        return export_download(collection_or_404(name))
    return redirect(url_for(".page", name=name))
