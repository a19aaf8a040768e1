"""Training, models, scores, the shares of decisions, and the settings that steer them."""

from ner.evaluation.scores import Score
from server.annotation import actions, history
from server.documents.locking import change_document
from server.documents.records import Action
from server.team.guidelines import guidelines
from server.training.registry import ModelRegistry, Trial
from server.training.scores import collection_scores
from tests.serving import eventually


def test_retraining_says_when_nothing_is_new_and_an_earlier_model_can_be_put_back(news, site):
    served = site()
    lead = served.visitor().open("/training/c")
    for button, outcome in (
        ("Retrain", "There was nothing new to learn."),
        ("Retrain from scratch", "Model 2 is in service. It has learnt from 1 done document."),
    ):
        lead.press(button)
        eventually(lambda: lead.client.get("/progress/c").status_code == 204)
        assert lead.open("").notices == [outcome]
    assert lead.press("Roll back to this").notices[0].startswith("Model 1 is in service")
    assert [row[-1] for row in lead.rows] == ["Put into service Best so far", "In service"]
    assert lead.open("?asked=1").notices == ["Model 1 is in service, and stays until you lift the roll-back."]
    assert ModelRegistry(served.project.collection("c")).in_service().version == 1
    lead.press("Lift the roll-back")
    eventually(lambda: lead.client.get("/progress/c").status_code == 204)
    assert "roll-back" not in lead.open("").text


def test_documents_without_suggestions_are_scored_apart(news, site):
    news.run("done", "c", "--accept")
    served = site()
    collection = served.project.collection("c")
    a, b, _ = (row.id for row in collection.documents())
    collection.ledger.trials.add(
        [
            Trial(a, 1, False, {"Person": Score(9, 10, 12), "Location": Score(0, 0, 2)}),
            Trial(b, 1, True, {"Person": Score(1, 4, 2)}),
        ]
    )
    lead = served.visitor().open("/scores/c")
    assert [row[:-1] for row in lead.rows] == [
        ["Person", "12", "90.0", "75.0", "81.8"],
        ["Location", "2", "–", "0.0", "0.0"],
        ["Person", "2", "25.0", "50.0", "33.3"],
    ]
    assert lead.texts("//g[@class='blind']//title") == ["1: 33.3"]
    assert lead.texts("//g[@class='assisted']//title")[-1] == "1: 75.0"
    assert lead.texts("//figure//table[caption='Without suggestions']/tr/*") == ["1", "1", "25.0", "50.0", "33.3"]


def test_a_long_learning_curve_pools_neighbouring_models(workspace):
    for number in range(64):
        workspace.write(f"c/{number}", f"Text {number}.\n")
    workspace.run("add", "c", "--task", "text")
    workspace.run("done", "c")
    with workspace.project() as project:
        models = ModelRegistry(collection := project.collection("c"))
        for learnt, row in enumerate(collection.documents()):
            model = models.add(b"", range(learnt), seconds=0, full=False, basis="", refusal="")
            collection.ledger.trials.add([Trial(row.id, model.version, False, {"Person": Score(learnt, 100, 100)})])
        curve = collection_scores(collection)["assisted"].curve
    assert len(curve) == 16
    assert curve[-1] == (62, 4, Score(60 + 61 + 62 + 63, 400, 400))


def test_decisions_are_shared_out_by_collection_and_annotator_without_those_undone(news, site):
    served = site()
    collection = served.project.collection("c")

    def decide(name, words, step, action):
        change_document(
            collection, name, lambda locked: step(locked, {news.id_of(f"c/{name}", each) for each in words}, action)
        )

    decide("a", ["Anna", "Lima"], actions.accept, Action("review", "bea", bulk=True))
    decide("sub/b", ["Oslo"], actions.reject, Action("review", "bea"))
    decide("sub/b", ["Anna"], actions.reject, mistake := Action("review", "cem"))
    history.undo_action(collection, mistake.id, "cem")
    decide("sub/b", ["Anna"], actions.accept, Action("review", "cem"))
    assert served.visitor().open("/decisions").rows == [
        ["c", "4", "", "75%", "0%", "25%", "0%", "50%"],
        ["bea", "3", "", "67%", "0%", "33%", "0%", "67%"],
        ["cem", "1", "", "100%", "0%", "0%", "0%", "0%"],
    ]


def test_settings_pause_training_withhold_suggestions_and_limit_access(news, site):
    served = site()
    lead, annotator = served.visitor().open("/settings/c"), served.visitor("annotator")
    lead.press("Save", {"blind": "100", "access": "limited", "account": []})
    assert "Training is paused" in lead.open("/").text
    assert annotator.open("/documents/c").answer.status_code == 404
    assert "No collection is open to you" in annotator.open("/").text
    news.run("suggest")
    assert news.pending("c/a") == []
    assert lead.open("/documents/c").rows[0][1] == "Not started Without suggestions"
    lead.follow("Settings").press("Save", {"blind": "12.5", "access": "all", "auto_train": "on"})
    settings = served.project.collection("c").settings
    assert (settings.blind_share, settings.accounts, settings.auto_train) == (0.125, None, True)
    for wrong in ("101", "nan", "", "a tenth"):
        assert "from 0 to 100" in lead.open("/settings/c").press("Save", {"blind": wrong}).text


def test_guidelines_are_written_for_the_plugin(verses, site):
    served = site()
    lead = served.visitor().open("/settings/v").press("Save the guidelines", {"guidelines": "Zamba:\r\n<Misc>"})
    assert guidelines(served.project.collection("v")) == "Zamba:\n<Misc>"
    assert lead.page.xpath("//textarea")[0].text == "Zamba:\n<Misc>"
