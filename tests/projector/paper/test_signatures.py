from math import log

import pytest

from projector.paper.signatures import signatures

SOURCE = [["Paul", "and", "and", "Silas"], ["and", "he"]]
TARGET = [["Silas", "ai"], []]


def signature(word, *options, side=0):
    rows, matrix = signatures(SOURCE, TARGET, *options)[side]
    return matrix.toarray()[rows[word]].tolist()


@pytest.mark.parametrize(
    ("frequency", "of_and", "of_silas", "of_translation"),
    [("phrase", [2, 2], [4, 0], [2, 0]), ("side", [2, 2], [6, 0], [2, 0]), ("corpus", [8 / 3] * 2, [4, 0], [4, 0])],
)
def test_word_weighs_the_inverse_of_its_frequency_where_it_occurs(frequency, of_and, of_silas, of_translation):
    assert signature("and", frequency) == pytest.approx(of_and)
    assert signature("Silas", frequency) == of_silas
    assert signature("Silas", frequency, side=1) == of_translation


@pytest.mark.parametrize(
    ("normalisation", "weight"),
    [
        ("natural", 2),
        ("binary", 1),
        ("logarithmic", 1 + log(2)),
        ("maximal", 0.5 + 0.5 * 2 / 6),
        ("log average", (1 + log(2)) / (1 + log((6 + 2 + 6 + 6) / 4))),
    ],
)
def test_normalisations(normalisation, weight):
    assert signature("and", "side", normalisation) == pytest.approx([weight, weight])


def test_only_occurrences_are_stored():
    phrases = [[str(number)] for number in range(5000)]
    assert signatures(phrases, phrases)[0].matrix.nnz == 5000
