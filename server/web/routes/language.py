"""Choosing the language of the pages."""

from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue

from server.web.catalogue.languages import COOKIE, LANGUAGES
from server.web.dashboard.pages import redirect_back
from server.web.guard import public
from server.web.headers import YEAR

blueprint = Blueprint("language", __name__)


@blueprint.post("/language")
@public
def choose() -> ResponseReturnValue:
    if (chosen := request.form["language"]) not in LANGUAGES:
        abort(404)
    response = redirect_back()
    response.set_cookie(COOKIE, chosen, max_age=YEAR, path=request.script_root or "/", samesite="Lax")
    return response
