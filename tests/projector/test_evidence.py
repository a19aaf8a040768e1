from itertools import product

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from ner.crf.hashing import hashes
from ner.suggester import Setup
from projector import alignment
from projector.batches import Grid
from projector.knowledge import Knowledge
from projector.library import Library
from projector.projection import project, rankings
from projector.ranker import shipped_weights
from projector.spelling import Spelling
from projector.tally import Tally
from projector.words import Vocabulary, fold


def test_folding_ignores_script_marks_and_alphabet():
    assert {fold(word) for word in ("Abëṅ", "abe\u0308n\u0307", "abə\u0301ŋ", "abǝŋ", "Абен")} == {"aben"}


def test_letter_correspondences_are_learnt_from_names():
    pairs = [("joseph", "yosef"), ("judas", "yudas"), ("jacob", "yakob"), ("philip", "filip"), ("stephen", "stefen")]
    assert Spelling.learn(pairs).respell("josaphat") == "yosafat"


@given(st.lists(st.text("abc", max_size=4)), st.lists(st.text("abcd", max_size=4)))
def test_a_tally_counts_as_a_list_does(words, wanted):
    assert Tally.of([hashes(words)])[hashes(wanted)].tolist() == [words.count(word) for word in wanted]


def test_link_posteriors_equal_a_sum_over_every_alignment():
    vocabulary, steps, size = Vocabulary(), 4, 3
    states = Grid([vocabulary.tokens("a b c"), vocabulary.tokens("a b c d e")], vocabulary)
    lift = np.random.default_rng(0).random((steps, 2, 5), np.float32) * states.real
    moves = alignment._moves(size + 1)[:, 1:]
    moves /= moves.sum(axis=1, keepdims=True)
    expected, whole = np.zeros((steps, size)), 0
    for path in product([None, *range(size)], repeat=steps):
        weight, at = 1, -1
        for step, state in enumerate(path):
            weight *= alignment._UNLINKED if state is None else moves[at + 1, state] * lift[step, 0, state]
            at = at if state is None else state
        whole += weight
        for step, state in enumerate(path):
            if state is not None:
                expected[step, state] += weight
    np.testing.assert_allclose(alignment._posteriors(lift, states)[:, 0, :size], expected / whole, rtol=1e-4)


def entries_of(bench):
    library = Library(Setup(bench.types), 0.5)
    library.observe([bench.base()], ())
    return library.entries(["base"]), library.vocabulary


def test_the_shipped_weights_are_those_of_todays_features(bench):
    (ranking,) = rankings(*entries_of(bench), Knowledge())
    assert ranking.candidates.names == list(shipped_weights())


def test_a_verse_is_ranked_alike_whatever_shares_its_batch(bench, learnt):
    (entries, vocabulary), knowledge = entries_of(bench), Knowledge.from_model(learnt.learn())
    together = [pick for picks in project(entries, vocabulary, knowledge) for pick in picks]
    alone = [pick for entry in entries for pick in project([entry], vocabulary, knowledge)[0]]
    np.testing.assert_allclose(together, alone, atol=1e-4)
