"""The first page: every collection with its progress."""

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue

from brat_plugin.config.writing import USUAL_COLOURS
from ner.messages import Message
from server.status import collection_status
from server.tasks import TASKS, task_class
from server.web.dashboard.menus import MenuItem, add_to_menu
from server.web.dashboard.pages import count_problems
from server.web.guard import current_sidecar, visible_collections

blueprint = Blueprint("overview", __name__)
add_to_menu(blueprint, MenuItem(Message("Collections"), 10, "project"))


@blueprint.get("/")
def page() -> ResponseReturnValue:
    cards = [(each, collection_status(each)) for each in visible_collections()]
    tasks = {name: task_class(name).title for name in TASKS}
    return render_template(
        "annotators/overview.html",
        cards=cards,
        count_problems=count_problems,
        tasks=tasks,
        usual_types=USUAL_COLOURS,
        project_error=current_sidecar().trouble,
    )
