"""Labelled files are read as the tools that wrote them meant them."""

import json
from pathlib import PurePosixPath

import pytest

from ner.errors import UserError
from ner.formats.reading import InputFile
from ner.formats.records import Record
from server.formats import detect_format


def read(name, content, guesses=None, **corrections):
    text = content if isinstance(content, str) else json.dumps(content)
    file = InputFile(PurePosixPath(name), name, text.encode(), corrections=corrections, guesses=guesses)
    return detect_format(file).read(file)


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def names(contents):
    return [(each.text[start:end], kind) for each in contents.segments for start, end, kind in each.spans]


def tokens(contents):
    return [[each.text[start:end] for start, end in each.records[0].tokens] for each in contents.segments]


def left_out(contents):
    return {str(what): count for what, count in (+contents.left_out).items()}


@pytest.mark.parametrize("before", [0, 400])
def test_column_of_only_o_is_not_taken_for_the_tags(before):
    assert names(read("a.conll", "so O O\n" * before + "Ila O B-PER\nran O O\n")) == [("Ila", "PER")]


def test_several_tag_columns_are_named_and_another_can_be_chosen():
    text, guesses = "Ila B-PER O\nsaw O O\nOru B-LOC B-ORG\n", {}
    first = read("a.txt", text, guesses)
    assert names(first) == [("Ila", "PER"), ("Oru", "LOC")]
    assert "columns 2, 3" in str(first.notes[0])
    assert guesses["tag_column"].value == "2"
    assert names(read("a.txt", text, tag_column="3")) == [("Oru", "ORG")]
    with pytest.raises(UserError, match="Choose from: 1, 2, 3"):
        read("a.txt", text, tag_column="4")


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Ila B-Given name\nran O\n", "Given name"),
        ("Ila\tB-Given name\nran\tO\n", "Given name"),
        ("Ila B-WORK OF ART\nran O\n", "WORK OF ART"),
        ("Ila B-Given name O\nran O O\n", "Given name"),
        ("Ila B-Given name\n", "Given name"),
        ("Ila B-PER Ila\nran O\n", "PER"),
    ],
)
def test_type_keeps_its_spaces(text, kind):
    assert names(read("a.conll", text)) == [("Ila", kind)]


@pytest.mark.parametrize("row", [" {}", "\t{}", "\xa0 {}"])
def test_empty_token_is_counted_and_still_starts_its_name(row):
    found = read("a.conll", f"Ila B-PER\n{row.format('B-PER')}\nOru I-PER\n{row.format('O')}\nran O\n")
    assert (names(found), left_out(found)) == ([("Ila", "PER"), ("Oru", "PER")], {"empty tokens": 2})
    assert tokens(found) == [["Ila", "Oru", "ran"]]


def test_language_is_taken_off_only_where_every_token_has_it():
    assert tokens(read("dev", "sw:Ila\tB-PER\nsw::\tO\n")) == [["Ila", ":"]]
    assert tokens(read("dev", "re:Ila\tB-PER\nran\tO\n")) == [["re:Ila", "ran"]]


def test_tags_count_where_spans_only_repeat_the_names():
    found = read("a.jsonl", {"tokens": ["Ila", "ran"], "ner_tags": ["B-PER", "O"], "spans": ["PER: Ila"]})
    assert names(found) == [("Ila", "PER")]


@pytest.mark.parametrize(
    ("text", "start", "said"),
    [
        ("🌍🌍 met Ila Oru there", 7, ""),
        ("🌍🌍 met Ila Oru there", 9, "UTF-16"),
        ("🌍 met Ila Oru", 7, "UTF-16"),
        ("We\r\nall met Ila Oru there", 12, ""),
        ("We\r\nall met Ila Oru there", 11, "line end as one"),
        ("🌍🌍🌍\r\nmet Ila Oru there", 11, "UTF-16 units, with"),
        ("We\nall met Ila Oru there", 12, "line end as two"),
        ("Ééé met Ila Oru there", 11, "bytes"),
    ],
)
def test_offsets_are_counted_as_the_file_counts_them(text, start, said):
    found = read("a.jsonl", {"text": text, "label": [[start, start + 7, "PER"]]})
    assert names(found) == [("Ila Oru", "PER")]
    assert said in str(found.notes[0]) if said else not found.notes


def test_offsets_that_fit_either_way_follow_the_tool_and_can_be_corrected():
    record = {"text": "🌍🌍 A B C", "label": [[5, 6, "PER"]]}
    assert names(read("a.jsonl", record)) == [("B", "PER")]
    assert names(read("a.jsonl", record | {"Comments": []})) == [("A", "PER")]
    assert names(read("a.jsonl", record, offsets="utf-16")) == [("A", "PER")]


def test_one_wrong_offset_is_refused_and_does_not_move_the_other_spans():
    good, bad = ({"text": "Бат ирэв", "label": [[0.0, end, "PER"]]} for end in (3.0, 15))
    with pytest.raises(UserError, match="line 3, has a span from 0 to 15"):
        read("a.jsonl", lines(good, good, bad))


def test_topic_beside_the_spans_is_a_field_and_a_second_list_is_counted():
    found = read("a.jsonl", {"text": "Ila", "label": "sport", "entities": [[0, 3, "PER"]], "spans": [[0, 1, "X"]]})
    assert (names(found), found.segments[0].records[0].fields) == ([("Ila", "PER")], {"label": "sport"})
    assert left_out(found) == {"spans in a second list of the same record": 1}


