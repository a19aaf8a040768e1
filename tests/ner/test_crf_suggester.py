import gc
import tracemalloc
import weakref
from dataclasses import replace
from unicodedata import normalize

import numpy as np
import pytest

from ner.crf import batch
from ner.crf.features.attributes import Features
from ner.crf.features.neutral import Neutral
from ner.crf.training import crfsuite, trainer
from ner.crf.training.trainer import Trainer
from ner.errors import UserError
from ner.model import Model
from ner.runtime.gc_pause import gc_paused
from ner.spans import Segment
from ner.text import TextTask
from ner.types import Types
from tests.ner.invented import document, examples, names, story, suggested, suggester, tagged

DONE = examples(6)
GOLD = document("new", story(99))
PENDING = replace(GOLD, spans=())
NAMES = [(GOLD.text[start:end], kind) for start, end, kind in GOLD.spans]
DAYS = document("days", story(7, frames=["It closes on [{}|DAY] each week."]), done=True)


@pytest.fixture(scope="module")
def model():
    return suggester(DONE).learn()


@pytest.fixture
def no_crfsuite(monkeypatch, model):
    monkeypatch.delattr(crfsuite, "train")


def test_unseen_names_are_found_with_a_confidence_and_a_reason(model):
    ours = suggester([*DONE, PENDING], model)
    (proposal,) = ours.suggest(["new"])
    assert names(PENDING.text, proposal.suggestions) == NAMES
    assert all(0.4 <= each.confidence <= 1 and each.span.type in str(each.reason) for each in proposal.suggestions)


def test_tag_needs_only_the_model_and_agrees_with_suggest(model):
    (proposal,) = suggester([*DONE, PENDING], model).suggest(["new"])
    assert suggester([], model).tag(["", PENDING.text, " "]) == [[], proposal.suggestions, []]
    assert suggester([], model).tag([]) == []
    assert gc.isenabled()


def test_a_name_that_the_model_has_seen_says_so(model):
    ((suggestion, *_),) = suggester([], model).tag([DONE[0].text])
    assert str(suggestion.reason) == "This name has been marked as PER once."


def test_the_order_of_observing_changes_neither_model_nor_suggestions(model):
    one, other = suggester([*DONE, PENDING]), suggester([PENDING])
    for each in reversed(DONE):
        other.observe([each])
    first, second = one.learn(), other.learn()
    np.testing.assert_allclose(first.arrays["states"], second.arrays["states"], atol=0.01)
    one.use(first)
    other.use(first)
    assert one.suggest(["new"]) == other.suggest(["new"])


@pytest.mark.parametrize("saved", [lambda text: "\ufeff" + text.replace("\n", "\r\n"), lambda t: normalize("NFD", t)])
def test_the_way_a_file_was_saved_changes_nothing(model, saved):
    marked = story(99).replace("a", "á")
    done = [document(f"done/{seed}", saved(story(seed)), done=True) for seed in range(6)]
    assert suggester(done).learn().arrays["attributes"].tolist() == model.arrays["attributes"].tolist()
    clean, other = (document("new", text).text for text in (marked, saved(marked)))
    found, same = suggester([], model).tag([clean, other])
    assert [(normalize("NFC", name), kind) for name, kind in names(other, same)] == names(clean, found) != []
    assert [each.confidence for each in found] == [each.confidence for each in same]


def test_nothing_is_suggested_over_annotations_at_rejected_bounds_or_in_a_done_document(model):
    ours = suggester([], model)
    lines = (
        "They travelled to [Ab|PER]cd by train.\nThey travelled to [Efg|-] by train.\nThey travelled to Hij by train."
    )
    assert suggested(ours, document("a", lines)) == [("Hij", "LOC")]
    assert suggested(ours, document("a", lines, done=True)) == []


def test_only_the_target_side_is_read_and_no_suggestion_holds_a_line_break(model):
    text = (
        "They travelled to Abc by train.\nYesterday minister Def\nGhi spoke at length. They travelled to Jkl by train."
    )
    verse = replace(document("a", text), segments=(Segment(0, 31, "source"), Segment(32, len(text))))
    assert suggested(suggester([], model), verse) == [("Jkl", "LOC")]


def test_types_are_resolved_and_undeclared_ones_never_suggested(model):
    found = suggested(suggester([], model, types=Types(("Person", "Town"), {"LOC": "Town"})), PENDING)
    assert found == [(name, {"PER": "Person", "LOC": "Town"}[kind]) for name, kind in NAMES if kind != "ORG"]


