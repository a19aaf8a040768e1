"""Correcting, renaming and deleting a document."""

import re

from flask import Blueprint, redirect, request, url_for
from flask.typing import ResponseReturnValue

from ner.errors import UserError
from ner.messages import Message
from server.documents.locking import lock_document
from server.documents.scanning import left_out
from server.documents.stable_files import DocumentMissing
from server.management.bin import discard_documents
from server.management.renaming import rename_document
from server.management.typos import SpansWouldBeLost, correct_text
from server.storage.texts import digest
from server.web.dashboard.pages import (
    notify,
    notify_binned,
    notify_on_error,
    redirect_to_same_page,
    render_collection_page,
)
from server.web.guard import current_account, current_sidecar, document_or_404, lead_only

blueprint = Blueprint("edit", __name__)


@blueprint.get("/edit/<path:path>")
@lead_only
def page(path: str, error: UserError | None = None) -> str:
    """After an error, with what was typed. A document that cannot be read can still be renamed or deleted."""
    collection, name = document_or_404(path)
    text, shown = request.form.get("text"), request.form.get("digest")
    if text is None:
        try:
            with lock_document(collection, name) as locked:
                text, shown = locked.state.text, digest(locked.state.text)
        except DocumentMissing:
            raise
        except UserError as unreadable:
            error = unreadable
    values = {"text": text, "digest": shown, "error": error, "may_drop": isinstance(error, SpansWouldBeLost)}
    offsets = re.findall("[0-9]{1,9}", request.args.get("select", ""))[:2]
    values["selection"] = "~".join(str(_box_offset(text or "", int(each))) for each in offsets)
    return render_collection_page("corpus/edit.html", collection, path=path, document=name, **values)


@blueprint.post("/edit/<path:path>")
@lead_only
def save_text(path: str) -> ResponseReturnValue:
    (collection, name), form = document_or_404(path), request.form
    try:
        action = correct_text(
            collection, name, form["text"], form["digest"], current_account().name, drop_spans="drop" in form
        )
    except UserError as error:
        return page(path, error), 409
    current_sidecar().runner(collection.name).notice([name])
    if action is None:
        notify(Message("Nothing was changed."))
    else:
        notify(Message("The text is saved, and its spans have followed."), undo=(collection, action))
        if reason := left_out(collection).get(name):
            notify(reason, failed=True)
    return redirect_to_same_page()


@blueprint.post("/rename-document/<path:path>")
@lead_only
def rename(path: str) -> ResponseReturnValue:
    collection, name = document_or_404(path)
    with notify_on_error():
        names = rename_document(collection, name, request.form["new"].strip(), current_account().name)
        current_sidecar().runner(collection.name).notice([*names, *names.values()])
        notify(Message("%(old)s is now called %(new)s.", old=name, new=names[name]))
        name = names[name]
    return redirect(url_for(".page", path=f"{collection.name}/{name}"))


@blueprint.post("/delete-document/<path:path>")
@lead_only
def delete(path: str) -> ResponseReturnValue:
    collection, name = document_or_404(path)
    with notify_on_error():
        entry = discard_documents(collection, [name], current_account().name)
        current_sidecar().runner(collection.name).notice([name])
        if entry.names:
            notify_binned(Message("%(name)s is in the bin.", name=name), entry)
    return redirect(url_for("documents.page", name=collection.name))


def _box_offset(text: str, offset: int) -> int:
    """A browser's text box counts in UTF-16 units, and CRLF as one."""
    return len(text[:offset].replace("\r\n", "\n").encode("utf-16-le")) // 2
