"""Adding, renaming and deleting a collection, and its settings."""

from flask import Blueprint, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue

from ner.messages import Message
from server.adoption import add_collection
from server.management.bin import discard_collection
from server.management.entity_types import choose_types, parse_type_names
from server.management.parent_models import copy_parent_model, possible_parents
from server.management.renaming import rename_collection
from server.project import Collection
from server.tasks import TASKS
from server.team.access import is_allowed
from server.team.accounts import Accounts, folded
from server.team.guidelines import store_guidelines, written_guidelines
from server.web.dashboard.forms import form_edits, notify_conflicts, shown_values
from server.web.dashboard.menus import MenuItem, add_to_menu
from server.web.dashboard.pages import (
    notify,
    notify_binned,
    notify_on_error,
    redirect_to_same_page,
    render_collection_page,
)
from server.web.guard import collection_or_404, current_account, current_sidecar, lead_only

blueprint = Blueprint("settings", __name__)
add_to_menu(blueprint, MenuItem(Message("Settings"), 100))

#: The prefix of the field for each annotator's check box.
_ACCOUNT_FIELD = "account:"


@blueprint.post("/collections")
@lead_only
def add_new_collection() -> ResponseReturnValue:
    if request.form["task"] not in TASKS:
        abort(400)
    with notify_on_error():
        project, types = current_sidecar().project, parse_type_names(request.form.get("types", ""))
        is_new = (name := request.form["name"].strip().rstrip("/")) not in project.collections
        collection, _ = add_collection(project, name, request.form["task"])
        if types and is_new:
            with current_sidecar().paused(name):
                choose_types(collection, types)
        return redirect(url_for("documents.page", name=collection.name))
    return redirect(url_for("overview.page"))


@blueprint.get("/settings/<path:name>")
@lead_only
def page(name: str, unsaved: str | None = None) -> str:
    collection, written = collection_or_404(name), None
    with notify_on_error():
        written = written_guidelines(collection)
    fields = _form_fields(collection)
    values = {"fields": fields, "annotators": _checked_accounts(fields), "guidelines": written, "unsaved": unsaved}
    model = {"model_fields": _model_fields(collection), "parents": possible_parents(collection)}
    return render_collection_page("management/settings.html", collection, **values, **model)


@blueprint.get("/guidelines/<path:name>")
@lead_only
def guidelines_page(name: str) -> ResponseReturnValue:
    """A conflict is shown at this address, so choosing a language there leads back to it."""
    return redirect(url_for(".page", name=name))


@blueprint.post("/guidelines/<path:name>")
@lead_only
def save_guidelines(name: str) -> ResponseReturnValue:
    collection, typed = collection_or_404(name), "\n".join(request.form["guidelines"].splitlines()).strip()
    with collection.project.locks.hold(f"guidelines of {name}"):
        edits = form_edits({"guidelines": typed}, {"guidelines": written_guidelines(collection)})
        if edits.to_save:
            # An error gets a page of its own, from which Back returns to what was typed.
            store_guidelines(collection, typed)
    if edits.conflicts:
        return page(name, unsaved=typed), 409
    notify(Message("The guidelines are saved.") if edits.to_save else Message("Nothing was changed."))
    return redirect(url_for(".page", name=name))


