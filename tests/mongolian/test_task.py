import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mongolian.orthography.scripts import from_latin
from mongolian.task import MongolianTask
from ner.spans import Span

TASK = MongolianTask()


def words(text):
    return [text[start:end] for start, end in TASK.tokens(text)]


def trimmed(text):
    return text[: TASK.trim(text, Span(0, len(text), "Location")).end]


def test_suffixes_are_tokens_as_in_the_papers_example():
    tokens = ["telehei", "yin", "at'vm", "vn", "iran", "v", "qum_a", "yin", "baiqagalta", "ban"]
    sentence = "telehei-yin at'vm-vn iran-v qum_a-yin baiqagalta-ban"
    assert words(sentence) == tokens
    assert words(from_latin(sentence)) == list(map(from_latin, tokens))


@pytest.mark.parametrize("joiner", ["\u202f", "\u180e", " ", "\u00a0"])
@pytest.mark.parametrize(("name", "suffixes"), [("iran", "v"), ("aziy_a", "yi'n"), ("tvvl-vn gwwl", "tv ban")])
def test_trailing_suffixes_are_trimmed_however_they_are_joined(name, suffixes, joiner):
    assert trimmed(joiner.join(from_latin(f"{name} {suffixes}").rsplit(" ", len(suffixes.split())))) == from_latin(name)


def test_the_latin_spelling_is_trimmed_too():
    assert trimmed("iran-v") == "iran"


@pytest.mark.parametrize(
    "name", [from_latin("kim jwN vn"), from_latin("waN i"), from_latin("gam_an"), from_latin("ner_e-ugei"), "Монголын"]
)
def test_what_only_looks_like_a_suffix_stays_in_the_name(name):
    assert trimmed(name) == name


@pytest.mark.parametrize(
    ("name", "after"),
    [("liu xiu in", "-un nwm"), ("liu xiu in", " un nwm"), ("liu xiu in", " irebe"), ("batv in", "-un nwm")],
)
def test_a_last_syllable_that_looks_like_a_suffix_stays_in_a_marked_name(name, after):
    span = Span(0, len(name), "Person")
    assert TASK.trim(from_latin(name + after), span) == span


def test_a_foreign_name_in_cyrillic_text_is_not_read_as_the_latin_spelling():
    assert TASK.trim("Энэ бол wi-fi юм", Span(8, 13, "X")) == Span(8, 13, "X")


@given(st.text("ᠠᠤᠨᠶᠢ \u202f\u180e\u180bд-v.\n", max_size=20))
def test_trimming_only_shortens_and_is_then_settled(text):
    span = TASK.trim(text, Span(0, len(text), "X"))
    assert 0 <= span.start <= span.end <= len(text)
    assert TASK.trim(text, span) == span


def test_the_task_loads_without_numpy():
    check = "import sys, mongolian.task; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check], check=False).returncode == 0


@pytest.mark.parametrize("typed", ["sili jin gwwl", "sili\u180eyi'n gvvl", "sili  yin hvwl"])
def test_a_name_has_one_key_however_it_and_its_suffixes_are_typed(typed):
    assert TASK.name_key(from_latin(typed)) == TASK.name_key("sili-yin gwwl") != TASK.name_key("sili-yin hwta")


@pytest.mark.parametrize("suffix", ["jin", "ji", "eqe", "tw", "dey"])
def test_a_suffix_typed_by_look_is_trimmed(suffix):
    assert trimmed(from_latin(f"aziy_a {suffix}")) == from_latin("aziy_a")


def test_a_final_vowel_written_apart_stays_in_the_name():
    assert trimmed(name := from_latin("primwriy_E")) == name


def test_the_stem_extender_does_not_end_a_word():
    name = from_latin("vlagan\u180abagatvr")
    assert words(name) == [name]
    assert TASK.name_key(name) == TASK.name_key(from_latin("vlaganbagatvr"))


def test_vertical_punctuation_ends_a_sentence():
    assert len(TASK.segments("a", from_latin("batv irebe︒ dwrji yabvba︖ ") * 20)) == 40
