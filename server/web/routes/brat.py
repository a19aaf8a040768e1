"""Brat's page, its static files and its one endpoint, behind our login and our locks."""

import hashlib
from functools import cache
from io import BytesIO
from pathlib import Path

from flask import Blueprint, Response, abort, jsonify, request, send_file, send_from_directory
from flask.typing import ResponseReturnValue
from markupsafe import escape

from brat_plugin.client import COMPARISON_PAGE, PATCHES, apply_patches, check_patches
from brat_plugin.host.process import PAGE, READ_ONLY_ACTIONS, STATIC_PATHS
from brat_plugin.install import plugin_version, with_plugin
from ner.errors import UserError
from ner.messages import Message
from server.annotation.seen import Disagreement
from server.faults import EXPECTED_ERRORS, explain
from server.live.relay import relay
from server.web.catalogue.languages import render_message
from server.web.guard import current_account, current_sidecar

blueprint = Blueprint("brat", __name__)

_DAY = 86400
_plugin_version = cache(plugin_version)
#: The actions that write nothing, not even outside the data directory.
_GET_ACTIONS = READ_ONLY_ACTIONS - {"saveConf", "storeSVG", "logAnnotatorAction"} | {"downloadCollection"}
#: The failures after which Brat's client goes back to its list of documents, or stops moving a span.
_EXCEPTIONS = {
    "getDocument": "unableToReadTextFile",
    "getCollectionInformation": "collectionNotAccessible",
    "createSpan": "spanOffsetOverlapError",
}


def _brat_root() -> Path:
    return current_sidecar().brat_root or abort(
        404, Message("This server only watches. Open your own Brat to annotate.")
    )


@blueprint.get(f"/{PAGE}")
def page() -> ResponseReturnValue:
    return _with_plugin(PAGE)


@blueprint.get(f"/{COMPARISON_PAGE}")
def comparison_page() -> ResponseReturnValue:
    return _with_plugin(COMPARISON_PAGE)


def _with_plugin(path: str) -> Response:
    check_patches(_brat_root())
    page = apply_patches(path, (_brat_root() / path).read_text("utf-8")).encode()
    return Response(
        with_plugin(page, f"plugin/{_plugin_version()}", current_account().name), mimetype="application/xhtml+xml"
    )


@blueprint.get("/favicon.ico", defaults={"top": "", "rest": "favicon.ico"})
@blueprint.get("/<any(client, static):top>/<path:rest>")
def static_file(top: str, rest: str) -> ResponseReturnValue:
    path = f"{top}/{rest}".lstrip("/")
    if not STATIC_PATHS.fullmatch(path):
        abort(404)
    if path not in PATCHES:
        return send_from_directory(_brat_root(), path, max_age=_DAY)
    script = apply_patches(path, (_brat_root() / path).read_text("utf-8")).encode()
    return send_file(BytesIO(script), "text/javascript", max_age=_DAY, etag=hashlib.sha256(script).hexdigest()[:16])


@blueprint.route("/ajax.cgi", methods=["GET", "POST"])
def ajax() -> ResponseReturnValue:
    _brat_root()
    params = request.values.to_dict()
    action = params.get("action", "")
    try:
        # Another site can make a browser follow a link, so a link changes nothing.
        if request.method != "POST" and action not in _GET_ACTIONS:
            raise UserError("Brat's action “%(action)s” must be sent with POST.", action=action)
        reply = relay(current_sidecar(), params, current_account())
    except EXPECTED_ERRORS as error:
        # In the form that Brat's client shows until it is dismissed. It takes a message for markup.
        messages = [[escape(render_message(explain(error))), "error", -1]]
        # The plugin sends a disputed edit again as a step, so that its author chooses whose decision stands.
        disputed = isinstance(error, Disagreement)
        return jsonify(action=action, exception=_EXCEPTIONS.get(action, True), messages=messages, disputed=disputed)
    return Response(reply.body, headers=reply.headers)
