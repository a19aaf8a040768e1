"""Uploading files, previewing and importing them, and taking an import back."""

from flask import Blueprint, redirect, request, url_for
from flask.typing import ResponseReturnValue

from ner.errors import UserError
from ner.messages import Message, joined
from server.importing import taking_back
from server.importing.importer import import_files, preview_import
from server.importing.upload import FIELDS, Upload
from server.web.dashboard.forms import submit_once, take_result
from server.web.dashboard.menus import MenuItem, add_to_menu
from server.web.dashboard.pages import notify, notify_on_error, paginate, render_collection_page
from server.web.guard import MAX_UPLOAD, collection_or_404, current_account, current_sidecar, lead_only

blueprint = Blueprint("upload", __name__)
add_to_menu(blueprint, MenuItem(Message("Upload"), 80))


@blueprint.get("/upload/<path:name>")
@lead_only
def page(name: str) -> ResponseReturnValue:
    """The preview of the upload that the address names, or else the form and the list of imports."""
    collection, result = collection_or_404(name), take_result()
    if "upload" not in request.args or result:
        imports = paginate(collection.ledger.imports.listed(name), 20)
        return render_collection_page(
            "management/upload.html", collection, megabytes=MAX_UPLOAD // 10**6, imports=imports, **result
        )
    with notify_on_error():
        upload = Upload.find(collection, request.args["upload"])
        report = preview_import(collection, upload.paths(), options := upload.options())
        guesses = upload.name_guesses(report.guesses)
        return render_collection_page(
            "management/preview.html", collection, upload=upload, options=options, report=report, guesses=guesses
        )
    return _to_page(name)


@blueprint.post("/upload/<path:name>")
@lead_only
def send(name: str) -> ResponseReturnValue:
    """A button of the preview, or else new files."""
    collection, form = collection_or_404(name), request.form
    with notify_on_error():
        if "upload" in form:
            return _answer_preview(name, form["upload"])
        sent = {
            field: [(file.filename, file.stream) for file in request.files.getlist(field) if file.filename]
            for field in FIELDS
        }
        if not any(sent.values()):
            raise UserError("Choose some files first.")
        options = {"done": "done" in form, "system": form.get("system", "").strip()}
        if "system" in form and not options["system"]:
            raise UserError("Say which system made the predictions.")
        return _to_page(name, Upload.save(collection, sent, options).key)
    return _to_page(name)


@blueprint.post("/take-back/<int:number>/<path:name>")
@lead_only
def take_back(name: str, number: int) -> ResponseReturnValue:
    collection = collection_or_404(name)
    with notify_on_error():
        result = taking_back.take_back(collection, number, current_account().name)
        current_sidecar().runner(name).notice([*result.removed, *result.reverted])
        notify(joined(result.sentences()), failed=bool(result.kept))
    return _to_page(name)


def _answer_preview(name: str, key: str) -> ResponseReturnValue:
    collection, form = collection_or_404(name), request.form

    def corrected() -> Upload:
        upload = Upload.find(collection, key)
        boxes = {each: each in form for each in ("done", "separate", "swapped")}
        upload.correct(boxes | {"into": form.get("into", "").strip()}, form)
        return upload

    def store() -> dict[str, object]:
        upload, author = corrected(), current_account().name
        options = upload.options()
        report = import_files(collection, upload.paths(), options, author=author, previewed=form["previewed"])
        upload.drop()
        current_sidecar().runner(name).notice([*report.documents, *report.updated])
        return {"report": report, "options": options}

    if form.get("action") == "drop":
        Upload.find(collection, key).drop()
        return _to_page(name)
    if form.get("action") == "import":
        with notify_on_error():
            submit_once(store)
            return _to_page(name)
    else:
        corrected()
    return _to_page(name, key)


def _to_page(name: str, key: str | None = None) -> ResponseReturnValue:
    return redirect(url_for(".page", name=name, upload=key))
