from itertools import product

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from ner.crf.hashing import hashes
from ner.suggester import Setup
from projector.alignment import hmm
from projector.alignment.batches import PaddedTokens
from projector.alignment.counts import HashCounts
from projector.alignment.spelling import Spelling
from projector.corpus.parallel import ParallelCorpus
from projector.corpus.vocabulary import Vocabulary, fold
from projector.model import ProjectionModel
from projector.projection import project, rank_candidates
from projector.ranking.ranker import shipped_weights


def test_folding_ignores_script_marks_and_alphabet():
    assert {fold(word) for word in ("Abëṅ", "abe\u0308n\u0307", "abə\u0301ŋ", "abǝŋ", "Абен")} == {"aben"}


def test_letter_correspondences_are_learnt_from_names():
    pairs = [("joseph", "yosef"), ("judas", "yudas"), ("jacob", "yakob"), ("philip", "filip"), ("stephen", "stefen")]
    assert Spelling.learn(pairs).respell("josaphat") == "yosafat"


@given(st.lists(st.text("abc", max_size=4)), st.lists(st.text("abcd", max_size=4)))
def test_hash_counts_agree_with_a_list(words, wanted):
    assert HashCounts.of([hashes(words)])[hashes(wanted)].tolist() == [words.count(word) for word in wanted]


def test_link_posteriors_equal_a_sum_over_every_alignment():
    vocabulary, steps, size = Vocabulary(), 4, 3
    states = PaddedTokens([vocabulary.tokens("a b c"), vocabulary.tokens("a b c d e")], vocabulary)
    lift = np.random.default_rng(0).random((steps, 2, 5), np.float32) * states.mask
    transitions = hmm._transitions(size + 1)[:, 1:]
    transitions /= transitions.sum(axis=1, keepdims=True)
    expected, whole = np.zeros((steps, size)), 0
    for path in product([None, *range(size)], repeat=steps):
        weight, at = 1, -1
        for step, state in enumerate(path):
            weight *= hmm._UNLINKED if state is None else transitions[at + 1, state] * lift[step, 0, state]
            at = at if state is None else state
        whole += weight
        for step, state in enumerate(path):
            if state is not None:
                expected[step, state] += weight
    np.testing.assert_allclose(hmm._posteriors(lift, states)[:, 0, :size], expected / whole, rtol=1e-4)


def verses_of(build):
    corpus = ParallelCorpus(Setup(build.types), 0.5)
    corpus.observe([build.base()], ())
    return corpus.verses(["base"]), corpus.vocabulary


def test_the_shipped_weights_are_those_of_todays_features(build):
    (ranking,) = rank_candidates(*verses_of(build), ProjectionModel())
    assert ranking.candidates.names == list(shipped_weights())


def test_a_verse_is_ranked_alike_whatever_shares_its_batch(build, learnt):
    (verses, vocabulary), model = verses_of(build), ProjectionModel.from_model(learnt.learn())
    together = [projection for projections in project(verses, vocabulary, model) for projection in projections]
    alone = [projection for verse in verses for projection in project([verse], vocabulary, model)[0]]
    np.testing.assert_allclose(together, alone, atol=1e-4)
