"""What is wrong in a collection's files, and the repair."""

from flask import Blueprint, request
from flask.typing import ResponseReturnValue
from flask_babel import gettext, ngettext

from server.quality.check import check
from server.quality.repair import repair
from server.web.guard import account, collection_named, lead_only, sidecar
from server.web.pages import collection_page, paged, same_page, tell, telling_refusals

blueprint = Blueprint("problems", __name__)


@blueprint.get("/problems/<path:name>")
@lead_only
def page(name: str) -> ResponseReturnValue:
    """What the ledger knows of, or on request all that a look at every file finds."""
    collection = collection_named(name)
    if is_audit := request.args.get("show") == "audit":
        # Conflicts have a page of their own.
        audited = sorted((each for each in check(collection) if each.kind != "conflict"), key=lambda e: not e.is_error)
        found = [each._asdict() | {"is_warning": not each.is_error} for each in audited]
    entries = collection.documents()
    if not is_audit:
        found = [
            {"file": f"{name}/{entry.name}{suffix}", "line": line, "message": message, "document": entry.name}
            | {"repairable": suffix == ".ann" and line > 0}
            for entry in entries
            for suffix, line, message in entry.read_problems()
        ]
    return collection_page(
        "problems.html",
        collection,
        page=paged(found),
        is_audit=is_audit,
        lost=[entry for entry in entries if entry.lost],
        repairable=any(each["repairable"] for each in found),
        trouble=sidecar().trouble,
    )


@blueprint.post("/problems/<path:name>")
@lead_only
def mend(name: str) -> ResponseReturnValue:
    with telling_refusals():
        report = repair(collection_named(name), author=account().name)
        moved = ngettext("%(num)d span is back on its words.", "%(num)d spans are back on their words.", report.moved)
        tell(moved if report.moved else gettext("No span could be moved with certainty."))
        if report.left:
            tell(" ".join(report.left[:3]), failed=True)
    sidecar().runner(name).rescan()
    return same_page()
