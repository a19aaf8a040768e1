import numpy as np
import pytest

from ner.errors import UserError
from ner.model import Model
from ner.runtime.files import decode, write_atomically
from ner.types import Types


@pytest.mark.parametrize(
    ("types", "name", "expected"),
    [
        (Types(("Person", "Location")), "PER", "Person"),
        (Types(("PER", "LOC")), "Location", "LOC"),
        (Types(("Person",)), "ORG", None),
        (Types(("Hun", "Person"), {"PER": "Hun"}), "PER", "Hun"),
        (Types(("Hun",), {"PER": "Hun"}), "Person", "Hun"),
        (Types(("Person",), {"PER": "Undeclared"}), "PER", None),
    ],
)
def test_a_type_is_reached_through_its_other_names(types, name, expected):
    assert types.resolve(name) == expected


def test_a_model_comes_back_from_its_bytes():
    model = Model.from_bytes(Model({"words": ["ᠮᠣᠩᠭᠣᠯ"]}, {"weights": np.arange(3.0)}).to_bytes(), "m")
    assert (model.data, model.arrays["weights"].tolist()) == ({"words": ["ᠮᠣᠩᠭᠣᠯ"]}, [0, 1, 2])


@pytest.mark.parametrize("length", [0, 10, -1])
def test_a_cut_model_is_called_damaged(length):
    with pytest.raises(UserError, match="The model m is damaged"):
        Model.from_bytes(Model({}).to_bytes()[:length], "m")


def test_a_model_of_a_later_format_asks_for_an_upgrade():
    with pytest.raises(UserError, match="newer"):
        Model.from_bytes(Model({}).to_bytes().replace(b" 1 ", b" 2 ", 1), "m")


def test_text_that_is_not_utf8_is_refused_with_its_line():
    with pytest.raises(UserError, match=r"a\.txt, line 2, is not UTF-8"):
        decode("one\nçà".encode("latin-1"), "a.txt")


def test_a_replaced_file_keeps_its_mode_and_leaves_nothing_beside_it(tmp_path):
    path = tmp_path / "a.ann"
    path.write_bytes(b"old")
    path.chmod(0o664)
    write_atomically(path, b"new")
    assert (path.read_bytes(), path.stat().st_mode & 0o777, list(tmp_path.iterdir())) == (b"new", 0o664, [path])