def test_the_threshold_is_the_least_confidence(model):
    line = "Zork Bork told the Gork Company in Mork."
    low, high = (suggester([], model, task=TextTask(threshold=least)).tag([line])[0] for least in (0, 0.6))
    assert len(high) < len(low)
    assert high == [each for each in low if each.confidence >= 0.6]
    assert suggester([], model, task=TextTask(threshold=1)).tag([line]) == [[]]


def test_uncertainty_is_about_the_words_that_are_unlike_what_was_learnt(model):
    ours = suggester([document("a", "Prices rose by 7 percent.\nrose by Zork Bork Gork")], model)
    uncertainty = ours.suggest(["a"])[0].uncertainty
    assert uncertainty["zork"] > 0.2
    assert "percent" not in uncertainty


def test_a_word_annotated_inconsistently_is_less_informative_than_a_new_one():
    inconsistent = document("quarrel", "It hit [Zork|LOC] today.\nIt hit [Zork|PER] today.\n" * 20, done=True)
    ours = suggester([*DONE, inconsistent, document("a", "It hit Zork today.\nIt hit Bimbam today.")])
    ours.use(ours.learn())
    uncertainty = ours.suggest(["a"])[0].uncertainty
    assert 0 < 3 * uncertainty["zork"] < uncertainty["bimbam"]


def test_only_done_documents_are_training_data():
    ours = suggester([GOLD, document("empty", " \n", done=True)])
    assert not ours.needs_learning()
    with pytest.raises(UserError, match="no document is done"):
        ours.learn()


def test_a_done_document_with_no_names_can_be_learnt_and_built_on():
    ours = suggester([document("a", "Prices rose.", done=True)])
    ours.use(ours.learn())
    assert suggested(ours, PENDING) == []
    ours.observe(DONE)
    ours.use(ours.learn())
    assert suggested(ours, PENDING) == NAMES


def test_learning_is_needed_only_when_a_done_document_changes(model):
    assert not suggester([*DONE, GOLD], model).needs_learning()
    for documents in (DONE[1:], [*DONE, DAYS], [replace(DONE[0], spans=DONE[0].spans[1:]), *DONE[1:]]):
        assert suggester(documents, model).needs_learning()


@pytest.mark.usefixtures("no_crfsuite")
def test_a_fresh_process_learns_a_new_type_incrementally_and_unlearns_it_when_reopened(model):
    line, stages = "It closes on Zork each week.", []
    ours = suggester([*DONE, DAYS], model)
    newer = ours.learn(progress=lambda stage, share: stages.append((str(stage), share)))
    assert ("Zork", "DAY") not in tagged(ours, line)
    assert tagged(suggester([], newer), line) == [("Zork", "DAY")]
    assert stages[-1] == ("Training", 1)
    reopened = suggester([*DONE, replace(DAYS, done=False)], newer).learn()
    assert reopened.data["types"] == model.data["types"]
    assert reopened.arrays["attributes"].tolist() == model.arrays["attributes"].tolist()


def test_small_steps_end_where_training_from_scratch_does(model):
    ours = suggester(DONE, model)
    for each in examples(30)[6:]:
        ours.observe([each])
        ours.use(ours.learn())
    stepped, afresh = ours.learn(), ours.learn(full=True)
    assert stepped.arrays["places"].tolist() == afresh.arrays["places"].tolist()
    np.testing.assert_allclose(stepped.arrays["states"], afresh.arrays["states"], atol=0.1)


def test_an_edited_label_is_unlearnt(model):
    line = "Prices rose by zork percent."
    ours = suggester([*DONE, document("a", line.replace("zork", "[zork|LOC]"), done=True)], model)
    ours.use(ours.learn())
    assert tagged(ours, line) == [("zork", "LOC")]
    ours.observe([document("a", line, done=True)])
    ours.use(ours.learn())
    assert tagged(ours, line) == []


@pytest.fixture
def large(monkeypatch, model):
    """A suggester whose six documents count as so many that it learns two more by quick updates."""
    monkeypatch.setattr(trainer, "_QUICK_FROM", 0)
    monkeypatch.setattr(trainer, "_QUICK_SHARE", 0.3)
    return suggester(DONE, model)


def learn(ours, *documents):
    """Returns how many documents have been learnt by quick updates."""
    ours.observe(documents)
    ours.use(model := Model.from_bytes(ours.learn().to_bytes(), "model"))
    return model.data["quick documents"]


def test_a_quick_update_learns_a_new_name_and_forgets_no_old_one(large):
    line = "Prices rose by zork percent."
    assert learn(large, document("a", line.replace("zork", "[zork|LOC]"), done=True)) == 1
    assert tagged(large, line) == [("zork", "LOC")]
    assert suggested(large, PENDING) == NAMES
    assert not large.needs_learning()


