import json
import shutil

import pytest

from brat_plugin.config import conf
from brat_plugin.config.writing import TEMPLATES, configure, declare_types
from brat_plugin.host.process import Brat, brat_root
from ner.errors import UserError

OWN = "[entities]\nPER\n[relations]\n[attributes]\nPlural\tArg:PER\n\n# Later.\n[events]\n"


@pytest.fixture
def data(tmp_path):
    (tmp_path / "data/news").mkdir(parents=True)
    return tmp_path / "data"


def add(data, types=(), task="text", name="news"):
    return configure(data, data / name, task, types, data.parent / "backups")


def declare(data, types):
    return declare_types(data, data / "news", types, data.parent / "backups")


def ask(data, *requests):
    brat = Brat(brat_root(None), data, data.parent / "work")
    try:
        return [json.loads(brat.call(request, "lead").body) for request in requests]
    finally:
        brat.close()


def listing(name="news"):
    return {"action": "getCollectionInformation", "collection": f"/{name}/"}


def shortcuts(data):
    return conf.parse_shortcuts(conf.read(conf.nearest(data, data / "news", conf.SHORTCUTS)))


def test_new_collections_get_their_templates_which_brat_reads_without_a_banner(data):
    tasks = ["projection", "mongolian", "text"]
    for task in tasks:
        assert add(data, task=task, name=task) == {data / task / name: None for name in conf.FILES}
        for name in conf.FILES:
            assert (data / task / name).read_bytes() == (TEMPLATES / task / name).read_bytes()
    for reply in ask(data, *map(listing, tasks)):
        assert reply["messages"] == []
        keys = [(kind["hotkey"], kind["type"]) for kind in reply["entity_types"]]
        assert keys == [("P", "Person"), ("L", "Location"), ("O", "Organization"), ("M", "Misc")]
        suggested, unsure = reply["entity_attribute_types"]
        assert (suggested["type"], suggested["unused"], suggested["values"][0]["dashArray"]) == (
            "Suggested",
            True,
            "3,3",
        )
        assert (unsure["type"], unsure["unused"], unsure["values"][0]["glyph"]) == ("Unsure", True, "(!)")


def test_types_in_use_replace_the_templates_each_with_its_own_colour_and_key(data):
    add(data, ["Price", "PER", "Hour", "Location", "Rank", "Хүн"])
    [reply] = ask(data, listing())
    kinds = {kind["type"]: kind for kind in reply["entity_types"]}
    assert reply["messages"] == []
    keys = {name: kind["hotkey"] for name, kind in kinds.items()}
    assert keys == {"Location": "L", "Price": "P", "PER": "E", "Hour": "H", "Rank": "R"}
    assert len({kind["bgColor"] for kind in kinds.values()}) == 5
    assert kinds["PER"]["bgColor"] == "#77AADD"


def test_more_types_than_keys_are_all_declared(data):
    types = tuple(f"T{number}" for number in range(50))
    add(data, types)
    assert conf.entity_types(data, data / "news") == types
    assert len(shortcuts(data)) == 33


@pytest.mark.parametrize("place", [".", "news", "news/2020"])
@pytest.mark.parametrize(("mark", "line_end"), [("", "\n"), ("\ufeff", "\r\n")])
def test_existing_file_gains_only_the_markers_and_is_backed_up(data, place, mark, line_end):
    path = data / place / "annotation.conf"
    path.parent.mkdir(exist_ok=True)
    old = (mark + OWN.replace("\n", line_end)).encode()
    path.write_bytes(old)
    path.chmod(0o664)
    assert path in add(data, ["Other"])
    new = OWN.replace("Arg:PER\n", "Arg:PER\n!Suggested\tArg:<ENTITY>\n!Unsure\tArg:<ENTITY>\n")
    assert path.read_bytes() == (mark + new.replace("\n", line_end)).encode()
    assert path.stat().st_mode & 0o777 == 0o664
    assert [copy.read_bytes() for copy in (data.parent / "backups").rglob("*.1")] == [old]
    assert (data / "news/annotation.conf").exists() == (place != ".")
    assert add(data, ["Other"]) == {}


def test_missing_section_is_added_after_a_last_line_with_no_line_end(data):
    (data / "visual.conf").write_text("[labels]\nPER | Person")
    add(data)
    assert (data / "visual.conf").read_text().startswith("[labels]\nPER | Person\n\n[drawing]\nSuggested\t")


