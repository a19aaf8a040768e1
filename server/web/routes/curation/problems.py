"""What is wrong in a collection's files, and the repair."""

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from ner.messages import Message, joined, plural
from server.quality.check import check
from server.quality.repair import repair
from server.web.dashboard.menus import MenuItem, add_to_menu
from server.web.dashboard.pages import (
    count_problems,
    notify,
    notify_on_error,
    paginate,
    redirect_to_same_page,
    render_collection_page,
    runner_errors,
)
from server.web.guard import collection_or_404, current_account, current_sidecar, lead_only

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
        audited = sorted((each for each in check(collection) if each.kind != "conflict"), key=lambda e: not e.is_error)
        found = [each._asdict() | {"is_warning": not each.is_error} for each in audited]
    rows = collection.documents()
    if not is_audit:
        found = [
            {"file": f"{name}/{row.name}{suffix}", "line": line, "message": message, "document": row.name}
            | {"repairable": suffix == ".ann" and line > 0}
            for row in rows
            for suffix, line, message in row.read_problems()
        ]
    return render_collection_page(
        "curation/problems.html",
        collection,
        page=paginate(found),
        is_audit=is_audit,
        lost=[row for row in rows if row.lost],
        repairable=any(each["repairable"] for each in found),
        errors=[each for each in (current_sidecar().trouble, *runner_errors(collection)[:20]) if each],
    )


@blueprint.post("/problems/<path:name>")
@lead_only
def repair_spans(name: str) -> ResponseReturnValue:
    with notify_on_error():
        report = repair(collection_or_404(name), author=current_account().name)
        moved = plural("%(count)s span is back on its words.", "%(count)s spans are back on their words.", report.moved)
        notify(moved if report.moved else Message("No span could be moved with certainty."))
        if report.left:
            notify(joined(report.left[:3]), failed=True)
    current_sidecar().runner(name).rescan()
    return redirect_to_same_page()
