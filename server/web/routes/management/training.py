"""Retraining, and choosing the model in service."""

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ner.evaluation.scores import total
from ner.messages import Message, joined
from server.tagger.starting import start_from_tagger
from server.training import held_out
from server.training.registry import ModelRegistry
from server.web.dashboard.menus import MenuItem, add_to_menu
from server.web.dashboard.pages import notify, notify_on_error, paginate, render_collection_page
from server.web.guard import MAX_UPLOAD, collection_or_404, current_sidecar, lead_only

blueprint = Blueprint("training", __name__)
add_to_menu(
    blueprint, MenuItem(Message("Training"), 60, badge=lambda collection, status: int(bool(status["held_back"])))
)


@blueprint.get("/training/<path:name>")
@lead_only
def page(name: str) -> ResponseReturnValue:
    collection = collection_or_404(name)
    # Before the models, so that a round which ends in between is not missed.
    training = current_sidecar().runner(name).trainer.status
    models = ModelRegistry(collection)
    scores = {version: total(by_type) for version, by_type in models.scores().items()}
    values = {
        "page": paginate(models.versions(), 10),
        "is_kept": models.is_kept,
        "unread": models.unread(),
        "latest": models.latest(),
        "test_scores": {version: total(by_type) for version, by_type in held_out.scores(collection).items()},
        "megabytes": MAX_UPLOAD // 10**6,
    }
    return render_collection_page("management/training.html", collection, training=training, scores=scores, **values)


@blueprint.get("/progress/<path:name>")
@lead_only
def progress(name: str) -> ResponseReturnValue:
    """The part of the page that changes during a round; empty once that is over."""
    training = current_sidecar().runner(collection_or_404(name).name).trainer.status
    return render_template("management/progress.html", training=training) if training.running else ("", 204)


@blueprint.post("/training/<path:name>")
@lead_only
def retrain(name: str) -> ResponseReturnValue:
    current_sidecar().runner(collection_or_404(name).name).trainer.request(full="full" in request.form, asked=True)
    return redirect(url_for(".page", name=name, asked=1))


@blueprint.post("/model/<int:version>/<path:name>")
@lead_only
def use_model(name: str, version: int) -> ResponseReturnValue:
    with notify_on_error():
        notify(ModelRegistry(collection_or_404(name)).put_in_service(version))
        current_sidecar().runner(name).check()
    return redirect(url_for(".page", name=name))


@blueprint.post("/tagger/<path:name>")
@lead_only
def start_from(name: str) -> ResponseReturnValue:
    file = request.files["tagger"]
    with notify_on_error():
        notify(joined(start_from_tagger(collection_or_404(name), file.read(), file.filename or "tagger")))
    return redirect(url_for(".page", name=name))


@blueprint.post("/lift/<path:name>")
@lead_only
def lift_roll_back(name: str) -> ResponseReturnValue:
    ModelRegistry(collection_or_404(name)).lift_roll_back()
    return retrain(name)
