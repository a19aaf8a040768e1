"""Menksoft's encoding. The words here are put together by hand from its code chart."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mongolian.features.clustering import raw_lines
from mongolian.orthography.menksoft import convert, to_unicode
from mongolian.orthography.scripts import from_latin
from mongolian.orthography.spelling import fold
from ner.runtime.conversion import MENKSOFT

SARA, IRAN, UN, STOP = "\ue2fd\ue26c\ue325\ue26a", "\ue27a\ue327\ue26c\ue2b5", "\ue292\ue2b5", "\ue237"
#: The name starts at 5, and in Unicode at 6.
OLD, NEW = f"{SARA} {IRAN} {UN}{STOP}", from_latin("sar_a iran-vn᠃")


@pytest.mark.parametrize(
    ("glyphs", "latin"),
    [
        (OLD, "sar_a iran-vn᠃"),
        ("\ue2f1\ue289\ue2bc\ue2ea\ue289\ue2f9\ue263\ue292\ue2b5", "mwNgwl-vn"),
        ("\ue2d4\ue29d\ue2da\ue275 2024\ue236", "hohe 2024᠂"),
        # A dotted n before a consonant, and d at the end of a word, need a selector.
        ("\ue266\ue2b7\ue2ea\ue26c\ue327\ue312", "an'gard'"),
        # The tail without its gap is the separate a too.
        (SARA[:-1] + "\ue269", "sar_a"),
        # A selector or a joiner did not change a glyph, and does not end the word.
        (f"\u200d{IRAN[:2]}\u180b{IRAN[2:]}\u200d", "iran"),
        # Typed by look, with e for the first tooth.
        ("\ue271\ue26c\ue2c2\ue287", "abw"),
    ],
)
def test_a_word_keeps_its_letters_and_gets_only_the_selectors_that_it_needs(glyphs, latin):
    assert to_unicode(glyphs) == from_latin(latin)


def test_glyphs_that_belong_to_other_letters_give_the_same_shape():
    three_teeth_for_bagsi = "\ue2c1\ue26d\ue26c\ue26c\ue301\ue27b"
    assert fold(to_unicode(three_teeth_for_bagsi)) == fold(from_latin("bagsi"))


@given(
    st.text(
        st.characters(min_codepoint=0xE234, max_codepoint=0xE34F) | st.sampled_from(" \n\u180b\u200dа"), max_size=80
    )
)
def test_every_character_is_converted_and_offsets_keep_their_order(text):
    conversion = convert(STOP + text)
    assert not MENKSOFT.search(conversion.text)
    assert conversion.offsets == sorted(conversion.offsets)
    assert (len(conversion.offsets), conversion.offsets[-1]) == (len(text) + 2, len(conversion.text))
    assert re.findall("[\nа]", conversion.text) == re.findall("[\nа]", text)


def test_raw_text_for_clusters_is_converted(tmp_path):
    (tmp_path / "a.txt").write_text(OLD, "utf-8")
    assert list(raw_lines([tmp_path])) == [NEW]
