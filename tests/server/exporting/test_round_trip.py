"""Export and import again gives the same spans."""

import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from server.adoption import add_collection
from server.annotation.finishing import finish_all
from server.demo import write_labelled
from server.exporting.exporter import ExportOptions, export
from server.exporting.selection import select
from server.importing.importer import ImportOptions, import_files
from server.project import Project

WORDS = st.sampled_from(
    ["Ann", "Бат", "ᠢᠷᠠᠨ", "e\u0301", "😀", '"', ",", "#", "-", "O", "B-PER", "=1", "a\u202fb", "\\v"]
)
PHRASE = st.lists(WORDS, min_size=1, max_size=3).map(" ".join)
NAME = st.builds("[{} {}]".format, st.sampled_from(["Person", "Misc", "Hour"]), PHRASE)
SENTENCE = st.builds(str.join, st.sampled_from([" ", ""]), st.lists(PHRASE | NAME, min_size=1, max_size=4))
DOCUMENTS = st.lists(st.lists(SENTENCE, min_size=1, max_size=4), min_size=1, max_size=3)
FEW = settings(max_examples=10, suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow])


def round_trip(task, documents, options):
    """The segments of a collection and of its re-imported export."""
    with tempfile.TemporaryDirectory() as folder, Project.create(Path(folder, "project")) as project:
        first, second = (add_collection(project, name, task)[0] for name in ("first", "second"))
        for number, marked in enumerate(documents):
            write_labelled(first.folder / f"d{number}", marked)
        finish_all(project, ["first"], None)
        report = export(first, options, Path(folder, f"out{options.file_format().export_suffix}"))
        import_files(second, [report.path], ImportOptions(done=True))
        return [select(each, silver=False, progress=lambda *_: None) for each in (first, second)]


def spacing_aside(sentence):
    def squeezed(text):
        return "".join(text.split())

    text = sentence.text
    return squeezed(text), [
        (len(squeezed(text[:start])), squeezed(text[start:end]), x) for start, end, x in sentence.spans
    ]


@pytest.mark.parametrize("options", [ExportOptions("jsonl"), ExportOptions(tokens=True), ExportOptions("brat")])
@FEW
@given(DOCUMENTS, st.sampled_from(["\n", "\r\n"]))
def test_texts_and_spans_come_back_exactly(workspace, options, documents, line_end):
    first, second = round_trip("text", map(line_end.join, documents), options)
    assert [each._replace(stored=(), records=()) for each in second.targets()] == [
        each._replace(stored=(), records=()) for each in first.targets()
    ]


@pytest.mark.parametrize("scheme", ["bio2", "bioes", "bilou"])
@FEW
@given(DOCUMENTS)
def test_conll_gives_them_back_but_for_spacing(workspace, scheme, documents):
    first, second = round_trip("text", map("\n".join, documents), ExportOptions("conll", scheme))
    assert list(map(spacing_aside, second.targets())) == list(map(spacing_aside, first.targets()))


@FEW
@given(st.lists(st.tuples(SENTENCE, SENTENCE), min_size=1, max_size=4))
def test_parallel_text_comes_back_on_both_sides(workspace, verses):
    text = "".join(f"{number}\n[Person A] {one}\n\n{other}\n\n" for number, (one, other) in enumerate(verses, 1))
    first, second = round_trip("projection", [text], ExportOptions("parallel"))
    assert list(second.pairs()) == list(first.pairs()) != []
