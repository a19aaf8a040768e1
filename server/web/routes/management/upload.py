"""Importing uploaded files into a collection."""

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from ner.errors import UserError
from ner.messages import Message
from server.formats import IMPORT_FORMATS
from server.importing.importer import ImportOptions
from server.importing.upload import import_uploads
from server.web.dashboard.forms import submit_once, take_result
from server.web.dashboard.menus import MenuItem, add_to_menu
from server.web.dashboard.pages import notify, redirect_to_same_page, render_collection_page
from server.web.guard import MAX_UPLOAD, collection_or_404, current_sidecar, lead_only

blueprint = Blueprint("upload", __name__)
add_to_menu(blueprint, MenuItem(Message("Upload"), 80))


@blueprint.get("/upload/<path:name>")
@lead_only
def page(name: str, error: Message | None = None) -> str:
    limits = {"megabytes": MAX_UPLOAD // 10**6, "formats": IMPORT_FORMATS}
    return render_collection_page(
        "management/upload.html", collection_or_404(name), error=error, **limits, **take_result()
    )


@blueprint.post("/upload/<path:name>")
@lead_only
def upload(name: str) -> ResponseReturnValue:
    collection, form = collection_or_404(name), request.form
    options = ImportOptions(
        source_column=form.get("source_column", "").strip(),
        target_column=form.get("target_column", "").strip(),
        done="done" in form,
        encoding=form.get("encoding", "").strip() or None,
        format=form["format"] if form.get("format") in IMPORT_FORMATS else None,
        into=form.get("into", "").strip(),
    )
    files, source, target = (
        [(file.filename, file.stream) for file in request.files.getlist(field) if file.filename]
        for field in ("files", "source", "target")
    )
    if not (files or source or target):
        notify(Message("Choose some files first."), failed=True)
        return redirect_to_same_page()

    def store() -> dict[str, object]:
        report = import_uploads(collection, options, files, source, target)
        current_sidecar().runner(name).notice(report.documents)
        return {"report": report}

    try:
        return submit_once(store)
    except UserError as error:
        return page(name, error.message), 400
