from dataclasses import replace
from typing import get_args

import pytest

from mongolian.features.clusters import Clusters
from mongolian.language import Mongolian
from mongolian.lexicons.lexicon import REGISTER, Lexicon
from mongolian.orthography.scripts import from_latin
from mongolian.task import Family, MongolianTask, Suffixes

TASK = MongolianTask()


def train(task, setup, examples):
    suggester = task.suggester(setup)
    suggester.observe(examples)
    suggester.use(model := suggester.learn())
    return suggester, model


def test_the_lexicons_suggest_in_cyrillic_with_nothing_done(setup, names):
    line = 'Сангийн яамны сайд Б.Бат-Эрдэнэ Японоос ирж, "Их Нар" компанийн монгол ажилчидтай уулзав.'
    assert names(TASK.suggester(setup), line) == [
        ("Сангийн яамны", "Organization"),
        ("Б.Бат-Эрдэнэ", "Person"),
        ("Японоос", "Location"),
        ("Их Нар", "Organization"),
    ]


@pytest.mark.parametrize("spell", [str, from_latin])
def test_the_lexicons_suggest_in_traditional_script_and_its_latin_spelling(setup, names, spell):
    found = names(TASK.suggester(setup), spell("b.dwrji sili-yin gwwl-aqa argEntin-dv wqiba"))
    assert found == [
        (spell("b.dwrji"), "Person"),
        (spell("sili-yin gwwl"), "Location"),
        (spell("argEntin"), "Location"),
    ]


@pytest.mark.parametrize("suffixes", get_args(Suffixes))
def test_every_way_with_suffixes_gives_offsets_that_leave_them_out(setup, examples, names, suffixes):
    suggester, _ = train(MongolianTask(suffixes=suffixes), setup, examples)
    assert names(suggester, from_latin("bi jvgdal-aqa irebe.")) == [(from_latin("jvgdal"), "Location")]


@pytest.mark.parametrize("joiner", ["\u180e", " "])
def test_retyping_changes_neither_names_nor_confidence(setup, examples, joiner):
    suggester, _ = train(TASK, setup, examples)
    usual = from_latin("tere nvgdal-dv sagvdag.")
    retyped = from_latin("dere nwgtal-tw' sagwtag.").replace("\u202f", joiner)
    ((one,), (other,)) = suggester.tag([usual, retyped])
    assert one[:2] == other[:2]


def test_a_collection_starts_from_another_ones_model(setup, examples, names):
    _, model = train(TASK, setup, examples)
    assert names(TASK.suggester(replace(setup, parent=model)), "bi nvgdal-aqa irebe.") == [("nvgdal", "Location")]


def test_the_settings_name_exactly_the_families_that_there_are():
    assert {*Mongolian(Lexicon(), Clusters(), "SE", ()).families(), "guess"} == set(get_args(Family))


def test_a_family_that_is_switched_off_has_no_weights(setup, examples):
    size = len(train(TASK, setup, examples)[1].to_bytes())
    assert len(train(MongolianTask(without=("ORT", "affixes")), setup, examples)[1].to_bytes()) < size


def test_without_gazetteers_the_lexicons_suggest_nothing(setup, names):
    assert names(MongolianTask(without=("GAZ",)).suggester(setup), "Би Японоос ирэв.") == []


def test_the_leads_lists_suggest_at_once_in_every_spelling(setup, names):
    (setup.lists / "places.txt").write_text("Шинэ Зугдал\n", "utf-8")
    (setup.lists / "people.txt").write_text("jvgdal\n", "utf-8")
    (setup.lists / "Event.csv").write_text("Намрын баяр\n", "utf-8")
    suggester = TASK.suggester(setup)
    found = names(suggester, "Намрын баярыг Шинэ Зугдалд хийв.")
    assert found == [("Намрын баярыг", "Event"), ("Шинэ Зугдалд", "Location")]
    assert names(suggester, from_latin("bi jwgtal-i ujebe")) == [(from_latin("jwgtal"), "Person")]


@pytest.mark.parametrize("others", ["", "Зугдал\nМиргал\nДогшил\n"])
def test_a_listed_foreign_name_is_found_though_it_could_be_read_as_the_latin_spelling(setup, names, others):
    (setup.lists / "organisations.txt").write_text(f"World Zork\nBank of Zork\n{others}", "utf-8")
    found = names(TASK.suggester(setup), "Тэд World Zork болон Bank of Zork хоёрыг сонгов.")
    assert found == [("World Zork", "Organization"), ("Bank of Zork", "Organization")]


def test_a_register_is_only_a_feature(setup, document, names):
    filler = [f"Нэр{number}" for number in range(REGISTER)]
    (setup.lists / "people.txt").write_text("\n".join(["Ааб", "Бба", "Ввг", *filler]), "utf-8")
    assert names(TASK.suggester(setup), "Ввг") == []
    suggester, _ = train(TASK, setup, [document("a", "[Person Ааб]\n[Person Бба]\nГгв\nДдж\n" * 10)])
    (listed,), unlisted = suggester.tag(["Ввг", "Жжг"])
    assert all(each.confidence < listed.confidence for each in unlisted)


def test_a_new_list_needs_training(setup, examples):
    _, model = train(TASK, setup, examples)
    (setup.lists / "pos.tsv").write_text("ирэх\tV\nном\tN\n", "utf-8")
    suggester = TASK.suggester(setup)
    suggester.observe(examples)
    suggester.use(model)
    assert suggester.needs_learning()
