"""Pretrained models, stood in for by a tiny one that is built here."""

import json
import random
import re
import string

import numpy as np
import pytest

from ner.spans import Span
from ner.suggester import Setup, no_progress
from ner.text import TextTask
from ner.tokens import tokenise
from ner.types import Types
from tests.server.conftest import LESSONS

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

from ner.neural import tuning  # noqa: E402
from ner.neural.network import Network, decode  # noqa: E402

WORDS = "Peter Samaria Anna Boris Clara Dario Paris Lima Oslo Quito went to Yesterday flew again rain".split()  # noqa: SIM905
TEXT = "Peter went to Samaria again"
EXAMPLES = [((TEXT, tokenise(TEXT)), [Span(0, 5, "PER"), Span(14, 21, "LOC")])] * 3


@pytest.fixture(autouse=True)
def quick_learner(monkeypatch):
    monkeypatch.setattr(tuning, "_LEARNING_RATE", 0.02)


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("encoder")
    letters = [*string.ascii_letters, "."]
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *WORDS, *letters, *(f"##{each}" for each in letters)]
    (folder / "vocab.txt").write_text("\n".join(vocabulary))
    (folder / "tokenizer_config.json").write_text(json.dumps({"do_lower_case": False}))
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    torch.manual_seed(0)
    model = transformers.BertModel(
        transformers.BertConfig(vocab_size=len(vocabulary), max_position_embeddings=64, **sizes)
    )
    model.save_pretrained(folder)
    return folder


def test_every_word_of_a_long_text_is_read(encoder):
    examples = []
    for seed in range(16):
        line = " ".join(random.Random(seed).choices(TEXT.split(), k=60))
        names = [Span(*found.span(), found[0][:3]) for found in re.finditer("Peter|Samaria", line)]
        examples.append(((line, tokenise(line)), names))
    network = tuning.fine_tune(str(encoder), examples, None, no_progress)
    text = " ".join([TEXT] * 60)
    (found,) = network.spans([(text, tokenise(text))], no_progress)
    assert [text[start:end] for (start, end, _), probability in sorted(found.items()) if probability > 0.5] == [
        "Peter",
        "Samaria",
    ] * 60


def test_fine_tuning_goes_on_from_where_it_was_stopped(encoder, tmp_path, monkeypatch):
    monkeypatch.setattr(tuning, "_SAVE_EVERY", 0)

    def stop_half_way(stage, share):
        if share > 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        tuning.fine_tune(str(encoder), EXAMPLES, tmp_path / "checkpoint", stop_half_way)
    shares = []
    network = tuning.fine_tune(
        str(encoder), EXAMPLES, tmp_path / "checkpoint", lambda stage, share: shares.append(share)
    )
    assert shares[0] > 0.5
    assert network.spans([EXAMPLES[0][0]], no_progress)[0][Span(0, 5, "PER")] > 0.5


def test_the_source_side_annotates_itself_unless_the_lead_says_otherwise(workspace, encoder):
    tuning.fine_tune(str(encoder), EXAMPLES, None, no_progress).module.save_pretrained(
        tagger := workspace.root / "tagger"
    )
    transformers.AutoTokenizer.from_pretrained(encoder).save_pretrained(tagger)
    workspace.write("v/one", "1\nPeter went to Samaria\n\nPetrus angakë a Samaria\n\n")
    workspace.run("add", "v", "--task", "projection")
    with workspace.project() as project:
        project.configure("v", source_tagger=str(tagger))
    workspace.run("suggest")
    assert workspace.pending("v/one") == [
        ("Peter", "Person"),
        ("Samaria", "Location"),
        ("Petrus", "Person"),
        ("Samaria", "Location"),
    ]
    workspace.run("names", "v", "--type", "Misc", "Peter")
    workspace.run("suggest")
    assert ("Petrus", "Misc") in workspace.pending("v/one")


