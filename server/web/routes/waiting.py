"""The source names that wait for a type, and those that have been given one."""

from flask import Blueprint, request
from flask.typing import ResponseReturnValue
from flask_babel import ngettext

from server.suggestions.typed_names import type_names, typed_names
from server.suggestions.untyped_names import first_places, parallel_task, waiting_names
from server.team.listing import matching
from server.web.forms import form_edits, tell_conflicts
from server.web.guard import collection_named, lead_only, sidecar
from server.web.pages import collection_page, paged, same_page, tell, telling_refusals

blueprint = Blueprint("waiting", __name__)

#: Starts the field of each name, and the value of each answer: `=Paul` is `=Person`, `=` for no name, or `later`.
_MARK = "="


@blueprint.get("/waiting/<path:name>")
@lead_only
def page(name: str) -> ResponseReturnValue:
    collection = collection_named(name)
    parallel_task(collection)
    typed, search = typed_names(collection), request.args.get("search", "")
    if request.args.get("show") == "typed":
        names = paged(matching(typed, search), 30)
        return collection_page(
            "waiting.html", collection, page=names, typed={each: typed[each] for each in names.items}
        )
    waiting = {each.name: each for each in waiting_names(collection)}
    names = paged(matching(waiting, search), 30)
    places = first_places(collection, [waiting[each] for each in names.items])
    return collection_page("waiting.html", collection, page=names, typed={}, waiting=waiting, places=places)


@blueprint.post("/waiting/<path:name>")
@lead_only
def give_types(name: str) -> ResponseReturnValue:
    collection = collection_named(name)
    answers = {
        field[1:]: value[1:] if value[:1] == _MARK else None
        for field, value in request.form.items()
        if field[:1] == _MARK
    }
    with telling_refusals():
        with collection.project.locks.hold(f"names of {name}"):
            edits = form_edits(answers, typed_names(collection))
            type_names(collection, edits.to_save)
        sidecar().runner(name).check()
        tell(ngettext("%(num)d answer is saved.", "%(num)d answers are saved.", len(edits.to_save)))
        tell_conflicts(edits.conflicts)
    return same_page()
