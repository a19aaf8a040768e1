"""Exports, as tools that are not ours read them."""

import json
import os
import subprocess
import sys

import pytest
from seqscore.conll import LineSpec, ingest_conll_file

NAMES = [("Улаанбаатар", "Location"), ("Bank of Mongolia", "Organization"), ("Ann", "Person"), ("Bob", "Person")]


@pytest.fixture
def corpus(desk):
    desk.finish(
        a="It rained.\n# 1 is [Location Улаанбаатар]-т.\n",
        b='"[Organization Bank of Mongolia]" hired [Person Ann] [Person Bob].\n',
    )
    return desk


def python(script, *words, folder):
    offline = {"HF_HOME": str(folder), "HF_HUB_OFFLINE": "1", "HF_DATASETS_OFFLINE": "1", "USE_TORCH": "0"}
    command = [sys.executable, "-c", script, *map(str, words)]
    done = subprocess.run(command, env=os.environ | offline, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout.splitlines()[-1])


@pytest.mark.parametrize(("scheme", "encoding"), [("bio2", "BIO"), ("bioes", "BIOES"), ("bilou", "BILOU")])
def test_seqscore_reads_the_conll(corpus, scheme, encoding):
    corpus.export("conll", "--scheme", scheme)
    [document] = ingest_conll_file(
        corpus.out, encoding, "utf-8", LineSpec(0, 1), ignore_document_boundaries=False, allow_comment_lines=False
    )
    assert [(" ".join(each.mention_tokens(x)), x.type) for each in document for x in each.mentions] == NAMES


@pytest.mark.parametrize("scheme", ["bio2", "bilou"])
def test_spacy_converts_the_conll(corpus, scheme):
    corpus.export("conll", "--scheme", scheme, to=corpus.folder / "x.conll")
    script = """
import json, sys
sys.modules["torch"] = None  # spaCy would import it, which takes seconds.
import spacy.cli
spacy.cli.app(["convert", sys.argv[1] + "/x.conll", sys.argv[1]], standalone_mode=False)
docs = spacy.tokens.DocBin().from_disk(sys.argv[1] + "/x.spacy").get_docs(spacy.vocab.Vocab())
print(json.dumps([(entity.text, entity.label_) for doc in docs for entity in doc.ents]))
"""
    assert python(script, corpus.folder, folder=corpus.folder) == [list(name) for name in NAMES]


def test_datasets_loads_the_splits_with_tokens(corpus):
    corpus.export("jsonl", "--tokens", "--split", "50/0/50")
    script = """
import json, sys, datasets
print(json.dumps({name: split.to_list() for name, split in datasets.load_dataset(sys.argv[1]).items()}))
"""
    loaded = python(script, corpus.out, folder=corpus.folder / "cache")
    assert loaded == {path.stem: corpus.records(path) for path in corpus.out.iterdir()}
    last = max((row for split in loaded.values() for row in split), key=lambda row: row["document"])
    assert list(zip(last["tokens"], last["ner_tags"], strict=True))[-3:-1] == [("Ann", "B-Person"), ("Bob", "B-Person")]
