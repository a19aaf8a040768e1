"""The first page: every collection that the account may open."""

from flask import Blueprint, render_template
from flask.typing import ResponseReturnValue

from server.status import collection_status
from server.web.guard import sidecar, visible_collections

blueprint = Blueprint("overview", __name__)


@blueprint.get("/")
def page() -> ResponseReturnValue:
    statuses = {collection.name: collection_status(collection) for collection in visible_collections()}
    return render_template("overview.html", statuses=statuses, trouble=sidecar().trouble)
