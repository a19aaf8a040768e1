"""A collection's entity types."""

import re
from zlib import crc32

from flask import Blueprint, Response, request, url_for
from flask.typing import ResponseReturnValue

from brat_plugin.config.writing import KEYS
from ner.errors import UserError
from ner.messages import Message, joined
from server.management import entity_types
from server.management.retyping import count_types
from server.project import Collection
from server.web.dashboard.forms import form_edits, notify_conflicts, shown_values
from server.web.dashboard.menus import MenuItem, add_to_menu
from server.web.dashboard.pages import (
    notify,
    notify_binned,
    notify_on_error,
    redirect_to_same_page,
    render_collection_page,
)
from server.web.guard import collection_or_404, current_account, current_sidecar, lead_only
from server.web.headers import YEAR

blueprint = Blueprint("types", __name__)
add_to_menu(blueprint, MenuItem(Message("Entity types"), 95))

#: What the colour's field shows where `visual.conf` gives none that it can hold.
_GREY = "#dddddd"


@blueprint.get("/types/<path:name>")
@lead_only
def page(name: str) -> ResponseReturnValue:
    collection = collection_or_404(name)
    values = {"types": collection.types(), "counts": count_types(collection), "fields": _form_fields(collection)}
    return render_collection_page("corpus/types.html", collection, keys=KEYS, limits=entity_types, **values)


@blueprint.post("/types/<path:name>")
@lead_only
def change(name: str) -> ResponseReturnValue:
    collection = collection_or_404(name)
    with notify_on_error():
        match request.form["action"]:
            case "add":
                entity_types.add_type(collection, kind := request.form["new"].strip())
                notify(Message("The type %(type)s is added.", type=kind))
            case "save":
                _save_descriptions(collection)
            case action:
                with current_sidecar().paused(name):
                    _change_spans(collection, action)
    return redirect_to_same_page()


@blueprint.get("/colours/<path:name>")
def colours(name: str) -> ResponseReturnValue:
    """A style sheet, since pages may hold no styles. Its address changes with its content."""
    headers = {"Cache-Control": f"private, max-age={YEAR}"}
    return Response(_colour_rules(collection_or_404(name)), headers=headers, mimetype="text/css")


@blueprint.app_template_global()
def colours_url(collection: Collection) -> str:
    return url_for("types.colours", name=collection.name, edition=crc32(_colour_rules(collection).encode()))


def _colour_rules(collection: Collection) -> str:
    try:
        types = entity_types.entity_types(collection).values()
    except UserError:  # Problems reports it.
        return ""
    return "".join(
        f".type-{kind.name} {{ --type: color-mix(in srgb, {kind.colour} 55%, white); }}\n"
        for kind in types
        if re.fullmatch(r"#?\w+", kind.colour)
    )


def _change_spans(collection: Collection, action: str) -> None:
    kind, author = request.form["type"], current_account().name
    if action == "rename":
        entity_types.rename_type(collection, kind, new := request.form["new"].strip(), author)
        notify(Message("%(old)s is now called %(new)s.", old=kind, new=new))
        return
    into = request.form["into"] if action == "merge" else ""
    entry = entity_types.remove_type(collection, kind, into, author)
    merged = Message("%(type)s is merged into %(other)s.", type=kind, other=into)
    said = [merged if into else Message("%(type)s is removed, with its spans.", type=kind)]
    if lists := entry.details["lists"]:
        said.append(Message("The word lists that need it are in the bin with it: %(names)s.", names=lists))
    notify_binned(joined(said), entry)


def _save_descriptions(collection: Collection) -> None:
    with collection.project.locks.hold("management"):
        stored = _form_fields(collection_or_404(collection.name))
        sent = {field: " ".join(request.form[field].splitlines()).strip() for field in shown_values()}
        keys = [key for field, key in sent.items() if field.startswith("key:") and key]
        if twice := next((key for key in keys if keys.count(key) > 1), None):
            raise UserError("Two types cannot share the key %(key)s. Nothing was saved.", key=twice)
        changes, conflicts = form_edits(sent, stored)
        for field, value in changes.items():
            part, kind = field.split(":")
            entity_types.describe_type(collection, kind, **{part: value})
    if not conflicts:
        notify(Message("The types are saved. Annotators see that once they reload Brat."))
    notify_conflicts(list(dict.fromkeys(field.partition(":")[2] for field in conflicts)))


def _form_fields(collection: Collection) -> dict[str, str]:
    fields: dict[str, str] = {}
    for name, colour, key, guidance in entity_types.entity_types(collection).values():
        colour = colour.lower() if entity_types.COLOUR.fullmatch(colour) else _GREY
        fields |= {f"colour:{name}": colour, f"key:{name}": key, f"guidance:{name}": guidance}
    return fields
