import re

import pytest

SOURCES = [
    "Keldmark is far away.",
    "Brana waits by the sea all night long, and nobody comes to her.",
    "Selmo sleeps.",
]
TARGETS = [
    "Singsing bilong Tarn.",
    "Keldmark i longwe tru.",
    "Brana i wet long nambis long nait olgeta, na i no gat man i kam.",
    "Selmo i slip.",
]
WRONG = (
    f"PSA 3\n\n1\n[Location Keldmark] is far away.\n\nSingsing bilong [Person Tarn].\n\n2\n{SOURCES[1]}\n\n"
    f"[Location Keldmark] i longwe tru.\n\n3\n{SOURCES[2]}\n\n{TARGETS[2]}\n\n4\n\n[Person Selmo] i slip.\n\n"
)
RIGHT = list(zip(["", *SOURCES], TARGETS, strict=True))


def pairs(desk, name="PSA-003"):
    with desk.workspace.project() as project:
        task = project.collection("c").task
        verses = task.verses([task.document(name, desk.texts()[name])])
    return [(verse.source.text if verse.source else "", verse.target.text) for verse in verses if verse.target]


def names(desk):
    text = desk.texts()["PSA-003"]
    lines = desk.workspace.marks("c/PSA-003").entities.values()
    return sorted(text[line.span.start :].partition("\n")[0] for line in lines)


@pytest.fixture
def psalm(bible):
    bible.finish(**{"PSA-003": WRONG})
    return bible


@pytest.mark.parametrize("how", [("c", "--apply"), ("c/PSA-003", "--shift", "1")], ids=["again", "by hand"])
def test_wrong_pairs_are_mended_and_the_work_stays_gold(psalm, how):
    before = names(psalm)
    assert "1 document was re-paired" in psalm.workspace.run("pair", *how).stderr
    assert (pairs(psalm), names(psalm)) == (RIGHT, before)
    psalm.export()
    assert psalm.names() == [("Tarn", "Person"), ("Keldmark", "Location"), ("Selmo", "Person")]
    assert "No verse needs" in psalm.workspace.run("pair", "c").stderr


def test_without_apply_the_changes_are_only_listed(psalm):
    before = psalm.texts()
    assert "PSA 3:2-4 = PSA 3:1-3" in psalm.workspace.run("pair", "c").stderr
    assert psalm.texts() == before


def test_source_files_bring_the_verses_that_the_import_left_out(psalm):
    psalm.workspace.write("c/RUT-001", "RUT 1\n\n1\nOne.\n\nWan.\n\n")
    verses = "".join(f"\\v {number} {text}\n" for number, text in enumerate(SOURCES, 1))
    source = psalm.file("psa.usfm", f"\\id PSA\n\\c 3\n\\d A song of Tarn.\n\\q\n{verses}")
    psalm.workspace.run("pair", "c", "--source", source, "--apply")
    assert pairs(psalm) == [("A song of Tarn.", TARGETS[0]), *RIGHT[1:]]
    assert pairs(psalm, "RUT-001") == [("One.", "Wan.")]


def test_source_that_is_pushed_out_is_kept_with_its_spans(psalm):
    before = names(psalm)
    psalm.workspace.run("pair", "c/PSA-003", "--shift", "-1")
    assert [source for source, _ in pairs(psalm)] == [*SOURCES[1:], "", ""]
    assert names(psalm) == before


@pytest.mark.parametrize("how", [("c/PSA-003", "--shift", "9"), ("c/PSA-003", "--shift", "1", "--from", "7"), ("c/x",)])
def test_shift_that_makes_no_sense_changes_nothing(psalm, how):
    before = psalm.texts()
    psalm.workspace.run("pair", *how, fails=True)
    assert psalm.texts() == before


def test_lead_shifts_on_the_dashboard_and_an_old_tab_changes_nothing(psalm, front):
    server, address = front(), "/pairs/c?document=PSA-003"
    lead = server.client("lead")
    assert "PSA 3:2-4 = PSA 3:1-3" in lead.get("/pairs/c?show=check").text
    form = {
        "seen": re.search(r'name="seen" value="(\w+)"', lead.get(address).text)[1],
        "source": 0,
        "verse": 1,
        "last": 3,
    }
    assert server.client("annotator").post(address, data=form | {"once": "a"}).status_code == 403
    assert "1 document was re-paired" in lead.post(address, data=form | {"once": "a"}, follow_redirects=True).text
    assert "has changed meanwhile" in lead.post(address, data=form | {"once": "b"}, follow_redirects=True).text
    assert pairs(psalm) == RIGHT
