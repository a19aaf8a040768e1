import subprocess
import sys
from unicodedata import normalize

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ner.sentences import PARAGRAPH, sentences
from ner.text import TextTask

FILLER = "Энэ бол маш урт өгүүлбэр " * (PARAGRAPH // 20) + "байна."


def cut(text):
    return [text[start:end] for start, end, _, _ in sentences(text)]


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r", "\u2028"])
def test_segments_are_lines_without_blanks_or_a_byte_order_mark(ending):
    assert cut(ending.join(["\ufeff One. Two.", "", " \t", "Three\xa0", ""])) == ["One. Two.", "Three"]


def test_a_paragraph_is_cut_into_sentences():
    parts = [FILLER, "“Is it raining?”", "It is snowing…", "下雨了。", "ᠪᠠᠶᠢᠨ᠎ᠠ᠃", "The end"]
    assert cut(" ".join(parts)) == parts


@pytest.mark.parametrize(
    "sentence",
    [
        "Б.Болд ирэв",
        "Тэр Б. Болд",
        "Prof. J. R. Smith",
        "The U.S. Senate",
        "На ул. Ленина",
        "Am 3. Mai",
        "ᠪ᠃ ᠪᠣᠯᠤᠳ",
        "(Dr. Йорж)",
    ],
)
@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_initials_and_abbreviations_do_not_cut_a_name(sentence, form):
    parts = [normalize(form, part) for part in (FILLER, sentence)]
    assert cut(" ".join(parts)) == parts


def test_decomposed_letters_do_not_make_a_line_a_paragraph():
    line = normalize("NFD", "й" * (PARAGRAPH - 20) + ". Дараа нь")
    assert cut(line) == [line]


@given(
    st.lists(st.sampled_from([FILLER, ". ", ".", "!", " ", "\n", "\r", "。", "”", "A", "word", "\ufeff"])).map("".join)
)
def test_segments_are_in_order_and_lose_no_token(text):
    task, segments = TextTask(), sentences(text)
    assert all(start < end and text[start:end] == text[start:end].strip() for start, end, _, _ in segments)
    found = [(start + a, start + b) for start, end, _, _ in segments for a, b in task.tokens(text[start:end])]
    assert found == task.tokens(text)


def test_the_task_is_loaded_without_numpy():
    code = "import sys, ner.text; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
