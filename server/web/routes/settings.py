"""Adding a collection, and the settings of one that a lead changes often."""

from flask import Blueprint, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext

from server.accounts import Accounts, folded
from server.adoption import add_collection
from server.project import Collection
from server.review.guidelines import guidelines, store_guidelines
from server.settings import TASKS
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
    annotators = _annotators()
    values = {"annotators": annotators, "fields": _fields(collection, annotators), "tick": _TICK}
    return collection_page("settings.html", collection, guidelines=written, unsaved=unsaved, **values)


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
        sidecar().follow_settings()
        collection, shown = collection_named(name), shown_values()
        annotators = [each for each in _annotators() if _TICK + each in shown]
        ticks = {_TICK + each: each in form.getlist("account") for each in annotators}
        sent = {"auto_train": "auto_train" in form, "blind": percent, "limited": form.get("access") == "limited"}
        changes, conflicts = form_edits(sent | ticks, _fields(collection, annotators))
        labels = [gettext("Percentage of the documents to keep free of suggestions")] if conflicts else []
        values: dict[str, object] = {}
        if "auto_train" in changes:
            values["auto_train"] = sent["auto_train"]
        if "blind" in changes:
            values["blind_share"] = round(percent / 100, 6)
        if "limited" in changes:
            values["accounts"] = [each for each in annotators if ticks[_TICK + each]] if sent["limited"] else None
        elif reticked := {each: ticks[_TICK + each] for each in annotators if _TICK + each in changes}:
            if (listed := collection.settings.accounts) is not None:
                kept = [each for each in listed if folded(each) not in map(folded, reticked)]
                values["accounts"] = kept + [each for each, ticked in reticked.items() if ticked]
            elif sent["limited"]:
                labels.append(gettext("Who may open this collection"))
        if values:
            project.configure(name, **values)
        if not labels:
            tell(gettext("The settings are saved."))
        tell_conflicts(labels)
    return same_page()


def _annotators() -> list[str]:
    return [each.name for each in Accounts(sidecar().project).all().values() if each.role == "annotator"]


def _fields(collection: Collection, annotators: list[str]) -> dict[str, float]:
    """The settings as the form's fields hold them. Only the share is not a truth value, so only it can conflict."""
    settings, listed = collection.settings, collection.settings.accounts
    ticks = {_TICK + each: listed is None or folded(each) in map(folded, listed) for each in annotators}
    percent = float(f"{settings.blind_share * 100:g}")
    return {"auto_train": settings.auto_train, "blind": percent, "limited": listed is not None} | ticks
