"""Seeing which source stands with which translation, and changing that."""

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from ner.messages import Message, joined
from server.project import Collection
from server.quality import pairing
from server.team.listing import matching
from server.web.dashboard.forms import submit_once
from server.web.dashboard.menus import MenuItem, add_to_menu
from server.web.dashboard.pages import notify, notify_on_error, paginate, render_collection_page
from server.web.guard import collection_or_404, current_account, current_sidecar, lead_only

blueprint = Blueprint("pairing", __name__)
add_to_menu(blueprint, MenuItem(Message("Verse pairs"), 45, applies_to=lambda collection: collection.task.is_parallel))


@blueprint.get("/pairs/<path:name>")
@lead_only
def page(name: str) -> ResponseReturnValue:
    collection = collection_or_404(name)
    pairing.pairing_editor(collection)
    if asked := request.args.get("document"):
        document = pairing.read_document(collection, asked)
        verses, seen = pairing.editable_verses(collection, document), pairing.checksum(document.text)
        return render_collection_page("curation/verse_pairs.html", collection, document=asked, verses=verses, seen=seen)
    flawed = {row.name: any(each.suffix == ".txt" for each in row.read_problems()) for row in collection.documents()}
    names = sorted(matching(flawed, request.args.get("search", "")), key=lambda each: not flawed[each])
    plan = pairing.plan_pairing(collection) if request.args.get("show") == "check" else None
    return render_collection_page("curation/pairing.html", collection, page=paginate(names), flawed=flawed, plan=plan)


@blueprint.post("/pairs/<path:name>")
@lead_only
def change(name: str) -> ResponseReturnValue:
    collection = collection_or_404(name)

    def apply() -> dict[str, object]:
        with notify_on_error():
            plan = _plan_shift(collection) if "document" in request.args else pairing.plan_pairing(collection)
            if not plan.texts:
                notify(plan.summary)
                return {"sent": True}
            outcome = pairing.apply_plan(collection, plan, current_account().name)
            undo = (collection, outcome.action) if outcome.documents else None
            notify(joined(outcome.messages[:5]), failed=bool(outcome.refusals), undo=undo)
            current_sidecar().runner(name).rescan()
        return {"sent": True}

    return submit_once(apply)


def _plan_shift(collection: Collection) -> pairing.Plan:
    document = pairing.read_document(collection, request.args["document"])
    pairing.check_unchanged(document, request.form["seen"])
    verse, source = (request.form.get(field, -1, type=int) for field in ("verse", "source"))
    return pairing.plan_shift(collection, document, verse, source, request.form.get("last", verse, type=int))
