"""Giving types to the source side's names that nobody has labelled."""

from functools import partial

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from ner.messages import Message, plural
from server.suggestions.typed_names import type_names, typed_names
from server.suggestions.untyped_names import contradicted_answers, first_occurrences, parallel_task, waiting_names
from server.team.listing import matching
from server.web.dashboard.forms import form_edits, notify_conflicts
from server.web.dashboard.menus import MenuItem, add_to_menu
from server.web.dashboard.pages import notify, notify_on_error, paginate, redirect_to_same_page, render_collection_page
from server.web.guard import collection_or_404, current_sidecar, lead_only

blueprint = Blueprint("untyped_names", __name__)
add_to_menu(
    blueprint, MenuItem(Message("Names without a type"), 30, applies_to=lambda collection: collection.task.is_parallel)
)

#: The prefix of each name's field, and of each answer's value: `=Paul` is `=Person`, `=` for no name, or `later`.
_PREFIX = "="


@blueprint.get("/waiting/<path:name>")
@lead_only
def page(name: str) -> ResponseReturnValue:
    collection = collection_or_404(name)
    parallel_task(collection)
    typed, search = typed_names(collection), request.args.get("search", "")
    render = partial(
        render_collection_page, "curation/untyped_names.html", collection, contradicted=contradicted_answers(collection)
    )
    if request.args.get("show") == "typed":
        names = paginate(matching(typed, search), 30)
        return render(page=names, typed={each: typed[each] for each in names.items})
    untyped = {each.name: each for each in waiting_names(collection)}
    names = paginate(matching(untyped, search), 30)
    places = first_occurrences(collection, [untyped[each] for each in names.items])
    return render(page=names, typed={}, untyped=untyped, places=places)


@blueprint.post("/waiting/<path:name>")
@lead_only
def save_types(name: str) -> ResponseReturnValue:
    collection = collection_or_404(name)
    answers = {
        field[1:]: value[1:] if value[:1] == _PREFIX else None
        for field, value in request.form.items()
        if field[:1] == _PREFIX
    }
    with notify_on_error():
        with collection.project.locks.hold(f"names of {name}"):
            edits = form_edits(answers, typed_names(collection))
            type_names(collection, edits.to_save)
        current_sidecar().runner(name).check()
        notify(plural("%(count)s answer is saved.", "%(count)s answers are saved.", len(edits.to_save)))
        notify_conflicts(edits.conflicts)
    return redirect_to_same_page()
