import json
import shutil

import pytest

from brat_plugin.marks import Annotations
from ner.spans import Span


@pytest.fixture
def news(workspace):
    workspace.run("add", "news", "--task", "text")
    return workspace


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def finish(workspace, **documents):
    for name, marked in documents.items():
        workspace.write(f"news/{name}", marked)
    workspace.run("done", *(f"news/{name}" for name in documents))


def suggest(workspace, path, words, kind):
    text = (workspace.data / f"{path}.txt").read_bytes().decode()
    span = Span(text.index(words), text.index(words) + len(words), kind)
    workspace.ann(path).write_bytes(workspace.marks(path).suggesting([span], text).to_bytes())


def export(workspace, out, form="jsonl", *options, name="news", **how):
    return workspace.run("export", name, "--format", form, "--output", out, *options, **how)


def records(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def names(path):
    return [(each["text"][start:end], kind) for each in records(path) for start, end, kind in each["label"]]


def test_only_done_documents_are_exported(news, out):
    for name in "abc":
        news.write(f"news/{name}", f"Paul wrote {name}.\n")
        suggest(news, f"news/{name}", "Paul", "Person")
    news.run("done", "news/b", "--accept")
    assert "1 document," in export(news, out).stderr
    assert records(out) == [{"text": "Paul wrote b.", "label": [[0, 4, "Person"]], "document": "b"}]


def test_done_document_without_names_is_all_outside(news, out):
    finish(news, a="It rained.\n")
    export(news, out, "conll")
    assert out.read_text() == "It\tO\nrained\tO\n.\tO\n\n"


@pytest.mark.parametrize("form", ["jsonl", "conll", "brat"])
def test_nothing_done_writes_nothing_and_says_how_to_finish(news, out, form):
    news.write("news/a", "[Person Paul] wrote.\n")
    assert "brat-assist done" in export(news, out, form, fails=True).stderr
    assert [path.name for path in out.parent.iterdir()] == ["project"]


def test_conll_splits_a_token_where_a_span_ends(news, out):
    finish(news, a='"[Location Улаанбаатар]"-т [Person Бат]ын\n')
    export(news, out, "conll")
    assert out.read_text().split() == [
        *('"', "O", "Улаанбаатар", "B-Location", '"', "O", "-", "O", "т", "O"),
        *("Бат", "B-Person", "ын", "O"),
    ]


def test_nested_span_is_kept_except_in_conll_which_says_so(news, out):
    news.write("news/a", "[Organization Bank of Mongolia] fell.\n")
    news.append("news/a", "T2\tLocation 8 16\tMongolia")
    news.run("done", "news/a")
    export(news, out)
    assert names(out) == [("Bank of Mongolia", "Organization"), ("Mongolia", "Location")]
    export(news, out, "brat")
    assert len(Annotations.parse((out / "a.ann").read_bytes()).human) == 2
    conll = out.with_name("a.conll")
    assert "nested or overlapping spans: 1" in export(news, conll, "conll", "--scheme", "BIOES").stderr
    assert conll.read_text().split()[1::2] == ["B-Organization", "I-Organization", "E-Organization", "O", "O"]


def test_same_spans_without_the_state_folder(news, out):
    news.write("news/a", "Paul met [Person Silas].\n")
    suggest(news, "news/a", "Paul", "Person")
    news.run("done", "news/a", "--accept")
    export(news, out)
    before = out.read_bytes()
    shutil.rmtree(news.root / "state")
    export(news, out)
    assert out.read_bytes() == before
