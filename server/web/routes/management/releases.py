"""Making releases, and downloading them again."""

from flask import Blueprint, redirect, request, url_for
from flask.typing import ResponseReturnValue

from ner.errors import UserError
from ner.messages import Message
from server.exporting.splits import DEFAULT_SHARES
from server.releases import store
from server.releases.dataset import LICENCES
from server.releases.publishing import create_release
from server.training import held_out
from server.web.dashboard.forms import submit_once, take_result
from server.web.dashboard.menus import MenuItem, add_to_menu
from server.web.dashboard.pages import notify, notify_on_error, paginate, render_collection_page
from server.web.downloads import release_download
from server.web.guard import collection_or_404, current_account, lead_only

blueprint = Blueprint("releases", __name__)
add_to_menu(blueprint, MenuItem(Message("Releases"), 92))


@blueprint.get("/releases/<path:name>")
@lead_only
def page(name: str) -> ResponseReturnValue:
    collection, releases = collection_or_404(name), []
    with notify_on_error():
        releases = store.releases(collection)
    last = releases[0] if releases else None
    fields = {"language": last.language, "licence": last.licence, "shares": last.shares} if last else {}
    values = {
        "fields": {"shares": DEFAULT_SHARES} | fields | request.form.to_dict(),
        "pinned": len(held_out.pinned_names(collection)),
        "result": take_result(),
    }
    return render_collection_page(
        "management/releases.html", collection, releases=releases, licences=LICENCES, **values
    )


@blueprint.post("/releases/<path:name>")
@lead_only
def create(name: str) -> ResponseReturnValue:
    collection, form = collection_or_404(name), request.form

    def make() -> dict[str, object]:
        release, notes = create_release(
            collection,
            form["version"].strip(),
            language=form["language"],
            licence=form["licence"],
            shares=form["shares"].strip(),
            author=current_account().name,
        )
        return {"release": release, "notes": notes}

    try:
        return submit_once(make)
    except UserError as error:
        notify(error.message, failed=True)
        return page(name)


@blueprint.get("/release/<version>/<path:name>")
@lead_only
def download(name: str, version: str) -> ResponseReturnValue:
    with notify_on_error():
        return release_download(collection_or_404(name), version)
    return redirect(url_for(".page", name=name))


@blueprint.get("/changes/<version>/<path:name>")
@lead_only
def changes(name: str, version: str) -> ResponseReturnValue:
    collection = collection_or_404(name)
    with notify_on_error():
        release = store.find(collection, version)
        found = paginate(release.changes(), 100)
        return render_collection_page("management/changes.html", collection, release=release, page=found)
    return redirect(url_for(".page", name=name))
