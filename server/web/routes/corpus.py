"""Bringing documents in and taking the corpus out."""

from typing import get_args

from flask import Blueprint, redirect, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext

from ner.errors import UserError
from server.importing.importer import ImportOptions
from server.importing.readers import Format
from server.importing.upload import import_uploads
from server.web.downloads import export_download
from server.web.forms import submit_once, take_result
from server.web.guard import MAX_UPLOAD, collection_named, lead_only, sidecar
from server.web.pages import collection_page, same_page, tell, telling_refusals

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
def upload_form(name: str, refusal: str = "") -> str:
    limits = {"megabytes": MAX_UPLOAD // 10**6, "formats": get_args(Format)}
    return collection_page("upload.html", collection_named(name), refusal=refusal, **limits, **take_result())


@blueprint.post("/upload/<path:name>")
@lead_only
def upload(name: str) -> ResponseReturnValue:
    collection, form = collection_named(name), request.form
    options = ImportOptions(
        source_column=form.get("source_column", "").strip(),
        target_column=form.get("target_column", "").strip(),
        done="done" in form,
        encoding=form.get("encoding", "").strip() or None,
        format=next((each for each in get_args(Format) if each == form.get("format")), None),
        into=form.get("into", "").strip(),
    )
    files, source, target = (
        [(file.filename, file.stream) for file in request.files.getlist(field) if file.filename]
        for field in ("files", "source", "target")
    )
    if not (files or source or target):
        tell(gettext("Choose some files first."), failed=True)
        return same_page()

    def store() -> dict[str, object]:
        report = import_uploads(collection, options, files, source, target)
        sidecar().runner(name).notice(report.documents)
        return {"report": report}

    try:
        return submit_once(store)
    except UserError as error:
        return upload_form(name, refusal=str(error)), 400
