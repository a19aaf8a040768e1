"""Retraining, the models, their scores, and what annotators made of their suggestions."""

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_babel import gettext

from ner.scores import total
from server.team.decision_counts import decision_shares
from server.training.registry import ModelRegistry
from server.training.scores import collection_scores
from server.web.guard import collection_named, lead_only, sidecar, visible_collections
from server.web.pages import collection_page, paged, tell, telling_refusals

blueprint = Blueprint("training", __name__)


@blueprint.get("/training/<path:name>")
@lead_only
def page(name: str) -> ResponseReturnValue:
    collection = collection_named(name)
    # Before the models, so that a round which ends in between is not missed.
    training = sidecar().runner(name).trainer.status
    models = ModelRegistry(collection)
    scores = {version: total(by_type) for version, by_type in models.scores().items()}
    values = {"page": paged(models.versions(), 10), "latest": models.latest(), "is_kept": models.is_kept}
    return collection_page("training.html", collection, training=training, scores=scores, **values)


@blueprint.get("/progress/<path:name>")
@lead_only
def progress(name: str) -> ResponseReturnValue:
    """The part of the page that changes during a round; empty once that is over."""
    training = sidecar().runner(collection_named(name).name).trainer.status
    return render_template("progress.html", training=training) if training.running else ("", 204)


@blueprint.post("/training/<path:name>")
@lead_only
def retrain(name: str) -> ResponseReturnValue:
    sidecar().runner(collection_named(name).name).trainer.request(full="full" in request.form, asked=True)
    return redirect(url_for(".page", name=name, asked=1))


@blueprint.post("/model/<int:version>/<path:name>")
@lead_only
def use_model(name: str, version: int) -> ResponseReturnValue:
    with telling_refusals():
        ModelRegistry(collection_named(name)).put_in_service(version)
        sidecar().runner(name).check()
        tell(gettext("Model %(version)d is in service. The next training goes on from it.", version=version))
    return redirect(url_for(".page", name=name))


@blueprint.get("/scores/<path:name>")
@lead_only
def scores(name: str) -> ResponseReturnValue:
    collection = collection_named(name)
    return collection_page("scores.html", collection, scores=collection_scores(collection))


@blueprint.get("/decisions")
@lead_only
def decisions() -> ResponseReturnValue:
    by_collection, by_author = decision_shares(visible_collections())
    if chosen := request.args.get("collection", ""):
        _, by_author = decision_shares([collection_named(chosen)])
    return render_template("decisions.html", by_collection=by_collection, by_author=by_author, chosen=chosen)
