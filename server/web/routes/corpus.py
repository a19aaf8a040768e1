"""Bringing documents in and taking the corpus out."""

from flask import Blueprint, redirect, url_for
from flask.typing import ResponseReturnValue

from server.web.downloads import export_download
from server.web.guard import collection_named, lead_only
from server.web.pages import collection_page, telling_refusals

blueprint = Blueprint("corpus", __name__)


@blueprint.get("/export/<path:name>")
@lead_only
def export_form(name: str) -> ResponseReturnValue:
    return collection_page("export.html", collection_named(name))


@blueprint.get("/download/<path:name>")
@lead_only
def download(name: str) -> ResponseReturnValue:
    with telling_refusals():
        return export_download(collection_named(name))
    return redirect(url_for(".export_form", name=name))


@blueprint.get("/upload/<path:name>")
@lead_only
def upload_form(name: str) -> ResponseReturnValue:
    return collection_page("upload.html", collection_named(name))
