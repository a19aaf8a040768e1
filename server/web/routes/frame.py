"""What every page shares: its language, its styles, and the values and filters that templates may use."""

import re
import zlib
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import cast
from urllib.parse import urlencode

from babel import Locale
from flask import Blueprint, Flask, Response, abort, current_app, g, request
from flask.blueprints import BlueprintSetupState
from flask.typing import ResponseReturnValue
from flask_babel import format_decimal, get_locale

from ner.messages import Message
from ner.types import Types
from server.web.guard import public, sidecar
from server.web.languages import COOKIE, LANGUAGES, shown, translate
from server.web.links import brat_url
from server.web.pages import go_back, here

blueprint = Blueprint("frame", __name__)

_YEAR = 365 * 86400
_TRADITIONAL = re.compile("[\u1820-\u18aa]")
_COLOURED = Types(("per", "loc", "org", "misc"))


@blueprint.record_once
def _set_up(state: BlueprintSetupState) -> None:
    translate(cast(Flask, state.app))
    templates = state.app.jinja_env
    templates.globals.update(
        language=get_locale,
        languages={code: (Locale.parse(code).display_name or code).capitalize() for code in LANGUAGES},
        is_lead=lambda: bool(g.get("account")) and g.account.role == "lead",
        brat_link=lambda path, focus="": brat_url(path, str(_writable(focus))) if sidecar().brat else None,
        with_query=lambda **changes: "?" + urlencode(request.args.to_dict() | changes),
        here=here,
        ticks=_ticks,
        share=lambda part, whole: f"{100 * part / whole:.1f}%",
    )
    templates.filters.update(
        moment=lambda seconds: datetime.fromtimestamp(seconds).astimezone(),
        number=format_decimal,
        measure=lambda value: format_decimal(value, "0.0"),
        colour=lambda kind: _COLOURED.resolve(kind) or "",
    )
    templates.tests["traditional"] = _TRADITIONAL.search
    templates.finalize = _writable


def _ticks(largest: int) -> range:
    """A few round numbers from 0 that reach the largest."""
    steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    step = next(step for step in steps if 6 * step >= largest)
    return range(0, max(largest, 1) + step, step)


def _writable(value: object) -> object:
    """Bytes of an `.ann` that are not UTF-8 are held as surrogates, which no page can carry."""
    if isinstance(value, Message):
        value = shown(value)
    return type(value)(value.encode(errors="replace").decode()) if isinstance(value, str) else value


@blueprint.app_url_defaults
def _name_edition(endpoint: str, values: dict[str, object]) -> None:
    """Styles and scripts get another address when they change, so a slow link need never ask whether they have."""
    if endpoint == "static":
        values["edition"] = zlib.crc32(Path(current_app.static_folder or "", str(values["filename"])).read_bytes())


@blueprint.after_app_request
def _keep_edition(response: Response) -> Response:
    if request.endpoint == "static" and "edition" in request.args and response.status_code == 200:
        response.headers["Cache-Control"] = f"private, max-age={_YEAR}"
    return response


@blueprint.post("/language")
@public
def choose_language() -> ResponseReturnValue:
    if (chosen := request.form["language"]) not in LANGUAGES:
        abort(404)
    response = go_back()
    response.set_cookie(COOKIE, chosen, max_age=_YEAR, path=request.script_root or "/", samesite="Lax")
    return response
