import unicodedata
from dataclasses import astuple

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mongolian.features.words import analyse
from mongolian.lexicons.lexicon import Lexicon
from mongolian.orthography.endings import Stemmer
from mongolian.orthography.scripts import NNBSP, from_latin, to_native_script
from mongolian.orthography.sounds import phonetic_key
from mongolian.orthography.spelling import fold
from mongolian.orthography.syllables import syllables


def key(latin):
    return fold(from_latin(latin))


def test_the_papers_spelling_reads_as_traditional_script():
    assert from_latin("qum_a-yin at'vm") == "ᠴᠦᠮ\u180eᠠ\u202fᠶᠢᠨ ᠠᠲ\u180bᠤᠮ"


def test_quotation_marks_numbers_and_foreign_names_survive_the_latin_spelling():
    assert to_native_script('"bars"-vn 10-15 NBA qv"') == '"ᠪᠠᠷᠰ"\u202fᠤᠨ 10-15 NBA ᠴᠤ\u180c'


def test_latin_letters_beside_mongolian_ones_are_foreign_words():
    assert to_native_script("nike пүүз") == "nike пүүз"


@given(st.text("abnEK -_'\"`1\nᠠД"))
def test_reading_the_latin_spelling_keeps_every_offset(text):
    assert len(to_native_script(text)) == len(text)


@pytest.mark.parametrize(
    "spellings",
    [
        "mwNgwl mvnggvl mw'Ngvl`",
        "hohehwta huhehvda",
        "sayin saiin sain",
        "darvg_a darvga tarwg`_a",
        "sigvd xigvd",
    ],
)
def test_all_ways_to_type_a_word_have_one_key(spellings):
    assert len(set(map(key, spellings.split()))) == 1


def test_cyrillic_keys_ignore_capitals_decomposition_and_stray_letters():
    assert fold(unicodedata.normalize("NFD", "Алтай")) == fold("Aлтай") == "алтай"
    assert fold("Тєв") == "төв"


@pytest.mark.parametrize(
    "word", ["мон-гол", "у-лаан-баа-тар", "ба-яр", "сай-хан", "трамп", "а-ви-я", "хөвс-гөл", "го-вийн"]
)
def test_cyrillic_syllables(word):
    assert syllables(word.replace("-", "")) == word.split("-")


@pytest.mark.parametrize("word", ["mwN gwl", "ba ga tvr", "dar g_a", "de le hei", "a gv la", "marks"])
def test_traditional_syllables(word):
    assert syllables(key(word.replace(" ", ""))) == [key(part) for part in word.split()]


@pytest.mark.parametrize(
    ("form", "stem"),
    [("сэлэнгийн", "сэлэнгэ"), ("газрын", "газар"), ("москвагаас", "москва"), ("банкны", "банк"), ("азид", "ази")],
)
def test_an_inflected_word_leads_back_to_the_known_one(form, stem):
    assert Stemmer(["сэлэнгэ", "газар", "москва", "банк", "ази"]).stem(form)[0] == stem


def test_the_forms_of_an_unknown_name_share_a_stem():
    assert len({Stemmer([]).stem(form)[0] for form in ("батболд", "батболдын", "батболдод", "батболдтой")}) == 1


@pytest.mark.parametrize(("cyrillic", "latin"), [("улаанбаатар", "vlaganbagatvr"), ("гантулга", "gaNtvlg_a")])
def test_a_name_sounds_the_same_in_both_scripts(cyrillic, latin):
    assert phonetic_key(cyrillic) == phonetic_key(key(latin))


def test_parts_of_speech_come_from_the_dictionary_and_from_endings():
    lexicon = Lexicon()
    forms = [
        *from_latin("bide yabvba jvgdalagsan jvgdal").split(),
        NNBSP + from_latin("yin"),
        "хоёр",
        "ажлын",
        "7",
        ".",
    ]
    assert [analyse(form, lexicon).pos for form in forms] == ["R", "V", "V?", "N?", "F", "M", "N", "M", "W"]


@pytest.mark.parametrize(
    "spellings",
    ["arad ared", "yehe yege", "edur edwr", "tvhai tvhay", "jasahv jasaaav", "hitad gidavn", "ayimag ay'imag"],
)
def test_spellings_that_look_the_same_have_the_same_analysis(spellings):
    lexicon = Lexicon()
    one, other = (analyse(from_latin(word), lexicon) for word in spellings.split())
    assert astuple(one)[1:] == astuple(other)[1:]


@pytest.mark.parametrize("words", ["nere ere", "bwl bol", "aha ehe", "jam yam"])
def test_words_that_look_different_stay_apart(words):
    assert len(set(map(key, words.split()))) == 2


@given(st.text(from_latin("aeiwoEnNhgdyWj") + "\u180a\u180b\u180c\u180e\u200d\u202f ", max_size=12))
def test_any_run_of_letters_has_a_key_in_lower_case_script(text):
    assert not any(letter.isascii() and letter.isalpha() for letter in fold(text))
