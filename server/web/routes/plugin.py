"""The plugin's files, and what it asks of the sidecar. A document is named by its path in the data directory."""

from flask import Blueprint, abort, request, send_from_directory
from flask.typing import ResponseReturnValue
from flask_babel import get_locale, gettext
from pydantic import BaseModel, Field, ValidationError

from brat_plugin.install import STATIC, STRINGS
from ner.errors import UserError
from server.annotation.places import MAX_PLACES, places
from server.annotation.steps import PATIENCE, Step, apply_step, claim_next
from server.annotation.view import news, view
from server.faults import explain
from server.team.guidelines import guidelines
from server.web.guard import account, document_at, sidecar
from server.web.languages import shown
from server.web.strings import plugin_strings

blueprint = Blueprint("plugin", __name__, url_prefix="/plugin")

_A_YEAR = 365 * 86400


class Exchange(BaseModel):
    """The page's only request while it reviews. With no steps, it is the heartbeat."""

    document: str
    #: Who took the steps. Somebody else may have signed in on this browser since.
    account: str
    steps: list[Step] = Field([], max_length=50)
    #: The digest of each part of the view that the page has.
    known: dict[str, str] = {}


@blueprint.get(f"/<edition>/{STRINGS}")
def strings(edition: str) -> ResponseReturnValue:
    return plugin_strings(str(get_locale()))


@blueprint.get("/<edition>/<name>")
def file(edition: str, name: str) -> ResponseReturnValue:
    return send_from_directory(STATIC, name, max_age=_A_YEAR)


@blueprint.post("/review")
def review() -> ResponseReturnValue:
    """Take steps in order. Answers why any was refused, what is new in the view, and where to go on, if asked."""
    try:
        asked = Exchange.model_validate_json(request.get_data())
    except ValidationError:
        abort(400, gettext("The server cannot read this request. Reload the page."))
    if asked.account != account().name:
        abort(401, gettext("Sign in first."))
    collection, name = document_at(asked.document)
    refused: dict[str, str] = {}
    reached, onward = set(), None
    for step in asked.steps:
        if step.kind == "done" and refused:
            # It would vouch for a document that lacks one of the annotator's decisions.
            refused[step.id] = next(iter(refused.values()))
            continue
        try:
            reached |= apply_step(collection, name, step, asked.account)
        except UserError as error:
            refused[step.id] = shown(explain(error))
    if reached:
        sidecar().runner(collection.name).notice(reached)
    parts = view(collection, name, asked.account, patience=PATIENCE)
    if any(step.kind in ("done", "next") and step.id not in refused for step in asked.steps):
        onward = claim_next(collection, name, asked.account)
    return {"refused": refused, "parts": news(parts, asked.known), "next": onward and f"{collection.name}/{onward}"}


@blueprint.get("/places")
def name_places() -> ResponseReturnValue:
    collection, name = document_at(request.args["document"])
    found = places(collection, request.args["words"].strip() or abort(400), name)
    return {"places": [place._asdict() for place in found], "more": len(found) == MAX_PLACES, "here": name}


@blueprint.get("/guidelines")
def collection_guidelines() -> ResponseReturnValue:
    return {"text": guidelines(document_at(request.args["document"])[0])}