def test_the_encoder_teaches_on_request_and_its_labels_are_never_gold(workspace, encoder, monkeypatch):
    rounds = []
    monkeypatch.setattr(tuning, "_resume", lambda *_: rounds.append(1) or 0)
    workspace.write("c/taught", LESSONS * 3)
    workspace.write("c/a", "Yesterday Anna flew to Lima again.\n")
    workspace.write("c/b", "Yesterday Boris flew to Oslo again.\n")
    workspace.run("add", "c", "--task", "text")
    with workspace.project() as project:
        project.configure("c", encoder=str(encoder))
    workspace.run("done", "c/taught")
    workspace.run("suggest")
    assert not rounds
    workspace.run("train", "c")
    workspace.run("done", "c/b", "--reject")
    workspace.run("train", "c")
    workspace.run("suggest")
    assert len(rounds) == 1
    assert (workspace.pending("c/a"), workspace.human("c/a")) == ([("Anna", "Person"), ("Lima", "Location")], [])
    assert workspace.status("c")["model"] == {"version": 3, "documents": 2}


def test_an_encoder_that_cannot_read_the_script_is_refused(workspace, encoder):
    workspace.write("c/one", "[Person Бат] [Location Ховд] руу явав.\n")
    workspace.run("add", "c", "--task", "text")
    with workspace.project() as project:
        project.configure("c", encoder=str(encoder))
    workspace.run("done", "c/one")
    assert "does not know the letters" in workspace.run("train", "c", fails=True).stderr


def test_text_in_a_script_that_the_encoder_cannot_read_is_not_taught(encoder):
    task = TextTask(encoder=str(encoder))
    suggester = task.suggester(Setup(Types(("PER", "LOC"))))
    done = task.document("done", TEXT, EXAMPLES[0][1], done=True)
    suggester.observe([done, task.document("latin", "Anna went to Lima"), task.document("other", "Бат Ховд руу явав")])
    assert len(suggester.learn(full=True).data["taught"][str(encoder)]) == 1


def test_a_model_that_cannot_be_found_is_named(news):
    with news.project() as project:
        project.configure("c", encoder=str(news.root / "no/such/folder"))
    assert "no/such/folder` cannot be loaded" in news.run("train", "c", fails=True).stderr


def test_without_the_extra_the_setting_says_what_to_install(news, monkeypatch):
    monkeypatch.setattr("ner.runtime.extras.find_spec", lambda name: None)
    with news.project() as project:
        project.configure("c", encoder="any")
    assert "[neural]" in news.run("suggest", fails=True).stderr


@pytest.mark.parametrize("dtype", [torch.bfloat16, torch.float16])
def test_a_model_saved_in_half_precision_tags_and_can_be_fine_tuned(encoder, tmp_path, dtype):
    tuning.fine_tune(str(encoder), EXAMPLES, None, no_progress).module.to(dtype).save_pretrained(tmp_path)
    transformers.AutoTokenizer.from_pretrained(encoder).save_pretrained(tmp_path)
    assert Network(str(tmp_path)).spans([EXAMPLES[0][0]], no_progress)[0][Span(0, 5, "PER")] > 0.5
    tuned = tuning.fine_tune(str(tmp_path), EXAMPLES, tmp_path / "checkpoint", no_progress)
    assert tuned.spans([EXAMPLES[0][0]], no_progress)[0][Span(0, 5, "PER")] > 0.5


@pytest.mark.parametrize(
    "tags",
    ["B B I I B I O B", "S B I E B E O S", "U B I L B L O U", "S B M E B E O S", "E I I E I E O I"],
    ids=["BIO", "BIOES", "BILOU", "BMES", "IOE"],
)
def test_every_tagging_scheme_gives_the_same_names(tags):
    predicted = [tag if tag == "O" else f"{tag}-PER" for tag in tags.split()]
    labels = sorted(set(predicted))
    probabilities = np.array([[tag == label for label in labels] for tag in predicted], np.float32)
    found = dict(decode(probabilities, labels, [(word, word + 1) for word in range(8)]))
    assert found == {Span(start, end, "PER"): 1 for start, end in [(0, 1), (1, 4), (4, 6), (7, 8)]}