@blueprint.post("/settings/<path:name>")
@lead_only
def save(name: str) -> ResponseReturnValue:
    project, form = current_sidecar().project, request.form
    if not 0 <= (percent := form.get("blind", -1.0, float)) <= 100:
        abort(400, Message("The share of documents must be a number from 0 to 100."))
    # Removing an account changes the limits too, under this lock.
    with notify_on_error(), project.locks.hold("accounts"):
        project.reload()
        collection = collection_or_404(name)
        stored, limited = _form_fields(collection), form.get("access") == "limited"
        sent = {"auto_train": "auto_train" in form, "blind": percent, "limited": limited}
        sent |= {
            _ACCOUNT_FIELD + each: each in form.getlist("account")
            for each in _checked_accounts(shown_values())
            if _ACCOUNT_FIELD + each in stored
        }
        changes, conflicts = form_edits(sent, stored)
        # Every other field is a truth value, which two people cannot change in different ways.
        unsaved = [Message("Percentage of the documents to keep free of suggestions")] if conflicts else []
        values: dict[str, object] = {}
        if "auto_train" in changes:
            values["auto_train"] = sent["auto_train"]
        if "blind" in changes:
            values["blind_share"] = round(percent / 100, 6)
        if "limited" in changes:
            values["accounts"] = _update_accounts([], _checked_accounts(sent)) if limited else None
        elif _checked_accounts(changes) and collection.settings.accounts is not None:
            values["accounts"] = _update_accounts(collection.settings.accounts, _checked_accounts(changes))
        elif _checked_accounts(changes) and limited:
            unsaved.append(Message("Who may open this collection"))
        if values:
            project.configure(name, **values)
        if not unsaved:
            notify(Message("The settings are saved."))
        notify_conflicts(unsaved)
    return redirect_to_same_page()


@blueprint.post("/suggestions/<path:name>")
@lead_only
def save_model_settings(name: str) -> ResponseReturnValue:
    project, parent = current_sidecar().project, request.form["start_from"]
    if not 0 <= (threshold := request.form.get("threshold", -1.0, float)) <= 100:
        abort(400, Message("The threshold must be a number from 0 to 100."))
    with notify_on_error(), project.locks.hold("management"):
        collection = collection_or_404(name)
        changes, conflicts = form_edits({"threshold": threshold, "start_from": parent}, _model_fields(collection))
        if changes.get("start_from"):
            copy_parent_model(collection, parent)
        values = {"threshold": round(threshold / 100, 6), "start_from": parent or None}
        project.configure(name, **{key: values[key] for key in changes})
        if not conflicts:
            notify(Message("The settings are saved."))
        labels = {"threshold": Message("Threshold, in per cent"), "start_from": Message("Model to start from")}
        notify_conflicts([labels[key] for key in conflicts])
    return redirect(url_for(".page", name=name))


@blueprint.post("/rename/<path:name>")
@lead_only
def rename(name: str) -> ResponseReturnValue:
    collection, new = collection_or_404(name), request.form["new"].strip()
    if new != name:
        with notify_on_error(), current_sidecar().paused(name):
            rename_collection(collection, new, current_account().name)
            notify(Message("%(old)s is now called %(new)s.", old=name, new=new))
            name = new
    return redirect(url_for(".page", name=name))


@blueprint.post("/delete/<path:name>")
@lead_only
def delete(name: str) -> ResponseReturnValue:
    collection = collection_or_404(name)
    with notify_on_error(), current_sidecar().paused(name):
        entry = discard_collection(collection, current_account().name)
        notify_binned(Message("%(name)s is in the bin.", name=name), entry)
    return redirect(url_for("overview.page"))


def _model_fields(collection: Collection) -> dict[str, object]:
    threshold = float(f"{collection.task.threshold * 100:g}")
    return {"threshold": threshold, "start_from": collection.settings.start_from or ""}


def _form_fields(collection: Collection) -> dict[str, float]:
    """The settings as the form's fields hold them."""
    settings, accounts = collection.settings, Accounts(collection.project).all().values()
    checked = {
        _ACCOUNT_FIELD + each.name: is_allowed(each, collection) for each in accounts if each.role == "annotator"
    }
    percent = float(f"{settings.blind_share * 100:g}")
    return {"auto_train": settings.auto_train, "blind": percent, "limited": settings.accounts is not None} | checked


def _checked_accounts(fields: dict[str, float]) -> dict[str, bool]:
    """For each annotator among the fields, whether their box is checked."""
    return {
        key.removeprefix(_ACCOUNT_FIELD): bool(value) for key, value in fields.items() if key.startswith(_ACCOUNT_FIELD)
    }


def _update_accounts(listed: list[str], checked: dict[str, bool]) -> list[str]:
    """A list of accounts with these added or removed. Other names stay, since one may be listed before it exists."""
    kept = [each for each in listed if folded(each) not in map(folded, checked)]
    return kept + [each for each, is_checked in checked.items() if is_checked]
