import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from brat_plugin.config import conf
from brat_plugin.host.process import Brat, brat_root
from ner.errors import UserError

SECTIONS = "[relations]\n[events]\n[attributes]\n"
RICH = (
    "# types\n[spans]\n<NAME>=Town\nPerson|Human\n!Place\n\t<NAME>\t<NORM>:Wiki\n\t\tPort\n-----\nX.Y\n"
    "[relations]\nIn Arg1:<ENTITY>, Arg2:Town\n[events]\nBirth Who:Person\n[attributes]\n"
)


def types_of(folder, text):
    (folder / "annotation.conf").write_bytes(text.encode())
    return conf.entity_types(folder, folder)


@pytest.mark.parametrize(
    "text", [RICH, RICH.replace("\n", "\r\n"), "\ufeff" + RICH.removeprefix("# types\n"), RICH.rstrip()]
)
def test_choosable_types_are_read_however_the_file_was_saved(tmp_path, text):
    assert types_of(tmp_path, text) == ("Person", "Town", "Port", "X_Y")


def test_nearest_file_wins_and_none_above_the_data_directory_counts(tmp_path):
    data, folder = tmp_path / "data", tmp_path / "data/a/b"
    folder.mkdir(parents=True)
    types_of(tmp_path, "[entities]\nOutside")
    assert conf.entity_types(data, folder) == ()
    types_of(data, "[entities]\nTop")
    assert conf.entity_types(data, folder) == ("Top",)
    types_of(data / "a", "[entities]\nNear")
    assert conf.entity_types(data, folder) == ("Near",)


@pytest.mark.parametrize(
    ("line", "cause"),
    [("    Deep", "indented"), ("Given name", "cannot hold a space"), ("<WHO>", "does not define"), ("!", "no name")],
)
def test_file_that_brat_would_discard_is_refused_with_its_line(tmp_path, line, cause):
    with pytest.raises(UserError, match=f"annotation.conf, line 3, .*{cause}"):
        types_of(tmp_path, f"[entities]\nPerson\n{line}\n")


def test_macros_cannot_grow_without_bound(tmp_path):
    macros = "".join(f"<{'m' * size}>={f'<{chr(109) * (size + 1)}>' * 10}\n" for size in range(1, 12))
    with pytest.raises(UserError, match="grows past"):
        types_of(tmp_path, f"[entities]\n{macros}<m>\n")


def test_file_in_another_encoding_is_refused(tmp_path):
    (tmp_path / "annotation.conf").write_bytes("[entities]\n# Хаан\n".encode("cp1251"))
    with pytest.raises(UserError, match="line 2, is not UTF-8"):
        conf.entity_types(tmp_path, tmp_path)


def test_file_with_old_mac_line_ends_is_refused(tmp_path):
    with pytest.raises(UserError, match="line ends"):
        types_of(tmp_path, "[entities]\rPerson\r")


def test_first_line_for_a_key_counts():
    text = "\ufeffP\tPerson\r\n# keys\r\nP Place\r\nC-L  Place \r\n"
    assert conf.parse_shortcuts(text) == {"P": "Person", "C-L": "Place"}


@pytest.mark.parametrize("name", ["<NONE>", "/var/log/brat.log", "work/edits.log"])
def test_annotation_log_is_found(tmp_path, name):
    assert conf.annotation_log(tmp_path, tmp_path) is None
    (tmp_path / "tools.conf").write_text(f"[options]\nAnnotation-log logfile:{name}\n")
    assert conf.annotation_log(tmp_path, tmp_path) == (None if name == "<NONE>" else tmp_path.parent / name)


@given(st.text() | st.text("[]<>=!|:,#-\t\r\n aB1*{}\ufeff\u2028"))
def test_any_text_is_parsed(text):
    assert all(1 <= line.number <= text.count("\n") + 1 for line in conf.parse(text))
    assert all(key in text for key in conf.parse_shortcuts(text))


def types_listed_by_brat(brat, collection):
    def walk(nodes):
        for node in filter(None, nodes):
            yield from [] if node["unused"] else [node["type"]]
            yield from walk(node["children"])

    reply = json.loads(brat.call({"action": "getCollectionInformation", "collection": collection}, "lead").body)
    return tuple(dict.fromkeys(walk(reply["entity_types"])))


LINES = st.tuples(
    st.sampled_from(["", "", "", "", "\t", " ", "\t\t"]),
    st.sampled_from(["A", "B", "C", "!D", "E|F", "G|!H", "Ж1", "<M>", "<M>=I", "# J", "---", "", "[spans]", "K L"]),
    st.sampled_from([""] * 12 + ["\r", " ", "\t<NORM>:x", " a:A, b?:B", " a:A,a:B", " a1+:A", " a:", " <INHERIT>"]),
).map("".join)


def test_types_agree_with_brats_own_parser(tmp_path):
    data = tmp_path / "data"
    data.mkdir()
    brat = Brat(brat_root(None), data, tmp_path / "work")
    outcomes = []

    @settings(max_examples=200)
    @given(st.lists(LINES, max_size=6))
    def agree(lines):
        folder = data / str(len(list(data.iterdir())))
        folder.mkdir()
        try:
            ours = types_of(folder, "\n".join(["[entities]", "First", *lines, SECTIONS]))
        except UserError:
            ours = ("Protein",)  # What Brat falls back to.
        outcomes.append(ours)
        assert sorted(ours) == sorted(types_listed_by_brat(brat, f"/{folder.name}/"))

    try:
        agree()
    finally:
        brat.close()
    assert 20 < outcomes.count(("Protein",)) < len(outcomes) - 20


def test_types_of_other_teams_collections_agree_with_brat(corpora, tmp_path):
    data = corpora / "brat-wild"
    folders = [path.parent for path in data.glob("*/annotation.conf")]
    brat = Brat(brat_root(None), data, tmp_path)
    try:
        assert folders
        for folder in folders:
            assert conf.entity_types(data, folder) == types_listed_by_brat(brat, f"/{folder.name}/")
    finally:
        brat.close()
