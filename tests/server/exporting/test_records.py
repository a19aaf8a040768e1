"""A corpus comes back as it went in."""

import json
import shutil

import pytest

from ner.formats import records
from server.exporting.download import packed_export
from server.exporting.exporter import ExportOptions

CONLL = "Ila\tB-PER\n’s\tO\n5,000\tO\nSt. Eda\tB-LOC\n\nU.S.-led\tO\nrain\tO\n\n"
RECORDS = [
    {
        "id": 1,
        "text": " 🌍 Ila left.\r\n\r\nOru stayed. ",
        "label": [[3, 6, "PER"], [16, 19, "PER"]],
        "meta": {"a": [1]},
    },
    {"id": 2, "text": "It rained all day long. " * 30, "label": [], "url": None},
    {"id": 3, "text": "The same.", "label": []},
    {"id": 4, "text": "The same.", "label": []},
]


def bring_records(desk, listed=RECORDS):
    desk.bring(desk.file("a.jsonl", "".join(json.dumps(each) + "\n" for each in listed)), "--done")


def card(desk):
    return desk.out.with_name("out.card.md").read_text()


def test_conll_keeps_its_tokens_sentences_and_order(desk):
    long = "Rain\tO\nstopped\tO\nentirely\tO\n.\tO\n" * 30 + "\n"
    desk.bring(desk.file("a.conll", f"# newdoc id = z\n{CONLL}# newdoc id = b\n{long}"), "--done")
    desk.export("conll")
    assert desk.out.read_text() == CONLL + long


@pytest.mark.parametrize("language", ["en", "pt", "ru"])
def test_every_sentence_of_pud_comes_back(desk, corpora, language):
    source = corpora / f"pud/{language}.iob2"
    desk.bring(source, "--done")
    desk.export("conll")
    rows = (line.split("\t")[1:3] for line in source.read_text().strip().split("\n") if not line.startswith("#"))
    assert desk.out.read_text().strip().split("\n") == ["\t".join(row) for row in rows]


def test_jsonl_keeps_its_records_and_fields_without_the_ledger_and_under_another_name(desk):
    bring_records(desk)
    shutil.rmtree(desk.workspace.project().state)
    for suffix in (".txt", ".ann"):
        (desk.data / f"a{suffix}").rename(desk.data / f"b{suffix}")
    desk.export()
    assert desk.records() == [each | {"document": "b"} for each in RECORDS]


def test_tokens_and_fields_follow_an_edit_of_the_text(desk):
    desk.bring(
        desk.file(
            "a.conll", f"# n = 0\nGone\tO\nnow\tO\n\n# n = 1\n{CONLL}".replace("B-PER", "O").replace("B-LOC", "O")
        )
    )
    (desk.data / "a.txt").write_text("Ilan ’s big 5,000 St. Eda\nU.S.-led rain\nA new line\n")
    desk.workspace.run("done", "c/a")
    desk.export("jsonl", "--tokens")
    assert [(each["tokens"], each.get("n")) for each in desk.records()] == [
        (["Ilan", "’s", "big", "5,000", "St. Eda"], "1"),
        (["U.S.-led", "rain"], None),
        (["A", "new", "line"], None),
    ]


def test_name_that_is_marked_later_splits_only_its_own_token(desk):
    desk.bring(desk.file("a.conll", CONLL), "--done")
    start = desk.texts()["a"].index("U.S.")
    with (desk.data / "a.ann").open("a") as file:
        file.write(f"T9\tLOC {start} {start + 4}\tU.S.\n")
    desk.export("conll")
    assert desk.out.read_text() == CONLL.replace("U.S.-led\tO", "U.S.\tB-LOC\n-led\tO")


def test_imported_name_keeps_its_suffix_and_a_drawn_one_that_loses_it_is_counted(mongolian):
    name = "ᠬᠣᠲᠠ\u202fᠶᠢᠨ"
    bring_records(mongolian, [{"text": f"{name} ᠭᠠᠵᠠᠷ", "label": [[0, len(name), "LOC"]]}])
    mongolian.finish(b=f"[LOC {name}] ᠨᠡᠷ᠎ᠡ")
    mongolian.export()
    assert mongolian.names() == [(name, "LOC"), ("ᠬᠣᠲᠠ", "LOC")]
    assert "| suffixes at the end of names | 1 |" in card(mongolian)


def test_card_counts_what_the_import_and_the_format_could_not_keep(desk):
    bring_records(desk, [{"id": 1, "text": "Ila", "label": [[0, 3, "PER"]], "relations": [{"id": 1}]}])
    desk.export("conll")
    assert "| relations, at import | 1 |" in card(desk)
    assert "| fields of imported records, such as `id` | 1 |" in card(desk)


def test_record_gives_up_only_the_sentence_that_another_split_holds(desk):
    bring_records(desk, [{"id": n, "document": f"d{n}", "text": f"News {n}\nRead more", "label": []} for n in range(9)])
    desk.export("jsonl", "--split", "50/0/50")
    train, test = (desk.records(desk.out / f"{split}.jsonl") for split in ("train", "test"))
    assert {each["text"] == f"News {each['id']}" for each in train} == {True}
    assert {each["text"] == f"News {each['id']}\nRead more" for each in test} == {True}


def test_offsets_are_counted_as_each_consumer_counts(desk):
    bring_records(desk, RECORDS[:1])
    desk.export("doccano")
    assert desk.records()[0]["label"] == [[4, 7, "PER"], [17, 20, "PER"]]
    desk.export("label-studio")
    [task] = json.loads(desk.out.read_text())
    value = task["annotations"][0]["result"][0]["value"]
    assert (task["data"]["id"], value) == (1, {"start": 3, "end": 6, "text": "Ila", "labels": ["PER"]})


@pytest.mark.parametrize("split", ["", "50/0/50"])
@pytest.mark.parametrize("form", ["jsonl", "doccano", "label-studio", "conll", "brat"])
def test_downloaded_zip_imports_again(desk, form, split):
    bring_records(desk, [RECORDS[0] | {"relations": [{}]}])
    desk.finish(b="[LOC Eda] is far.", c="So is [LOC Umo].")
    name, content = packed_export(desk.workspace.project().collection("c"), ExportOptions(form, split=split))
    path = desk.file(name, content)
    desk.workspace.run("add", "d", "--task", "text")
    desk.workspace.run("import", "d", path, "--done")
    desk.workspace.run("export", "d", "--format", "jsonl", "--output", desk.out)
    assert sorted(desk.names()) == [("Eda", "LOC"), ("Ila", "PER"), ("Oru", "PER"), ("Umo", "LOC")]
    assert not any("Left out" in each["text"] for each in desk.records())


@pytest.mark.parametrize(("content", "said"), [('{"format": 2}', "later release"), ("{", "is damaged")])
def test_records_that_cannot_be_read_stop_the_export(desk, content, said):
    bring_records(desk)
    (desk.data / f"a{records.SUFFIX}").write_text(content)
    assert said in desk.export(fails=True)
