import re

import pytest

from server.documents.offsets import TextEdit


def unmarked(marked):
    """The text, and the bounds of its one `[name]`, if any."""
    found = re.search(r"\[.*\]", marked, re.DOTALL)
    return re.sub(r"[][]", "", marked), found and (found.start(), found.end() - 2)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Then [Anna] ran.", "And then [Anna] ran."),
        ("Then [Anna] ran.", "Then [Anne] ran."),
        ("Then [Anna] ran.", "Then [Hanna] walked."),
        ("Then [Ann] ran.", "Later on [Anna] ran."),
        ("In [New York].", "In [New\nYork]."),
        ("In [Newyork] now.", "In [New york] now."),
        ("By [J. Smith]. Anna ran.", "Anna ran. By [J. Smyth]."),
        ("[Zoë] ran.\nZoë sat.", "\ufeff[Zoe\u0308] ran.\r\nZoe\u0308 sat."),
        ("Anna ran. [Anna] sat. Anna left.", "[Anna] sat. Anna ran. Anna left."),
        ("[Anna] ran far.\nAnna sat down.\nAnna left.\n", "Anna sat down.\nAnna left.\n[Anna] ran far.\n"),
        ("[Anna] ran very far.\nBo sat.\nBo left.\n", "Bo sat.\nBo left.\n[Anne] ran very far.\n"),
        ("Bo sat, and then [Anna] ran.", "Bo sat. Then [Anna] ran."),
        ("Then[ Anna ]ran.", "And then[ Anna ]ran."),
        ("In [Jerusalem]s walls.", "Within [Jeruzalem]s walls."),
        ("他住在[東京]很久了。", "他們住在[東京]很久了。"),
        ("[東京]很大。", "聽說[東京]很大。"),
        ("[Anna] ran.\nAnna sat.\n", "Anna sat.\n"),
        ("[Ann] met Bob and Ann.", "Then Eve met Bob and Ann."),
        ("Bo sat.\n[Anna] ran far.\nAnna sat far away.\n", "Bo sat.\nAnna sat far off.\n"),
        ("[Anna] ran.", ""),
    ],
)
def test_a_name_is_followed_or_known_to_be_gone(old, new):
    (old, before), (new, after) = unmarked(old), unmarked(new)
    assert TextEdit(old, new).map_bounds(before) == after
