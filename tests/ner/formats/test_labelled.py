import json
from pathlib import PurePosixPath
from unicodedata import normalize

import pytest

from ner.errors import UserError
from ner.formats import conll, jsonl
from ner.formats.reading import InputFile

TOKENS = ["Ann", "Bob", "saw", "New", "York"]
NAMES = [("Ann", "PER"), ("Bob", "PER"), ("New York", "LOC")]
BIO2 = "B-PER B-PER O B-LOC I-LOC"


def read(module, text):
    return module.read_file(InputFile(PurePosixPath("file"), "file", text.encode())).segments


def names(sentences):
    return [(each.text[start:end], kind) for each in sentences for start, end, kind in each.spans]


def rows(pattern, tags=BIO2):
    tagged = enumerate(zip(TOKENS, tags.split(), strict=True), 1)
    return "".join(pattern.format(number=number, token=token, tag=tag) for number, (token, tag) in tagged)


@pytest.mark.parametrize(
    "text",
    [
        rows("{token}\t{tag}\n"),
        rows("{token} {tag}\r\n", "I-PER B-PER O I-LOC I-LOC"),
        rows("{token}  {tag} \n", "S-PER S-PER O B-LOC E-LOC"),
        rows("{token}\t{tag}\n", "U-PER U-PER O B-LOC L-LOC"),
        "-DOCSTART- -X- -X- O\n\n" + rows("{token} NNP I-NP {tag}\n"),
        "# sent_id = 1\n" + rows("{number}\t{token}\t{tag}\tO\t-\n"),
        "My corpus;\nToken;Tag\n" + rows("{token};{tag}\n") + ";\n",
        "News report\t\n" + rows('"{token}"\t"{tag}"\n'),
        rows("{tag}\t{token}\n"),
    ],
    ids=["bio2", "bio1", "bioes", "bilou", "conll-2003", "numbered", "spreadsheet", "quoted", "tag first"],
)
def test_conll_in_any_scheme_and_layout(text):
    assert names(read(conll, text)) == NAMES


def test_conll_comments_give_documents_and_spacing_and_a_hash_may_be_a_token():
    [first, second] = read(conll, "# newdoc id = a\n# text = Ann, #\nAnn B-PER\n, O\n# O\n\na\u202fb O\n")
    assert (first.text, first.document, second.text) == ("Ann, #", "a", "a\u202fb")


@pytest.mark.parametrize("line", ["Bob", "Bob B-", "New York B-LOC"])
def test_conll_line_without_a_tag_is_named(line):
    with pytest.raises(UserError, match="file, line 6,"):
        read(conll, rows("{token} {tag}\n") + line)


@pytest.mark.parametrize(
    "text",
    [
        '{"text": "Hi Ann", "label": [[3, 6, "PER"]]}\r\n\r\n',
        '{"text": "Hi Ann", "labels": [[3, 6, "PER"]]}',
        '{"text": "Hi Ann", "entities": [{"id": 1, "start_offset": 3, "end_offset": 6, "label": "PER"}]}',
        '[\n{"tokens": ["Hi", "Ann"], "ner_tags": ["O", "B-PER"]}\n]',
    ],
)
def test_jsonl_in_each_form(text):
    assert [each[:2] for each in read(jsonl, text)] == [("Hi Ann", [(3, 6, "PER")])]


@pytest.mark.parametrize("spans", [[[0, 3, "PER"], [8, 11, "PER"]], [[0, 4, "PER"], [9, 12, "PER"]]])
def test_jsonl_with_decomposed_letters_gives_the_names_whichever_way_they_were_counted(spans):
    found = names(read(jsonl, json.dumps({"text": "Zoe\u0308 met Ann there", "label": spans})))
    assert [normalize("NFC", name) for name, _ in found] == ["Zoë", "Ann"]


def test_jsonl_tells_no_names_from_no_labelling():
    assert [each.unlabelled for each in read(jsonl, '{"text": "a", "label": []}\n{"text": "a"}')] == [
        False,
        True,
    ]


@pytest.mark.parametrize(
    "text",
    [
        '{"label": []}',
        '{"text": "a", "label": ["good"]}',
        '{"tokens": ["a"], "tags": [0]}',
        r'{"text": "\ud83d"}',
        "[" * 10**5,
    ],
    ids=["no text", "a category", "numbered tags", "surrogate", "nesting"],
)
def test_jsonl_that_cannot_be_read_is_named(text):
    with pytest.raises(UserError, match="file, line 1,"):
        read(jsonl, text)
