"""Whatever a file holds, a reader gives documents whose spans fit, or a sentence for the user."""

from pathlib import PurePosixPath

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ner.errors import UserError
from server.importing.inputs import Input
from server.importing.readers import Reader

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


@pytest.mark.parametrize("suffix", PIECES)
@settings(max_examples=150)
@given(st.data())
def test_readers_survive_anything(suffix, data):
    pieces = st.sampled_from(PIECES[suffix] * 3 + COMMON)
    content = "".join(data.draw(st.lists(pieces, max_size=14))).encode()
    files = [Input(PurePosixPath(name), name, content) for name in (f"a.{suffix}", "a.txt")]
    for parallel, read in [
        *((parallel, lambda reader, file=file: reader.document(file)) for file in files for parallel in (False, True)),
        (True, lambda reader: reader.sides(files[:1], files[:1])),
    ]:
        reader = Reader(parallel=parallel, form=None, encoding=None)
        try:
            read(reader)
        except UserError as error:
            assert "a." in str(error)
        for draft in reader.drafts:
            assert all(line.fits(draft.text) for line in draft.marks.entities.values())
