import random

import numpy as np
from scipy import sparse

from ner.crf.corpus import Corpus
from ner.crf.features.neutral import Neutral
from ner.crf.inference.states import States
from ner.crf.postings import Postings
from ner.text import TextTask


def dense(states):
    places, weights = states.flattened()
    assert weights.all() and (np.diff(places) > 0).all()
    table = np.zeros((len(states.rows), states.table.shape[1]), np.float32)
    table.put(places, weights)
    return table


def test_states_give_exactly_what_the_full_table_does(monkeypatch):
    monkeypatch.setattr("ner.crf.inference.states._ROWS_AT_ONCE", 64)
    rng = np.random.default_rng(0)
    full = (rng.normal(size=(200, 9)) * (rng.random((200, 9)) < 0.15)).astype(np.float32)
    places = rng.permutation(np.flatnonzero(full))
    states = States.of(full.shape, places, full.take(places))
    counts = sparse.csr_array((rng.random((50, 200)) < 0.2).astype(np.float32))
    assert np.array_equal(states.scores(counts), counts @ full)
    assert np.array_equal(states.take(np.arange(full.size)), full.ravel())
    assert np.array_equal(dense(states), full)
    upside_down = states.reindexed(np.arange(200)[::-1], np.arange(9))
    assert np.array_equal(dense(states + upside_down), full + full[::-1])
    rows, labels = rng.integers(-1, 200, 300), np.array([0, -1, 5, 2])
    padded = np.pad(full, ((0, 1), (0, 1)))
    assert np.array_equal(dense(states.reindexed(rows, labels)), padded[np.ix_(rows, labels)])


def test_postings_follow_documents_that_come_change_and_go():
    rng, corpus, texts = random.Random(0), Corpus(Neutral()), {}
    postings, words = Postings(corpus.vocabulary), ["anna", "bo", "cat", "dune", "elm", "fig"]
    for _ in range(200):
        name = rng.choice("abcdefgh")
        texts[name] = rng.choices(words, k=rng.randrange(5))
        (entry,) = corpus.read([TextTask().document(name, " ".join(texts[name]))])
        postings.replace(name, entry if texts[name] else None)
        names = [rng.choices(words, k=rng.randint(1, 2)) for _ in range(rng.randrange(3))]
        expected = {key for key, text in texts.items() if any(set(each) <= set(text) for each in names)}
        assert postings.documents_with(names) == expected
