import gzip
import json
import random

import pytest

from mongolian.features import clustering
from mongolian.features.clusters import FILE, Clusters
from mongolian.orthography.scripts import from_latin
from mongolian.orthography.spelling import keys
from mongolian.task import MongolianTask
from ner.errors import UserError

PLACES, FOODS = ([f"{word}{number}" for number in range(40)] for word in ("хот", "мах"))


def test_suffixes_are_split_off_and_spellings_folded_before_clustering():
    assert clustering.sentence_keys(["mwNgwl-vn\n", from_latin("mvnggvl wn")]) == [keys("mwNgwl vn")] * 2


def test_words_with_the_same_neighbours_share_clusters():
    pytest.importorskip("gensim")
    choose = random.Random(0).choices
    lines = [" ".join(choose(words, k=10)) for _ in range(300) for words in (PLACES, FOODS)]
    found = clustering.build(clustering.sentence_keys([*lines, "ховор"]), [2], [2])
    assert list(found.classes) == ["W2V2", "LDA2"]
    for classes in found.classes.values():
        assert {classes[word] for word in PLACES}.isdisjoint(classes[word] for word in FOODS)
        assert "ховор" not in classes


def test_without_the_extra_the_message_says_how_to_install_it(monkeypatch):
    monkeypatch.setattr("ner.runtime.extras.find_spec", lambda name: None)
    with pytest.raises(UserError, match=r"pip install '\.\[clusters\]'"):
        clustering.build([], [2], [2])


def test_stored_clusters_let_a_model_find_a_word_it_has_never_seen(setup, document, names):
    Clusters({"W2V2": {"ааб": 0, "бба": 0, "ввг": 0, "ггв": 1, "ддж": 1, "жжд": 1}}).save(setup.lists)
    suggester = MongolianTask(threshold=0.35).suggester(setup)
    suggester.observe([document("a", "[Event ааб]\n[Event бба]\nггв\nддж\n" * 10)])
    suggester.use(suggester.learn())
    assert (names(suggester, "ввг"), names(suggester, "жжд")) == ([("ввг", "Event")], [])


@pytest.mark.parametrize(("content", "cause"), [('{"format": 3}', "another version"), ('{"format": 1, "wo', "damaged")])
def test_unusable_clusters_are_named(tmp_path, content, cause):
    (tmp_path / FILE).write_text(content)
    with pytest.raises(UserError, match=f"clusters.json.*{cause}"):
        Clusters.load(tmp_path)


def test_raw_text_comes_from_files_and_folders(tmp_path):
    (tmp_path / "a.txt").write_bytes("\ufeffнэг\r\n".encode())
    (tmp_path / "a.ann").write_text("T1")
    (tmp_path / "b.txt.gz").write_bytes(gzip.compress("хоёр".encode()))
    assert list(clustering.raw_lines([tmp_path, tmp_path / "a.txt"])) == ["нэг\n", "хоёр", "нэг\n"]


def test_unusable_raw_text_is_named(tmp_path):
    (tmp_path / "a.txt").write_bytes("нэг".encode("cp1251"))
    with pytest.raises(UserError, match=r"a\.txt.*UTF-8"):
        list(clustering.raw_lines([tmp_path]))


def test_clusters_that_were_stored_by_letters_are_found_by_shape(tmp_path):
    stored = {"format": 1, "words": [from_latin("huhehvda"), "хот"], "clusters": {"W2V2": [0, 1]}}
    (tmp_path / FILE).write_text(json.dumps(stored))
    assert Clusters.load(tmp_path).classes == {"W2V2": {keys("hohehwta")[0]: 0, "хот": 1}}