@pytest.mark.parametrize(
    ("text", "cause"), [("[attributes]\nSuggested Arg:PER", "without a “!”"), ("[entities]\n\tPER", "indented")]
)
def test_nothing_is_written_when_a_file_cannot_take_the_markers(data, text, cause):
    (data / "news/old").mkdir()
    (data / "news/old/annotation.conf").write_text(text)
    with pytest.raises(UserError, match=f"line 2, .*{cause}"):
        add(data)
    assert list(data.rglob("*.conf")) == [data / "news/old/annotation.conf"]


def test_relations_events_and_attributes_in_use_are_declared(data):
    (data / "news/a.txt").write_text("Bat met Dorj\n")
    lines = (
        "T1\tPER 0 3\tBat\nT2\tPER 8 12\tDorj\nT3\tMeet 4 7\tmet\nE1\tMeet:T3 Who:T1 Who2:T2\nR1\tKnows A:T1 B:T2\n"
        "*\tSame T1 T2\nA1\tAge T1 old\nA2\tAge T2 young\nM1\tPast E1\n"
    )
    (data / "news/a.ann").write_text(lines)
    add(data, ["PER", "Meet"])
    (data / "news/tools.conf").write_text("[options]\nValidation validate:all\n")
    collection, view = ask(data, listing(), {"action": "getDocument", "collection": "/news/", "document": "a"})
    names = {key: [kind["type"] for kind in collection[f"{key}_types"]] for key in ("entity", "relation", "event")}
    assert names == {"entity": ["PER"], "relation": ["Knows", "Same"], "event": ["Meet"]}
    [age] = [kind for kind in collection["entity_attribute_types"] if kind["type"] == "Age"]
    assert [value["name"] for value in age["values"]] == ["old", "young"]
    assert collection["messages"] == view["messages"] == view["comments"] == []
    assert (data / "news/a.ann").read_text() == lines


def test_import_declares_only_new_types_and_keeps_every_backup(data):
    add(data)
    assert len(declare(data, ["Person", "Product"])) == 3
    assert declare(data, ["Product"]) == {}
    declare(data, ["Hour"])
    assert conf.entity_types(data, data / "news")[3:] == ("Misc", "Product", "Hour")
    assert shortcuts(data).items() >= {"P": "Person", "R": "Product", "H": "Hour"}.items()
    assert len(list((data.parent / "backups/news").glob("annotation.conf.*"))) == 2
    assert len({kind["bgColor"] for kind in ask(data, listing())[0]["entity_types"]}) == 6


@pytest.mark.parametrize("name", ["Given name", "Хүн", "A\n[events]", "--", ""])
def test_import_refuses_a_type_that_brat_cannot_declare(data, name):
    add(data)
    with pytest.raises(UserError, match="cannot declare"):
        declare(data, ["Fine", name])
    assert "Fine" not in conf.entity_types(data, data / "news")


def test_other_teams_collections_keep_every_line_and_open_without_a_banner(corpora, tmp_path):
    data = shutil.copytree(corpora / "brat-wild", tmp_path / "data")
    before = {path: path.read_bytes().splitlines() for path in data.rglob("*.conf")}
    names = [folder.name for folder in data.iterdir()]
    for name in names:
        add(data, name=name)
    for path, old in before.items():
        markers = (b"!Suggested", b"!Unsure", b"Suggested", b"Unsure")
        assert [line for line in path.read_bytes().splitlines() if not line.startswith(markers)] == old
    for reply in ask(data, *map(listing, names)):
        assert reply["messages"] == []
        assert {"Suggested", "Unsure"} <= {kind["type"] for kind in reply["entity_attribute_types"]}


def test_an_annotated_folder_keeps_the_files_that_it_had_from_brats_own_folder(data):
    (data.parent / "index.xhtml").touch()
    (data.parent / "annotation.conf").write_text(OWN)
    add(data, ["LOC"])
    add(data, name="fresh")
    assert conf.entity_types(data, data / "news") == ("PER", "LOC")
    assert "Plural\tArg:PER" in (data / "news/annotation.conf").read_text()
    assert (data.parent / "annotation.conf").read_text() == OWN
    assert "Location" in conf.entity_types(data, data / "fresh")
