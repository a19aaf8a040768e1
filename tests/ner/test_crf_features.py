import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ner.crf.corpus import Corpus
from ner.crf.features.counts import count_names
from ner.crf.features.neutral import Neutral
from ner.crf.features.phrases import TokenSpans, longest_matches
from ner.crf.hashing import Index, hashes
from ner.crf.inference.calibration import Calibration
from ner.crf.inference.overlaps import resolve_overlaps
from ner.crf.labels import to_token_spans
from ner.crf.language import Affix, Gazetteer, RuleMatches, SeenNames, WordBag
from ner.messages import Message
from ner.spans import Span, Suggestion
from ner.types import Types
from tests.ner.invented import Inflecting, document, examples, suggested, suggester, tagged


def batch_of(*documents, language=None):
    corpus = Corpus(language or Inflecting())
    return corpus.batch(list(corpus.read(documents)))


class Listed(Inflecting):
    def __init__(self, entries):
        self.places = Gazetteer("places", entries)

    def families(self):
        return {**super().families(), "lists": [self.places]}

    def match_rules(self, tokens):
        first, stop, label, labels = tokens.matches(self.places)
        return [
            RuleMatches(first[label == n], stop[label == n], kind, 0.8, Message("Listed."))
            for n, kind in enumerate(labels)
        ]


@given(st.lists(st.text(max_size=3)), st.lists(st.text(max_size=3)))
def test_an_index_finds_what_it_holds_and_nothing_else(held, asked):
    index, keys = Index(hashes(held)), hashes([*asked, *held])
    rows = index.find(keys)
    assert (index.keys[rows[rows >= 0]] == keys[rows >= 0]).all()
    assert (rows >= 0).tolist() == np.isin(keys, hashes(held)).tolist()


def test_hashes_are_those_that_stored_models_hold():
    assert hashes(["", "ab", "ba", "Болд"]).tolist() == [
        0,
        17432723972582726766,
        9512495694255763908,
        8834723366504154099,
    ]


@pytest.mark.parametrize("last", [False, True])
def test_affixes_worked_out_in_bulk_group_words_as_their_letters_do(last):
    batch, affix = batch_of(document("a", "a an ant anti antic tic attic internationalisation")), Affix(3, last)
    pairs = set(zip(batch.hashed(affix).tolist(), map(affix, batch.words), strict=True))
    assert len(pairs) == len(dict(pairs)) == len({letters for _, letters in pairs})


@given(st.lists(st.tuples(st.integers(0, 12), st.integers(1, 4))))
def test_of_overlapping_names_the_longest_and_then_the_earliest_is_kept(names):
    expected = []
    for first, length in sorted(names, key=lambda name: (-name[1], name[0])):
        if all(first + length <= other or other + size <= first for other, size in expected):
            expected.append((first, length))
    first, lengths = np.array(names, int).reshape(-1, 2).T
    assert [names[each] for each in longest_matches(TokenSpans(first, first + lengths, first), 20)] == sorted(expected)


def test_lists_suggest_with_no_model_by_the_longest_name_within_a_line():
    language = Listed({"New York": "place", "York": "PER", "new york times": "ORG", "Mars": "Planet", " ": "LOC"})
    ours = suggester(language=language)
    found = suggested(ours, document("a", "NEW Yorkiin mayor, New York Times, Mars, New\nYork"))
    assert found == [("NEW Yorkiin", "LOC"), ("New York Times", "ORG"), ("York", "PER")]
    assert tagged(ours, "in New York") == [("New York", "LOC")]


def test_rules_still_suggest_beside_a_small_model_but_not_a_large_one():
    for count, expected in ((1, [("zork", "DAY")]), (64, [])):
        ours = suggester(examples(count), language=Listed({"zork": "DAY"}))
        ours.use(ours.learn())
        assert tagged(ours, "Prices rose by zork percent.") == expected


def test_changed_lists_or_families_need_learning():
    done, fewer = examples(1), Listed({"A": "LOC", "B": "PER"})
    fewer.without = frozenset({"shape"})
    model = suggester(done, language=Listed({"A": "LOC", "B": "PER"})).learn()
    assert not suggester(done, model, language=Listed({"A": "LOC", "B": "PER"})).needs_learning()
    for language in (Listed({"A": "PER", "B": "LOC"}), fewer, Neutral()):
        ours = suggester(done, model, language=language)
        assert ours.needs_learning()
        ours.use(ours.learn())
        assert not ours.needs_learning()


