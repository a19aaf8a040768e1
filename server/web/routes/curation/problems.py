"""What is wrong in a collection's files, and the repair."""

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from ner.messages import Message, joined, plural
from ner.spans import Bounds
from server.conversion.documents import convertible
from server.quality.check import Finding, check
from server.quality.misplaced import Misplaced, mend, misplaced_spans
from server.quality.removals import removals
from server.quality.repair import repair
from server.web.dashboard.menus import MenuItem, add_to_menu
from server.web.dashboard.pages import (
    count_problems,
    notify,
    notify_on_error,
    paginate,
    redirect_back,
    redirect_to_same_page,
    render_collection_page,
    runner_errors,
)
from server.web.guard import collection_or_404, current_account, current_sidecar, document_or_404, lead_only

blueprint = Blueprint("problems", __name__)
add_to_menu(
    blueprint,
    MenuItem(Message("Problems"), 50, badge=count_problems),
)


@blueprint.get("/problems/<path:name>")
@lead_only
def page(name: str) -> ResponseReturnValue:
    """The problems that the ledger has recorded, or on request those that an audit of every file finds."""
    collection = collection_or_404(name)
    if is_audit := request.args.get("show") == "audit":
        # Conflicts have a page of their own.
        found = sorted((each for each in check(collection) if each.kind != "conflict"), key=lambda e: not e.is_error)
    rows = collection.ledger.documents.with_problems(name)
    if not is_audit:
        found = [
            Finding(f"{name}/{row.name}{suffix}", line, "line", message, row.name)
            for row in rows
            for suffix, line, message in row.read_problems()
        ]
    misplaced = {row.name: each for row in rows if (each := misplaced_spans(collection, row))}
    # What is said once of a whole document is not listed again for each of its lines.
    explained = {(f"{name}/{each.document}.ann", line) for each in misplaced.values() for line in each.lines}
    page = paginate([*misplaced.values(), *(each for each in found if each[:2] not in explained)])
    return render_collection_page(
        "curation/problems.html",
        collection,
        page=page,
        misplaced=[each for each in page.items if isinstance(each, Misplaced)],
        findings=[each for each in page.items if isinstance(each, Finding)],
        is_audit=is_audit,
        lost=[row for row in rows if row.lost],
        convertible=convertible(collection, rows),
        removals=removals(collection),
        repairable=any(each.movable for each in misplaced.values()),
        errors=[each for each in (current_sidecar().trouble, *runner_errors(collection)[:20]) if each],
    )


@blueprint.post("/problems/<path:name>")
@lead_only
def repair_spans(name: str) -> ResponseReturnValue:
    collection = collection_or_404(name)
    with notify_on_error():
        report = repair(collection, author=current_account().name)
        if count := report.moved:
            moved = plural("%(count)s span is back on its words.", "%(count)s spans are back on their words.", count)
            notify(moved, undo=(collection, report.action))
        else:
            notify(Message("No span could be moved with certainty."))
        if report.refusals:
            notify(joined(report.refusals[:3]), failed=True)
    current_sidecar().runner(name).rescan()
    return redirect_to_same_page()


@blueprint.post("/misplaced/<path:path>")
@lead_only
def mend_span(path: str) -> ResponseReturnValue:
    (collection, name), form = document_or_404(path), request.form
    place: Bounds | str | None = None if "drop" in form else form.get("words", "")
    if "start" in request.args:
        place = request.args.get("start", 0, int), request.args.get("end", 0, int)
    with notify_on_error():
        action = mend(collection, name, form["entity"], place, form["digest"], current_account().name)
        notify(
            Message("The span is removed.") if place is None else Message("The span is mended."),
            undo=(collection, action),
        )
        current_sidecar().runner(collection.name).notice([name])
    return redirect_back()