def test_only_what_was_accepted_in_prodigy_comes_in():
    spans = [{"start": 0, "end": 3, "label": "PER"}, {"start": 4, "end": 7, "label": "LOC", "answer": "reject"}]
    records = [{"text": "Ila ran", "spans": spans, "answer": answer} for answer in ("accept", "reject", "ignore")]
    found = read("a.jsonl", lines(*records, {"text": "Rain", "answer": "accept"}))
    assert names(found) == [("Ila", "PER")]
    assert [each.unlabelled for each in found.segments] == [False, False]
    assert left_out(found) == {"records that were rejected or ignored": 2, "spans that were rejected": 1}


def result(start, end, text, kind="PER"):
    return {"from_name": "ner", "type": "labels", "value": {"start": start, "end": end, "text": text, "labels": [kind]}}


def test_label_studio_tells_gold_from_skipped_predicted_and_untouched_tasks():
    ila, oru = [result(0, 3, "Ila")], [result(8, 11, "Oru"), {"type": "relation"}]
    tasks = [
        {"annotations": [{"result": ila}, {"result": oru, "ground_truth": True}]},
        {"annotations": [{"result": ila, "was_cancelled": True}]},
        {"annotations": [], "predictions": [{"result": ila}]},
        {"annotations": []},
    ]
    found = read("a.json", [task | {"id": 7, "data": {"story": "Ila met Oru", "url": "u"}} for task in tasks])
    assert names(found) == [("Oru", "PER"), ("Ila", "PER")]
    assert [each.document for each in found.segments] == ["", "-suggested", "-unlabelled"]
    assert found.segments[0].records[0].fields == {"id": 7, "url": "u"}
    assert left_out(found) == {
        "annotations of the same task by others": 1,
        "relations": 1,
        "tasks that were skipped": 1,
    }


def test_short_form_of_label_studio_has_one_annotator_for_each_task():
    rows = [
        {"text": "Ila met Oru", "id": 1, "ner": [each["value"]], "annotator": number}
        for number, each in enumerate([result(0, 3, "Ila"), result(8, 11, "Oru")], 1)
    ]
    assert names(read("a.json", rows)) == [("Ila", "PER")]
    assert names(read("a.json", rows, annotator="2")) == [("Oru", "PER")]


def test_quoted_words_decide_where_a_span_is():
    def task(*results):
        return [{"data": {"text": "Ila met Oru and Oru"}, "annotations": [{"result": results}]}]

    found = read("a.json", task(result(15, 18, "Oru")))
    assert found.segments[0].spans == [(16, 19, "PER")]
    assert "Moved onto the words that they quote: 1" in str(found.notes[0])
    with pytest.raises(UserError, match="record 1, has a span on 'Eda'"):
        read("a.json", task(result(0, 3, "Eda")))


@pytest.mark.parametrize("link", ["https://example.org/1.txt", "/data/upload/1/a.txt", "s3://texts/a"])
def test_label_studio_export_of_links_is_refused(link):
    with pytest.raises(UserError, match="links to its texts"):
        read("a.json", [{"data": {"text": link}, "annotations": []}])


WEBANNO = """#FORMAT=WebAnno TSV 3.3
#T_SP=x.pos.POS|PosValue
#T_SP=x.ner.NamedEntity|identifier|value
#T_RL=x.Link|label|BT_x.ner.NamedEntity

#Text=🌍 Oru Bank, Ila’s\\tbank
1-1\t0-2\t🌍\tX\t_\t_\t_\t_\t
1-2\t3-6\tOru\tN\t*[1]|*[2]\tBIG\\_ORG[1]|LOC[2]\t_\t_\t
1-3\t7-11\tBank\tN\t*[1]\tBIG\\_ORG[1]\t_\t_\t
1-4\t11-12\t,\tP\t_\t_\t_\t_\t
1-5\t13-18\tIla’s\tN\t_\t_\t_\t_\t
1-5.1\t13-16\tIla\t_\t*\tPER\towns\t1-2[1_0]\t
1-6\t19-23\tbank\tN\t*\t*\t_\t_\t

#Text=St.
2-1\t24-27\tSt.\tN\t*[3]\tLOC[3]\t_\t_\t

#Text=Eda
3-1\t28-31\tEda\tN\t*[3]\tLOC[3]\t_\t_\t
"""


def test_webanno_with_stacked_partial_and_untyped_spans():
    found = read("a.tsv", WEBANNO)
    assert names(found) == [("Oru Bank", "BIG_ORG"), ("Oru", "LOC"), ("Ila", "PER"), ("St. Eda", "LOC")]
    assert found.segments[0].text == "🌍 Oru Bank, Ila’s\tbank"
    assert tokens(found) == [["🌍", "Oru", "Bank", ",", "Ila’s", "bank"], ["St.", "Eda"]]
    assert left_out(found)["spans with no type"] == 1
    assert names(read("a.tsv", WEBANNO, layer="POS.PosValue"))[0] == ("🌍", "X")


@pytest.mark.parametrize(
    ("file", "split"),
    [
        ("wol-train.txt", "train"),
        ("eng.testa", "dev"),
        ("eng.testb", "test"),
        ("validation/part1.jsonl", "dev"),
        ("test-data/Dev.conll", "dev"),
        ("new-testament.txt", ""),
    ],
)
def test_record_knows_the_split_that_its_file_is_named_for(file, split):
    assert Record(0, 1, file=file).split == split
