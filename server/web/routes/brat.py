"""Brat's page, its static files and its one endpoint, behind our login and our locks."""

from pathlib import Path

from flask import Blueprint, Response, abort, jsonify, request, send_from_directory
from flask.typing import ResponseReturnValue
from flask_babel import gettext
from markupsafe import escape

from brat_plugin.process import PAGE, STATIC_PATHS
from ner.errors import UserError
from server.live.relay import relay
from server.web.guard import account, sidecar

blueprint = Blueprint("brat", __name__)


def _root() -> Path:
    return sidecar().brat_root or abort(404, gettext("This server only watches. Open your own Brat to annotate."))


@blueprint.get(f"/{PAGE}")
def page() -> ResponseReturnValue:
    return Response((_root() / PAGE).read_bytes(), mimetype="application/xhtml+xml")


@blueprint.get("/favicon.ico", defaults={"top": "", "rest": "favicon.ico"})
@blueprint.get("/<any(client, static):top>/<path:rest>")
def static_file(top: str, rest: str) -> ResponseReturnValue:
    path = f"{top}/{rest}".lstrip("/")
    if not STATIC_PATHS.fullmatch(path):
        abort(404)
    return send_from_directory(_root(), path, max_age=86400)


@blueprint.route("/ajax.cgi", methods=["GET", "POST"])
def ajax() -> ResponseReturnValue:
    _root()
    params = request.values.to_dict()
    try:
        reply = relay(sidecar(), params, account(), may_edit=request.method == "POST")
    except UserError as error:
        # In the form that Brat's client shows to the annotator. It takes a message for markup.
        return jsonify(action=params.get("action"), exception="refused", messages=[[escape(error), "error", -1]])
    return Response(reply.body, headers=reply.headers)