def test_a_pass_over_all_documents_follows_a_few_quick_updates(large):
    assert [learn(large, each) for each in examples(10)[6:]] == [1, 2, 0, 1]


@pytest.mark.parametrize("done", [True, False])
def test_what_a_quick_update_taught_is_unlearnt_when_its_document_changes(large, done):
    line = "Prices rose by zork percent."
    learn(large, document("a", line.replace("zork", "[zork|LOC]"), done=True))
    assert learn(large, document("a", line, done=done)) == 0
    assert tagged(large, line) == []


def test_a_model_from_before_quick_updates_gets_a_pass_over_all_documents(large, model):
    data = {key: value for key, value in model.data.items() if key != "quick documents"}
    large.use(Model(data, {key: each for key, each in model.arrays.items() if key not in ("occurrences", "texts")}))
    assert [learn(large, each) for each in examples(8)[6:]] == [0, 1]


@pytest.mark.usefixtures("no_crfsuite")
def test_a_parents_model_suggests_at_once_and_is_not_forgotten(model):
    renamed = {"PER": "Person", "LOC": "Location"}
    expected = [(name, renamed[kind]) for name, kind in NAMES if kind in renamed]
    ours = suggester(types=Types(("Person", "Location", "DAY")), parent=model)
    assert suggested(ours, PENDING) == expected
    assert not ours.needs_learning()
    ours.observe([DAYS, document("b", "Nobody told [Ann|Person].", done=True)])
    for full in (False, False, True):
        child = ours.learn(full=full)
        ours.use(child)
        assert child.data["types"] == ["Location", "ORG", "Person", "DAY"]
        assert suggested(ours, PENDING) == expected
        assert tagged(ours, "It closes on Zork each week.") == [("Zork", "DAY")]
    assert suggester(DONE, model, parent=child).needs_learning()


def test_a_model_of_another_kind_is_refused_in_words():
    with pytest.raises(UserError, match="another task"):
        suggester(parent=Model({"weights": []}))


def test_a_huge_line_is_decoded_in_bounded_parts(model, monkeypatch):
    monkeypatch.setattr(batch, "_LARGEST", 2000)
    ours, line = suggester([], model), "They travelled to Zork by train , " * 10_000
    tracemalloc.start()
    found = tagged(ours, line)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert set(found) == {("Zork", "LOC")}
    assert len(found) > 9_900
    assert peak < 200 * 70_000


def statistics(model):
    features = Features(Neutral())
    assert features.statistics
    return [model.arrays[f"{part}.{each.name}"].tolist() for each in features.statistics for part in ("keys", "counts")]


@pytest.mark.parametrize("only_learns", [False, True])
def test_statistics_that_go_on_from_a_model_equal_those_counted_afresh(only_learns):
    texts = {name: document(name, story(seed)).without_target_decisions() for seed, name in enumerate("abcd", 50)}
    edited = replace(texts["d"], name="a")
    ours, present = suggester(DONE, only_learns=only_learns), {each.name: each for each in DONE}
    for new, removed in [([texts["a"]], []), ([texts["b"], texts["c"]], []), ([], []), ([edited], []), ([], ["b"])]:
        ours.observe(new, removed)
        present = {name: each for name, each in present.items() if name not in removed} | {one.name: one for one in new}
        ours.use(model := Model.from_bytes(ours.learn().to_bytes(), "model"))
        afresh = Trainer(suggester([*present.values()])._corpus, Features(Neutral()), None, "")._statistics
        assert statistics(model) == [
            part.tolist() for each in afresh.values() for part in (each.index.keys, each.table)
        ]


def test_a_suggester_that_only_learns_reads_a_text_when_it_is_asked_about_it(model):
    reliable = Model(model.data | {"names": 1000}, model.arrays)
    other = document("other", story(98)).without_target_decisions()
    ours, usual = (suggester([*DONE, PENDING, other], reliable, only_learns=flag) for flag in (True, False))
    ours.learn()
    assert ours.suggest(["new"]) == usual.suggest(["new"])
    assert [*ours._corpus.unread] == ["other"]


def test_a_dropped_suggester_is_freed_without_the_garbage_collector(model):
    with gc_paused():
        ours = suggester([*DONE, PENDING], model)
        ours.suggest(["new"])
        ours.tag([PENDING.text])
        parts = [weakref.ref(each) for each in (ours._corpus, ours._corpus.vocabulary, ours._trained, ours._memory)]
        del ours
        assert [part() for part in parts] == [None] * 4
