"""The values, filters and tests that templates may use."""

import re
import secrets
import zlib
from datetime import datetime
from functools import cache
from itertools import count
from pathlib import Path
from urllib.parse import urlencode

from babel import Locale
from flask import Flask, current_app, g, request
from flask_babel import format_decimal, get_locale

from brat_plugin.config.declarations import declarable
from ner.messages import Message
from server.web.catalogue.languages import LANGUAGES, render_message
from server.web.dashboard.links import brat_url
from server.web.dashboard.menus import menu_groups, menu_items
from server.web.dashboard.pages import current_path
from server.web.guard import current_sidecar

_TRADITIONAL = re.compile("[\u1820-\u18aa]")


def set_up_templates(app: Flask) -> None:
    app.url_defaults(_add_static_checksum)
    templates = app.jinja_env
    templates.globals.update(
        language=get_locale,
        languages={code: (Locale.parse(code).display_name or code).capitalize() for code in LANGUAGES},
        is_lead=lambda: bool(g.get("account")) and g.account.role == "lead",
        brat_link=lambda path, focus="": brat_url(path, str(_printable(focus))) if current_sidecar().brat else None,
        with_query=lambda **changes: "?" + urlencode(request.args.to_dict() | changes),
        current_path=current_path,
        menu_items=menu_items,
        menu_groups=menu_groups,
        random_key=secrets.token_urlsafe,
        axis_ticks=_axis_ticks,
        percent=lambda part, whole: f"{100 * part / whole:.1f}%",
    )
    templates.filters.update(
        local_time=lambda seconds: datetime.fromtimestamp(seconds).astimezone(),
        number=format_decimal,
        capitalised=_capitalised,
        one_decimal=lambda value: format_decimal(value, "0.0"),
        colour=lambda kind: f"type-{kind}" if declarable(kind) else "",
    )
    templates.tests["traditional"] = _TRADITIONAL.search
    templates.finalize = _printable


def _axis_ticks(largest: int) -> range:
    """A few round numbers from 0 that reach the largest."""
    steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    step = next(step for step in steps if 6 * step >= largest)
    return range(0, max(largest, 1) + step, step)


def _capitalised(message: Message) -> str:
    """A message that starts with a parameter, such as a collection's name, stays as it is."""
    text = render_message(message)
    return text if message.id.startswith("%") else text[:1].upper() + text[1:]


def _printable(value: object) -> object:
    """Translate a message, and replace the surrogates that stand for bytes of an `.ann` which are not UTF-8."""
    if isinstance(value, Message):
        value = render_message(value)
    return type(value)(value.encode(errors="replace").decode()) if isinstance(value, str) else value


def _add_static_checksum(endpoint: str, values: dict[str, object]) -> None:
    """Styles and scripts get another address when they change, so a slow link need never ask whether they have."""
    if endpoint == "static":
        values["edition"] = _checksum(Path(current_app.static_folder or "", str(values["filename"])))


@cache
def _checksum(path: Path) -> int:
    return zlib.crc32(path.read_bytes())
