"""The JSON API, which docs/api.md describes."""

from typing import Any, TypeVar

from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue
from pydantic import BaseModel, ConfigDict, ValidationError

from server.project import Collection
from server.status import collection_status
from server.web.downloads import export_download
from server.web.guard import collection_named, lead_only, sidecar, visible_collections
from server.web.pages import troubles

blueprint = Blueprint("api", __name__, url_prefix="/api/v1")

#: Tagging holds up a collection's suggestions, so one request may bring only so much.
MAX_LINES, MAX_CHARACTERS = 10_000, 1_000_000


class Train(BaseModel):
    model_config = ConfigDict(extra="forbid")

    full: bool = False


class Tag(BaseModel):
    model_config = ConfigDict(extra="forbid")

    lines: list[str]


Body = TypeVar("Body", Train, Tag)


@blueprint.get("/status")
def status() -> ResponseReturnValue:
    return {"collections": {each.name: _status(each) for each in visible_collections()}}


@blueprint.get("/status/<path:name>")
def status_of(name: str) -> ResponseReturnValue:
    return _status(collection_named(name))


@blueprint.post("/train/<path:name>")
@lead_only
def train(name: str) -> ResponseReturnValue:
    collection = collection_named(name)
    sidecar().runner(name).trainer.request(full=_body(Train).full, asked=True)
    return _status(collection), 202


@blueprint.get("/export/<path:name>")
@lead_only
def export(name: str) -> ResponseReturnValue:
    return export_download(collection_named(name))


@blueprint.post("/tag/<path:name>")
def tag(name: str) -> ResponseReturnValue:
    collection, lines = collection_named(name), _body(Tag).lines
    if len(lines) > MAX_LINES or sum(map(len, lines)) > MAX_CHARACTERS:
        abort(413, f"Send at most {MAX_LINES:,} lines and {MAX_CHARACTERS:,} characters at a time.")
    tagged = [
        {
            "text": line,
            "label": [each.span for each in found],
            "confidence": [round(each.confidence, 3) for each in found],
        }
        for line, found in zip(lines, sidecar().runner(collection.name).tag(lines), strict=True)
    ]
    return {"lines": tagged}


def _status(collection: Collection) -> dict[str, Any]:
    # Before the ledger is read, so that a round which is said to be over has left its model there.
    training = sidecar().runner(collection.name).trainer.status
    return collection_status(collection) | {"training": training._asdict(), "troubles": troubles(collection)}


def _body(shape: type[Body]) -> Body:
    try:
        return shape.model_validate_json(request.get_data().removeprefix(b"\xef\xbb\xbf") or b"{}")
    except ValidationError as error:
        first = error.errors()[0]
        abort(400, f"The body is wrong at `{'.'.join(map(str, first['loc'])) or 'its top'}`. {first['msg']}.")
