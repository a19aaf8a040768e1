"""The JSON API, which docs/api.md describes."""

from typing import Any, TypeVar

from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue
from pydantic import BaseModel, ConfigDict, ValidationError

from ner.messages import Message
from server.project import Collection
from server.status import collection_status
from server.web.dashboard.pages import runner_errors
from server.web.downloads import export_download, release_download
from server.web.guard import collection_or_404, current_sidecar, lead_only, visible_collections

blueprint = Blueprint("api", __name__, url_prefix="/api/v1")

#: Tagging holds up a collection's suggestions, so one request may bring only so much.
MAX_LINES, MAX_CHARACTERS = 10_000, 1_000_000


class TrainRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    full: bool = False


class TagRequest(BaseModel):
    model_config = ConfigDict(extra="forbid")

    lines: list[str]


Body = TypeVar("Body", TrainRequest, TagRequest)


@blueprint.get("/status")
def status() -> ResponseReturnValue:
    return {"collections": {each.name: _status(each) for each in visible_collections()}}


@blueprint.get("/status/<path:name>")
def status_of(name: str) -> ResponseReturnValue:
    return _status(collection_or_404(name))


@blueprint.post("/train/<path:name>")
@lead_only
def train(name: str) -> ResponseReturnValue:
    collection = collection_or_404(name)
    current_sidecar().runner(name).trainer.request(full=_parse_body(TrainRequest).full, asked=True)
    return _status(collection), 202


@blueprint.get("/export/<path:name>")
@lead_only
def export(name: str) -> ResponseReturnValue:
    return export_download(collection_or_404(name))


@blueprint.get("/release/<path:name>")
@lead_only
def release(name: str) -> ResponseReturnValue:
    return release_download(collection_or_404(name), request.args.get("version", ""))


@blueprint.post("/tag/<path:name>")
def tag(name: str) -> ResponseReturnValue:
    collection, lines = collection_or_404(name), _parse_body(TagRequest).lines
    if len(lines) > MAX_LINES or sum(map(len, lines)) > MAX_CHARACTERS:
        abort(
            413,
            Message(
                "Send at most %(lines)s lines and %(characters)s characters at a time.",
                lines=MAX_LINES,
                characters=MAX_CHARACTERS,
            ),
        )
    lines = [*map(collection.task.to_unicode, lines)]
    tagged = [
        {
            "text": line,
            "label": [each.span for each in found],
            "confidence": [round(each.confidence, 3) for each in found],
        }
        for line, found in zip(lines, current_sidecar().runner(collection.name).tag(lines), strict=True)
    ]
    return {"lines": tagged}


def _status(collection: Collection) -> dict[str, Any]:
    # Before the ledger is read, so that a round which is said to be over has left its model there.
    training = current_sidecar().runner(collection.name).trainer.status._asdict()
    training |= {key: training[key] or "" for key in ("stage", "outcome")}
    return collection_status(collection) | {"training": training, "troubles": runner_errors(collection)}


def _parse_body(model: type[Body]) -> Body:
    try:
        return model.model_validate_json(request.get_data().removeprefix(b"\xef\xbb\xbf") or b"{}")
    except ValidationError as error:
        first = error.errors()[0]
        field = ".".join(map(str, first["loc"])) or Message("its top")
        abort(400, Message("The body is wrong at `%(field)s`.", field=field, terminal=f"{first['msg']}."))
