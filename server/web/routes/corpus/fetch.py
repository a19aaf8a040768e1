"""Fetching a public corpus."""

from flask import Blueprint, abort, current_app, render_template, request
from flask.blueprints import BlueprintSetupState
from flask.typing import ResponseReturnValue

from server.importing.public_corpora import CORPORA
from server.live.sidecar import Sidecar
from server.management.downloads import Downloader
from server.web.dashboard.pages import notify_on_error, redirect_to_same_page
from server.web.guard import current_sidecar, lead_only

blueprint = Blueprint("fetch", __name__)


@blueprint.record_once
def _add_downloader(state: BlueprintSetupState) -> None:
    sidecar: Sidecar = state.app.extensions["sidecar"]
    state.app.extensions["downloader"] = Downloader(
        sidecar.project, lambda name: sidecar.runner(name).trainer.request(asked=True)
    )


@blueprint.get("/fetch")
@lead_only
def page() -> ResponseReturnValue:
    collections = current_sidecar().project.collections
    return render_template("corpus/fetch.html", corpora=CORPORA, download=_downloader().latest, collections=collections)


@blueprint.get("/fetch/progress")
@lead_only
def progress() -> ResponseReturnValue:
    """Empty once the download is over."""
    download = _downloader().latest
    return render_template("corpus/download.html", download=download) if download and download.running else ("", 204)


@blueprint.post("/fetch")
@lead_only
def start() -> ResponseReturnValue:
    with notify_on_error():
        _downloader().start(CORPORA.get(request.form["corpus"]) or abort(400), request.form["name"].strip())
    return redirect_to_same_page()


def _downloader() -> Downloader:
    found: Downloader = current_app.extensions["downloader"]
    return found
