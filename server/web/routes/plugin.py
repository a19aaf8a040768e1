"""The plugin's files, and what it asks of the sidecar. A document is named by its path in the data directory."""

import json
from functools import partial
from itertools import islice

from flask import Blueprint, abort, request, send_from_directory
from flask.typing import ResponseReturnValue
from flask_babel import get_locale
from pydantic import BaseModel, Field, ValidationError

from brat_plugin.install import STATIC, STRINGS
from ner.messages import Message
from server.annotation.seen import Disagreement
from server.annotation.steps import PATIENCE, Step, apply_steps, claim_next
from server.annotation.view import changed_parts, view
from server.live.relay import relay, relay_late_edit
from server.sets.sharing import Workload
from server.team.guidelines import guidelines
from server.web.catalogue.plugin_strings import plugin_strings
from server.web.guard import current_account, current_sidecar, document_or_404
from server.web.headers import YEAR

blueprint = Blueprint("plugin", __name__, url_prefix="/plugin")

#: How many documents a page fetches ahead, to go on with when the link is down.
AHEAD = 3


class ReviewRequest(BaseModel):
    """The page's only request while it reviews. With no steps, it is the heartbeat."""

    document: str
    #: Who took the steps. Somebody else may have signed in on this browser since.
    account: str
    steps: list[Step] = Field([], max_length=50)
    #: The digest of each part of the view that the page has.
    known: dict[str, str] = {}
    #: Whether the page only fetches the document, and does not show it yet.
    ahead: bool = False


@blueprint.get(f"/<edition>/{STRINGS}")
def strings(edition: str) -> ResponseReturnValue:
    return plugin_strings(str(get_locale()))


@blueprint.get("/<edition>/<path:name>")
def file(edition: str, name: str) -> ResponseReturnValue:
    return send_from_directory(STATIC, name, max_age=YEAR)


@blueprint.post("/review")
def review() -> ResponseReturnValue:
    """Apply steps in order. The answer has the refusals, the changed parts of the view, and the next document."""
    try:
        body = ReviewRequest.model_validate_json(request.get_data())
    except ValidationError:
        abort(400, Message("The server cannot read this request. Reload the page."))
    if body.account != current_account().name:
        abort(401, Message("Sign in first."))
    collection, name = document_or_404(body.document)
    editor = partial(relay_late_edit, current_sidecar(), current_account()) if current_sidecar().brat else None
    batch, next_name = apply_steps(collection, name, body.steps, body.account, editor), None
    refused = {step: error.message for step, error in batch.refusals.items()}
    if batch.reached:
        current_sidecar().runner(collection.name).notice(batch.reached)
    parts = view(collection, name, body.account, patience=PATIENCE, read=batch.documents, ahead=body.ahead)
    if any(step.kind in ("done", "next") and step.id not in refused for step in body.steps):
        next_name = claim_next(collection, name, body.account)
    return {
        "refused": refused,
        "disputed": [step for step, error in batch.refusals.items() if isinstance(error, Disagreement)],
        "moves": {
            step: {"message": move.message, "path": f"{collection.name}/{move.document}", "entity": move.entity}
            for step, move in batch.moves.items()
        },
        "parts": changed_parts(parts, body.known),
        "next": next_name and f"{collection.name}/{next_name}",
    }


@blueprint.get("/ahead")
def documents_ahead() -> ResponseReturnValue:
    """Documents for several annotators are left out, since a place among those has to be claimed."""
    collection, name = document_or_404(request.args["document"])
    waiting = (
        f"{collection.name}/{row.name}"
        for row in Workload(collection).candidates(current_account().name)
        if row.name != name and not collection.is_for_several(row.id)
    )
    return {"paths": [*islice(waiting, AHEAD)]}


@blueprint.get("/types")
def entity_types() -> ResponseReturnValue:
    """The types as Brat reads them in a document's folder, without its list of that folder's documents."""
    document_or_404(request.args["document"])
    folder = request.args["document"].strip("/").rpartition("/")[0]
    params = {"action": "getCollectionInformation", "collection": f"/{folder}/", "protocol": "1"}
    return {"types": json.loads(relay(current_sidecar(), params, current_account()).body).get("entity_types", [])}


@blueprint.get("/guidelines")
def collection_guidelines() -> ResponseReturnValue:
    return {"text": guidelines(document_or_404(request.args["document"])[0])}