def test_a_bag_of_values_carries_over_to_new_words():
    class Letters(Neutral):
        def families(self):
            return {"letters": [WordBag("letters", lambda word: word.key)]}

    done = [
        document("a", "\n".join(f"{c}a{c} [{c}z{c}|PER] {c} {c}a\n{c}a{c} {c}a {c} {c}a" for c in "bcdfg"), done=True)
    ]
    ours = suggester(done, language=Letters())
    ours.use(ours.learn())
    assert tagged(ours, "mam mzm m ma") == [("mzm", "PER")]


def test_a_document_does_not_see_its_own_names_in_training():
    texts = {"a": "[Bold|PER] and [Saraa|PER] and [Saraa|PER]", "b": "[Bold|PER] and Bold"}
    batch = batch_of(*(document(name, text, done=True) for name, text in texts.items()))
    first = np.array([0, 2, 4, 5])
    counts, seen_names = count_names(SeenNames(), batch, TokenSpans(first, first + 1, first * 0), 1, None)
    assert sorted(counts.table.tolist()) == [[0, 2], [1, 2]]
    assert seen_names.found.first.tolist() == [0, 5, 7]
    assert seen_names.frequencies.tolist() == [[1, 1], [0, 1], [0, 1]]


def test_capitals_across_pending_documents_are_frozen_in_the_model():
    class Capitals(Neutral):
        without = frozenset({"context", "affixes", "shape", "seen"})

    done = [document("a", "\n".join(f"[N{n}|PER] ran\nW{n} ran" for n in range(20)), done=True)]
    usage = document("b", "\n".join(f"see N{n} and w{n}" for n in range(21)) * 2 + " see N20 and w20")
    ours = suggester([], suggester([*done, usage], language=Capitals()).learn(), language=Capitals())
    assert (tagged(ours, "N20 ran"), tagged(ours, "W20 ran")) == ([("N20", "PER")], [])


@pytest.mark.parametrize(("suffixes", "told_apart"), [("separate", True), ("feature", True), ("drop", False)])
def test_suffixes_are_tokens_features_or_nothing_and_never_end_a_name(suffixes, told_apart):
    language = Inflecting()
    language.suffixes = suffixes
    lines = (f"see [p{n}|LOC]~in now\nsee [p{n}|PER]~by now\nthe [p{n}~of bank|ORG]~in town" for n in range(12))
    ours = suggester(
        [document("a", "\n".join(lines), done=True)], language=language, types=Types(("LOC", "PER", "ORG"))
    )
    ours.use(ours.learn())
    assert (tagged(ours, "see q~in now") != tagged(ours, "see q~by now")) == told_apart
    assert tagged(ours, "the q~of bank~in town") == [("q~of bank", "ORG")]
    assert tagged(ours, "~in") == []


@pytest.mark.parametrize(
    ("spans", "expected"),
    [
        ([(0, 17, "ORG"), (8, 17, "LOC")], [(0, 3, "ORG")]),
        ([(8, 15, "LOC")], [(2, 3, "LOC")]),
        ([(8, 11, "LOC")], [(2, 3, "LOC")]),
        ([(12, 13, "LOC")], []),
        ([(8, 22, "ORG")], [(2, 3, "ORG"), (3, 4, "ORG")]),
    ],
    ids=["nested", "most of a word", "a stem", "a slip", "across lines"],
)
def test_human_spans_are_fitted_to_tokens(spans, expected):
    (entry,) = Corpus(Neutral()).read([document("a", "Bank of Jerusalem\nCity")])
    assert to_token_spans(entry.tokens, [Span(*span) for span in spans]) == expected


def test_calibration_learns_how_often_a_probability_comes_true():
    chance = np.random.default_rng(0)
    odds = chance.uniform(-3, 7, 20_000)
    truth, claimed = 1 / (1 + np.exp(1 - 0.5 * odds)), 1 / (1 + np.exp(-odds))
    calibration = Calibration().updated(claimed, chance.random(len(odds)) < truth)
    np.testing.assert_allclose(calibration.confidences(claimed), truth, atol=0.02)
    assert calibration.confidences(np.array(calibration.least_probability(0.4))) == pytest.approx(0.4)


def test_candidates_that_differ_only_in_their_reason_give_one_suggestion():
    first, second = (Suggestion(Span(0, 4, "LOC"), 0.8, Message(reason)) for reason in ("one", "two"))
    assert resolve_overlaps([first, second]) == [first]
    assert len(resolve_overlaps([], [first, second])) == 1
