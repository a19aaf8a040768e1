"""The lead's page for sharing the work out, and for the documents that wait for adjudication."""

from collections import Counter

from flask import Blueprint, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue

from ner.errors import UserError
from ner.messages import Message, plural
from server.project import Collection
from server.sets import adjudication, sharing
from server.team.access import is_allowed
from server.team.accounts import Accounts
from server.web.dashboard.forms import form_edits, notify_conflicts
from server.web.dashboard.menus import MenuItem, add_to_menu
from server.web.dashboard.pages import notify, notify_on_error, paginate, render_collection_page
from server.web.guard import collection_or_404, current_account, lead_only

blueprint = Blueprint("team", __name__)
add_to_menu(
    blueprint, MenuItem(Message("Team"), 12, badge=lambda collection, _: adjudication.count_waiting(collection))
)


@blueprint.get("/team/<path:name>")
@lead_only
def page(name: str) -> ResponseReturnValue:
    collection = collection_or_404(name)
    adjudication.merge_all_ready(collection)
    work = sharing.Workload(collection)
    shown = [row for row in work.queue if row.id in work.shared or row.id in work.assigned]
    return render_collection_page(
        "annotators/team.html",
        collection,
        work=work,
        page=paginate(sorted(shown, key=lambda row: (not work.is_merged(row), row.name))),
        late=adjudication.late_changes(collection),
        unfinished=Counter(person for _, person in work.unfinished()),
        people=_people(collection),
        fields=_overlap_fields(collection),
    )


@blueprint.post("/overlap/<path:name>")
@lead_only
def save_overlap(name: str) -> ResponseReturnValue:
    project, form = collection_or_404(name).project, request.form
    if not 0 <= (percent := form.get("share", -1.0, float)) <= 100:
        abort(400, Message("The share of documents must be a number from 0 to 100."))
    sent = {"share": percent, "annotators": form.get("annotators", 0, int), "suggestions": "suggestions" in form}
    with notify_on_error(), project.locks.hold("management"):
        project.reload()
        changes, conflicts = form_edits(sent, _overlap_fields(collection_or_404(name)))
        values = sent | {"share": round(percent / 100, 6)}
        project.configure(name, **{f"overlap_{key}": values[key] for key in changes})
        if not conflicts:
            notify(Message("The settings are saved."))
        notify_conflicts([Message("Double annotation")] if conflicts else [])
    return redirect(url_for(".page", name=name))


@blueprint.post("/assign/<path:name>")
@lead_only
def assign(name: str) -> ResponseReturnValue:
    collection = collection_or_404(name)
    with notify_on_error():
        people = _chosen_people(collection, "people")
        count = sharing.assign(collection, sharing.select(collection, request.form["documents"].splitlines()), people)
        given = plural(
            "%(count)s document is assigned to %(people)s.",
            "%(count)s documents are assigned to %(people)s.",
            count,
            people=people or Message("whoever comes next"),
        )
        notify(given)
    return redirect(url_for(".page", name=name))


@blueprint.post("/hand-on/<path:name>")
@lead_only
def hand_on(name: str) -> ResponseReturnValue:
    collection = collection_or_404(name)
    with notify_on_error():
        successor = next(iter(_chosen_people(collection, "successor")), None)
        count = sharing.hand_on(collection, request.form["person"], successor)
        notify(plural("%(count)s document is handed on.", "%(count)s documents are handed on.", count))
    return redirect(url_for(".page", name=name))


@blueprint.post("/merge/<path:name>")
@lead_only
def merge_early(name: str) -> ResponseReturnValue:
    with notify_on_error():
        adjudication.merge_early(collection_or_404(name), request.form["document"])
        notify(Message("%(document)s is merged.", document=request.form["document"]))
    return redirect(url_for(".page", name=name))


@blueprint.post("/late/<path:name>")
@lead_only
def settle_late_change(name: str) -> ResponseReturnValue:
    collection, document = collection_or_404(name), request.form["document"]
    with notify_on_error():
        if "keep" in request.form:
            adjudication.keep_result(collection, document)
            notify(Message("The result of %(document)s stays as it is.", document=document))
        else:
            action = adjudication.compare_again(collection, document, current_account().name)
            notify(Message("%(document)s is compared again.", document=document), undo=(collection, action))
    return redirect(url_for(".page", name=name))


def _people(collection: Collection) -> list[str]:
    return sorted(name for name, each in Accounts(collection.project).all().items() if is_allowed(each, collection))


def _chosen_people(collection: Collection, field: str) -> list[str]:
    chosen = sorted(set(request.form.getlist(field)) - {""})
    if unknown := sorted(set(chosen).difference(_people(collection))):
        raise UserError("%(people)s can no longer open this collection. Choose again.", people=unknown)
    return chosen


def _overlap_fields(collection: Collection) -> dict[str, float]:
    settings = collection.settings
    percent = float(f"{settings.overlap_share * 100:g}")
    return {"share": percent, "annotators": settings.overlap_annotators, "suggestions": settings.overlap_suggestions}
