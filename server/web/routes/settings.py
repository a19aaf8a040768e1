"""Adding a collection, and the settings of one that a lead changes often."""

from flask import Blueprint, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext

from server.adoption import add_collection
from server.project import Collection
from server.tasks import TASKS
from server.team.access import is_allowed
from server.team.accounts import Accounts, folded
from server.team.guidelines import guidelines, store_guidelines
from server.web.forms import form_edits, shown_values, tell_conflicts
from server.web.guard import collection_named, lead_only, sidecar
from server.web.pages import collection_page, same_page, tell, telling_refusals

blueprint = Blueprint("settings", __name__)

#: Starts the field of each annotator's tick.
_TICK = "account:"


@blueprint.post("/collections")
@lead_only
def add() -> ResponseReturnValue:
    if request.form["task"] not in TASKS:
        abort(400)
    with telling_refusals():
        collection, _ = add_collection(sidecar().project, request.form["name"].strip(), request.form["task"])
        return redirect(url_for("overview.documents", name=collection.name))
    return redirect(url_for("overview.page"))


@blueprint.get("/settings/<path:name>")
@lead_only
def page(name: str, unsaved: str | None = None) -> str:
    collection, written = collection_named(name), None
    with telling_refusals():
        written = guidelines(collection)
    fields = _fields(collection)
    values = {"fields": fields, "ticks": _ticks(fields), "guidelines": written, "unsaved": unsaved}
    return collection_page("settings.html", collection, **values)


@blueprint.get("/guidelines/<path:name>")
@lead_only
def guidelines_page(name: str) -> ResponseReturnValue:
    """A conflict is shown at this address, so choosing a language there leads back to it."""
    return redirect(url_for(".page", name=name))


@blueprint.post("/guidelines/<path:name>")
@lead_only
def save_guidelines(name: str) -> ResponseReturnValue:
    collection, typed = collection_named(name), "\n".join(request.form["guidelines"].splitlines()).strip()
    with collection.project.locks.hold(f"guidelines of {name}"):
        edits = form_edits({"guidelines": typed}, {"guidelines": guidelines(collection)})
        if edits.to_save:
            # A refusal gets a page of its own, from which Back returns to what was typed.
            store_guidelines(collection, typed)
    if edits.conflicts:
        return page(name, unsaved=typed), 409
    tell(gettext("The guidelines are saved.") if edits.to_save else gettext("Nothing was changed."))
    return redirect(url_for(".page", name=name))


@blueprint.post("/settings/<path:name>")
@lead_only
def save(name: str) -> ResponseReturnValue:
    project, form = sidecar().project, request.form
    if not 0 <= (percent := form.get("blind", -1.0, float)) <= 100:
        abort(400, gettext("The share of documents must be a number from 0 to 100."))
    # Removing an account changes the limits too, under this lock.
    with telling_refusals(), project.locks.hold("accounts"):
        project.reload()
        collection = collection_named(name)
        stored, limited = _fields(collection), form.get("access") == "limited"
        sent = {"auto_train": "auto_train" in form, "blind": percent, "limited": limited}
        sent |= {
            _TICK + each: each in form.getlist("account") for each in _ticks(shown_values()) if _TICK + each in stored
        }
        changes, conflicts = form_edits(sent, stored)
        # Every other field is a truth value, which two people cannot change in different ways.
        unsaved = [gettext("Percentage of the documents to keep free of suggestions")] if conflicts else []
        values: dict[str, object] = {}
        if "auto_train" in changes:
            values["auto_train"] = sent["auto_train"]
        if "blind" in changes:
            values["blind_share"] = round(percent / 100, 6)
        if "limited" in changes:
            values["accounts"] = _with_ticks([], _ticks(sent)) if limited else None
        elif _ticks(changes) and collection.settings.accounts is not None:
            values["accounts"] = _with_ticks(collection.settings.accounts, _ticks(changes))
        elif _ticks(changes) and limited:
            unsaved.append(gettext("Who may open this collection"))
        if values:
            project.configure(name, **values)
        if not unsaved:
            tell(gettext("The settings are saved."))
        tell_conflicts(unsaved)
    return same_page()


def _fields(collection: Collection) -> dict[str, float]:
    """The settings as the form's fields hold them."""
    settings, accounts = collection.settings, Accounts(collection.project).all().values()
    ticks = {_TICK + each.name: is_allowed(each, collection) for each in accounts if each.role == "annotator"}
    percent = float(f"{settings.blind_share * 100:g}")
    return {"auto_train": settings.auto_train, "blind": percent, "limited": settings.accounts is not None} | ticks


def _ticks(fields: dict[str, float]) -> dict[str, bool]:
    """The ticks among the fields, by annotator."""
    return {key.removeprefix(_TICK): bool(value) for key, value in fields.items() if key.startswith(_TICK)}


def _with_ticks(listed: list[str], ticks: dict[str, bool]) -> list[str]:
    """A list of accounts with these added or removed. Other names stay, since one may be listed before it exists."""
    kept = [each for each in listed if folded(each) not in map(folded, ticks)]
    return kept + [each for each, ticked in ticks.items() if ticked]
