"""The NumPy code against CRFsuite itself."""

import numpy as np
import pycrfsuite
import pytest

from ner.crf.corpus import Corpus
from ner.crf.features.attributes import Features
from ner.crf.features.neutral import Neutral
from ner.crf.features.phrases import TokenSpans
from ner.crf.inference.lattice import Lattice
from ner.crf.labels import to_labels
from ner.crf.training import crfsuite, lbfgs
from ner.crf.training.trainer import Trainer
from ner.errors import UserError
from tests.ner.invented import document, examples

TYPES = ("LOC", "ORG", "PER")
#: These disagree with the examples, so that the model is uncertain.
NOISE = "They travelled to Rome by train.\nX\nThe [Acme|PER] [Oil|LOC] Company\nThe [Acme|ORG] Oil Company"


def quiet(share):
    pass


@pytest.fixture(scope="module")
def objective():
    corpus = Corpus(Neutral())
    corpus.entries = {e.document.name: e for e in corpus.read([*examples(3), document("noise", NOISE, done=True)])}
    return Trainer(corpus, Features(Neutral()), None, "").build_objective(corpus.examples(), TYPES)[0]


@pytest.fixture(scope="module")
def path(objective, tmp_path_factory):
    path = tmp_path_factory.mktemp("crfsuite") / "model"
    crfsuite.train(objective, path, quiet)
    return path


@pytest.fixture(scope="module")
def vector(objective, path):
    return objective.flatten(*crfsuite.read(path.read_bytes(), *objective.shape))


def scored(objective, vector):
    weights = objective.weights(vector)
    scores = objective.matrix.scores(weights.states)
    scores[:, ~weights.seen_labels] = -np.inf
    return scores, weights.transitions


def viterbi(packing, scores, transitions):
    """The likeliest labelling under our scores, which is what CRFsuite's tagger answers."""
    best = scores.copy()
    for before, rows in packing.steps:
        best[rows] += (best[before, :, None] + transitions).max(axis=1)
    labels = best.argmax(axis=1)
    for before, rows in reversed(packing.steps):
        labels[before] = (best[before] + transitions.T[labels[rows]]).argmax(axis=1)
    return labels


def test_batch_decoding_gives_the_labels_and_marginals_of_crfsuites_tagger(objective, path, vector):
    tagger, labels, marginals = pycrfsuite.Tagger(), [], []
    with tagger.open(str(path)):
        known = tagger.labels()
        for items, _ in crfsuite.sequences(objective):
            labels += map(int, tagger.tag(items))
            marginals += [[tagger.marginal(label, place) for label in known] for place in range(len(items))]
    packing = objective.packing
    assert viterbi(packing, *scored(objective, vector))[packing.rows].tolist() == labels
    ours = Lattice(packing, *scored(objective, vector)).marginals[packing.rows]
    np.testing.assert_allclose(ours[:, list(map(int, known))], marginals, atol=1e-5)
    assert len(set(labels)) > 6
    assert np.max(marginals, axis=1).min() < 0.8


def test_the_probability_of_a_name_is_the_sum_over_the_labellings_that_hold_it(objective, vector):
    packing = objective.packing
    lattice = Lattice(packing, *scored(objective, vector))
    found, probabilities = lattice.names(0.05)
    assert {1, 2, 3} <= set(found.stop - found.first)
    for number, chance in enumerate(probabilities):
        name = TokenSpans._make(column[number : number + 1] for column in found)
        labels = to_labels(name, len(packing.rows))[packing.tokens]
        scores, transitions = scored(objective, vector)
        scores[(labels > 0)[:, None] & (np.arange(scores.shape[1]) != labels[:, None])] -= 20
        held = Lattice(packing, scores, transitions).log_partition - lattice.log_partition
        assert chance == pytest.approx(np.exp(held), abs=1e-3)


def test_crfsuites_answer_is_the_minimum_of_our_objective(objective, vector):
    assert np.abs(objective(vector)[1]).max() < 0.02 < 10 < np.abs(objective(np.zeros_like(vector))[1]).max()


def test_our_minimiser_reaches_crfsuites_answer(objective, vector):
    assert objective(lbfgs.minimise(objective, None, 100, quiet))[0] == pytest.approx(objective(vector)[0], rel=1e-3)


@pytest.mark.parametrize("kept", [0, 20, -1])
def test_a_model_file_cut_short_is_an_error_and_no_crash(objective, path, kept):
    with pytest.raises(UserError, match="disk space"):
        crfsuite.read(path.read_bytes()[:kept], *objective.shape)
