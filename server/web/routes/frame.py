"""What every page shares: its language, and the values that templates may use."""

from datetime import datetime

from babel import Locale
from flask import Blueprint, abort, g, redirect, request, url_for
from flask.blueprints import BlueprintSetupState
from flask.typing import ResponseReturnValue
from flask_babel import get_locale

from server.web.guard import public, sidecar
from server.web.languages import COOKIE, LANGUAGES, translate
from server.web.links import brat_url

blueprint = Blueprint("frame", __name__)

_YEAR = 365 * 86400


@blueprint.record_once
def _set_up(state: BlueprintSetupState) -> None:
    translate(state.app)
    state.app.jinja_env.trim_blocks = state.app.jinja_env.lstrip_blocks = True
    state.app.jinja_env.globals.update(
        language=get_locale,
        languages={code: (Locale.parse(code).display_name or code).capitalize() for code in LANGUAGES},
        is_lead=lambda: bool(g.get("account")) and g.account.role == "lead",
        brat_link=lambda path, focus="": brat_url(path, focus) if sidecar().brat else None,
    )


@blueprint.app_template_filter()
def moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds).astimezone()


@blueprint.post("/language")
@public
def choose_language() -> ResponseReturnValue:
    if (chosen := request.form["language"]) not in LANGUAGES:
        abort(404)
    onward = request.form.get("next", "").lstrip("/\\")
    response = redirect(url_for("overview.page") + (onward if onward.isprintable() else ""))
    response.set_cookie(COOKIE, chosen, max_age=_YEAR, path=request.script_root or "/", samesite="Lax")
    return response
