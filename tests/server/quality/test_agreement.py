import json
import random
from collections import Counter

import pytest
from statsmodels.stats import inter_rater

from ner.evaluation.agreement import fleiss_kappa
from ner.messages import Message
from ner.spans import Span
from server.annotation import actions
from server.annotation.stepping import take_step
from server.sets.copies import own_set, sets_lock
from tests.server.web.conftest import Visitor

COLUMNS = """\
Anna B-PER B-PER B-PER
O'Neil I-PER I-PER O
saw O O O
Rome B-LOC B-ORG B-LOC

Bob B-PER B-PER B-PER
left O O O
today O O B-DATE
"""


@pytest.fixture
def run_import(workspace, tmp_path):
    workspace.run("add", "c", "--task", "text")

    def run_import(content=COLUMNS, *options, annotators="a,b,c", name="three", **expected):
        (path := tmp_path / f"{name}.conll").write_text(content)
        return workspace.run("import", "c", path, "--annotators", annotators, *options, **expected)

    return run_import


def measured(workspace):
    return json.loads(workspace.run("agreement", "c", "--json").stdout)


def library_kappa(rows):
    return inter_rater.fleiss_kappa(inter_rater.aggregate_raters(rows)[0])


@pytest.mark.parametrize("raters", [2, 3, 5])
def test_kappa_equals_that_of_statsmodels(raters):
    chance = random.Random(raters)
    truths = chance.choices(["", "PER", "LOC"], [8, 1, 1], k=500)
    rows = [tuple(chance.choices([truth, "", "PER"], [8, 1, 1], k=raters)) for truth in truths]
    assert fleiss_kappa(Counter(rows)) == pytest.approx(library_kappa(rows))


def test_figures_by_type_and_by_pair_with_the_confusions(workspace, run_import):
    assert "wait for a lead to adjudicate: 1" in run_import().stderr
    found = measured(workspace)
    rows = [[tag[2:] for tag in line.split()[1:]] for line in COLUMNS.splitlines() if line]
    assert [(each["annotators"], each["span_f1"]) for each in found["by_pair"]] == [
        *((["a", "b"], 66.67), (["a", "c"], 57.14), (["b", "c"], 28.57))
    ]
    assert (found["span_f1"], found["fleiss_kappa"], found["tokens"]) == (50.79, round(library_kappa(rows), 4), 7)
    of_people = library_kappa([[kind == "PER" for kind in row] for row in rows])
    assert found["by_type"]["PER"] == {"span_f1": 66.67, "fleiss_kappa": round(of_people, 4), "documents": 1}
    assert [(each["types"], each["places"][0]["words"]) for each in found["confusions"]] == [
        *((["DATE", None], "today"), (["LOC", "ORG"], "Rome"), (["PER"], "Anna O'Neil"))
    ]
    assert "c/three.txt:2: today" in workspace.run("agreement", "c").stdout
    assert workspace.human("c/three") == [("Bob", "PER")] and not workspace.marks("c/three").done


def test_the_page_leads_from_a_confusion_to_its_place(run_import, front):
    run_import()
    served = front()
    lead = Visitor(served.client("lead")).open("/agreement/c")
    assert "50.79" in lead.text
    assert "a Not a name b Not a name c today DATE" in lead.follow("1 place").text
    assert lead.find("a", "three").get("href").endswith("#/c/three?focus=30~35")
    run_import("Eve B-PER B-PER B-PER\nsang O O O\n", name="more")
    assert "50.79" not in lead.open("/agreement/c").text
    assert served.client("annotator").get("/agreement/c").status_code == 403


def test_the_published_hausa_annotations(workspace, corpora):
    workspace.run("add", "c", "--task", "text")
    workspace.run("import", "c", corpora / "masakhaner/hau-three-annotators.txt", "--annotators", "a,b,c")
    found = measured(workspace)
    assert (found["span_f1"], found["fleiss_kappa"]) == (98.55, 0.9889)


def test_annotators_who_mark_nothing_have_no_figure(workspace, run_import):
    run_import("It O O\nrained O O\n", annotators="a,b")
    found = measured(workspace)
    assert (found["span_f1"], found["fleiss_kappa"]) == (None, None) and workspace.marks("c/three").done


def test_done_does_not_settle_differences(workspace, run_import):
    run_import(COLUMNS, "--done")
    assert not workspace.marks("c/three").done


def test_the_import_is_not_made_twice_and_can_be_taken_back(workspace, run_import):
    run_import()
    assert "labels are not added" in run_import().stderr
    assert "1 document is in the bin" in workspace.run("imports", "c", "--take-back", 1).stderr
    assert "by two annotators" in workspace.run("agreement", "c", fails=True).stderr
    run_import(annotators="x,y,z")
    assert measured(workspace)["annotators"] == ["x", "y", "z"]


def test_a_document_with_work_in_an_annotators_copy_is_not_taken_back(workspace, tmp_path):
    workspace.run("add", "c", "--task", "text")
    (tmp_path / "one.txt").write_text("Anna left.\n")
    workspace.run("import", "c", tmp_path / "one.txt")
    with workspace.project() as project:
        with sets_lock(collection := project.collection("c")):
            copy = own_set(collection, "one", "ann").copy_name
        with take_step(collection, "ann", Message("marking")) as step:
            step.change(copy, lambda locked: actions.add(locked, Span(0, 4, "Person"), step.action))
    assert "Kept, because" in workspace.run("imports", "c", "--take-back", 1).stderr


@pytest.mark.parametrize(
    ("content", "annotators", "error"),
    [
        (COLUMNS, "a,b", "3 columns of tags"),
        (COLUMNS, "a,a,b", "3 columns of tags"),
        (COLUMNS, "a,,b", "3 columns of tags"),
        (COLUMNS + "Eve B-PER B-PER\n", "a,b,c", "line 9"),
        ("Anna B-PER\nleft O\n", "a,b", "a column of tags for each"),
    ],
)
def test_annotators_that_do_not_fit_the_file_import_nothing(workspace, run_import, content, annotators, error):
    assert error in run_import(content, annotators=annotators, fails=True).stderr
    assert not workspace.files()
