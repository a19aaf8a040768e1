"""Whatever a file holds, a reader gives documents whose spans fit, or a sentence for the user."""

from itertools import product
from pathlib import PurePosixPath

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ner.errors import UserError
from ner.formats.reading import InputFile
from projector.formats.parallel import ParallelTextReader
from server.formats import detect_format
from server.importing.drafts import Drafts

COMMON = [
    "\n",
    "\n",
    "\r\n",
    "\r",
    "\t",
    " ",
    "a",
    "Бат.",
    "1",
    "0",
    '"',
    "\ufeff",
    "\u202f",
    "\u2028",
    "\x1c",
    "²",
    "٣",
]
PIECES = {
    "usfm": ["\\id MAT\n", "\\c 1\n", "\n\\v 1 a", "\\v 2-3 ", "\\v ", "\\f ", "\\f*", "\\s ", "\\p ", "\\", "*", "|"],
    "csv": [
        "MAT 1:1",
        "\nMAT 1:2,a,b",
        "\n2;a;b",
        "\nMAT 1:3\ta",
        ",",
        ";",
        "ref,",
        "english,",
        "chapter,verse,",
        "sep=",
    ],
    "conll": ["a O\n", "a\tB-X\n", "a I-X\n", " E-", "# text = a", "# newdoc", "-DOCSTART-", ",O", ";"],
    "html": [
        "<p>",
        "</p>",
        "<h1>",
        "<a href>",
        "</a>",
        "<nav>",
        "<br>",
        "<!--",
        "&#0;",
        "&#xD800;",
        "<meta charset=",
        "<?",
    ],
    "jsonl": [
        *('{"text": "a\\n b", "label": [[0, 3, "X"]]}\n', '{"text": "a", "label": ', "[", "]", "}", "null", "[0, 1, "),
        *('{"source": "a\\nb", "target": "1", "target_spans": [[0, 1, "X"]], "reference": "1", "document": "a"}\n',),
        *('{"tokens": [" ", "a"], "tags": ["B-X", "I-X Y"]}\n', '{"source": "", "target": "a"}\n'),
    ],
}


def read_one_language(drafts, file, format):
    drafts.add_sentences(drafts.read(file, format).targets(), file.name, file.label)


def read_as_both_sides(drafts, file, format):
    ParallelTextReader().read_sides(drafts, [(file, format)], [(file, format)])


@pytest.mark.parametrize("suffix", PIECES)
@settings(max_examples=150)
@given(st.data())
def test_readers_survive_anything(suffix, data):
    pieces = st.sampled_from(PIECES[suffix] * 3 + COMMON)
    content = "".join(data.draw(st.lists(pieces, max_size=14))).encode()
    files = [InputFile(PurePosixPath(name), name, content) for name in (f"a.{suffix}", "a.txt")]
    for read, file in [
        *product((read_one_language, ParallelTextReader().read_file), files),
        (read_as_both_sides, files[0]),
    ]:
        drafts = Drafts()
        try:
            read(drafts, file, detect_format(file))
        except UserError as error:
            assert "a." in str(error)
        for draft in drafts.documents:
            assert all(line.fits(draft.text) for line in draft.annotations.entities.values())
