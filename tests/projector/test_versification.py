import random
from collections import defaultdict
from pathlib import PurePosixPath

import numpy as np
import pytest

from ner.errors import UserError
from ner.formats.labelled import Labelled
from ner.formats.reading import InputFile
from projector.formats import chapters, ebible, usfm, verse_tables
from projector.formats.references import Reference, VerseText
from projector.task import ProjectionTask
from projector.versification.matching import Edition, link_verses
from projector.versification.numbering import original_references
from projector.versification.schemes import Scheme, standard_schemes

ORIGINAL, ENGLISH, GREEK, _ = standard_schemes()


def verse(book, chapter, number, text):
    return VerseText(Reference(book, chapter, number, number), Labelled(text), "file", 1)


def words(original, language):
    """A made-up verse. Its translation has other words, one for one."""
    draw = random.Random(str(original))
    return " ".join(f"{language}{int(300 ** draw.random())}" for _ in range(draw.randint(5, 30)))


def edition(language, book, scheme):
    """Where the scheme splits a verse of the original, each part has its share of the words."""
    chapters = [(chapter, last) for chapter, last in scheme.last_verses.items() if chapter[0] == book]
    parts, texts = defaultdict(list), defaultdict(list)
    for place in ((*chapter, number) for chapter, last in chapters for number in range(1, last + 1)):
        for original in scheme.original(place):
            parts[original].append(place)
    for original, places in parts.items():
        for place, share in zip(places, np.array_split(words(original, language).split(), len(places)), strict=True):
            texts[place].extend(share)
    return [verse(*place, " ".join(text)) for place, text in texts.items()]


def assert_rightly_paired(source, target, lacking=0, vrs=None):
    links = link_verses(Edition(source), Edition(target, vrs))
    pairs = [link.texts for link in links if link.is_pair and not link.is_unclear]
    assert [pair for pair in pairs if pair[0].replace("s", "t") != pair[1]] == []
    assert sum(len(link.targets) for link in links if link.is_unclear or not link.sources) <= lacking
    return links


@pytest.mark.parametrize("book", ["JOL", "MAL", "1CH", "1KI", "HOS", "2CO"])
def test_english_and_original_numbering_are_paired_both_ways(book):
    assert_rightly_paired(edition("s", book, ENGLISH), edition("t", book, ORIGINAL))
    assert_rightly_paired(edition("s", book, ORIGINAL), edition("t", book, ENGLISH))


def test_psalms_in_the_greek_numbering_find_their_english_source():
    assert_rightly_paired(edition("s", "PSA", ENGLISH), edition("t", "PSA", GREEK), lacking=67)


def test_edition_may_change_its_scheme_within_a_book():
    start = [each for each in edition("t", "HOS", ENGLISH) if each.reference.chapter < 5]
    end = [each for each in edition("t", "HOS", ORIGINAL) if each.reference.chapter >= 5]
    assert_rightly_paired(edition("s", "HOS", ORIGINAL), start + end)


def test_verses_that_both_sides_split_alike_stay_apart():
    links = assert_rightly_paired(edition("s", "2CO", ENGLISH), edition("t", "2CO", ENGLISH))
    assert {(len(link.sources), len(link.targets)) for link in links} == {(1, 1)}


def test_own_versification_file_is_followed():
    target = [
        each._replace(reference=each.reference._replace(chapter=5 - each.reference.chapter))
        for each in edition("t", "RUT", ORIGINAL)
    ]
    vrs = "# Ours\nRUT 1:22 2:18 3:23 4:22\n-RUT 1:2\nRUT 1:1-22 = RUT 4:1-22\nRUT 2:1-18 = RUT 3:1-18\n"
    vrs += "#! RUT 3:1-23 = RUT 2:1-23\nRUT 4:1-22 = RUT 1:1-22 # the first\n"
    assert_rightly_paired(edition("s", "RUT", ORIGINAL), target, vrs=(vrs, "custom.vrs"))


def test_line_of_a_versification_file_that_means_nothing_is_named():
    with pytest.raises(UserError, match=r"custom\.vrs, line 2"):
        Scheme().amended("RUT 1:22\nRUT one", "custom.vrs")


def test_text_shows_a_join_that_no_scheme_has():
    texts = [each.content.text for each in edition("t", "MRK", ORIGINAL) if each.reference.chapter == 1]
    texts[9:11] = [" ".join(texts[9:11])]
    rest = [each for each in edition("t", "MRK", ORIGINAL) if each.reference.chapter > 1]
    first = [verse("MRK", 1, number, text) for number, text in enumerate(texts, 1)]
    assert_rightly_paired(edition("s", "MRK", ORIGINAL), first + rest)


def test_chapter_that_holds_another_text_gets_no_source():
    target = [
        each._replace(content=Labelled(words(each.reference, "t"))) if each.reference.chapter == 2 else each
        for each in edition("t", "MRK", ORIGINAL)
    ]
    links = assert_rightly_paired(edition("s", "MRK", ORIGINAL), target, lacking=30)
    document = ProjectionTask().document("MRK-002", chapters.build_chapters(links, "")[1].text)
    assert not any(each.source and each.target for each in ProjectionTask().verses([document]))


@pytest.mark.parametrize(
    ("name", "last", "original"),
    [("PSA-003", 8, ["PSA 3:3"]), ("a/PSA-003", 9, ["PSA 3:2"]), ("MAL-004", 6, ["MAL 3:20"]), ("x-001", 8, None)],
)
def test_verse_of_a_document_has_its_original_reference(name, last, original):
    text = "".join(f"{number}\nsource\n\ntarget\n\n" for number in range(1, last + 1))
    assert original_references(ProjectionTask().document(name, text)).get("2") == original


def test_lines_of_ebible_files_have_the_published_references(corpora):
    published = (corpora / "bible-terms/vref.txt").read_text().splitlines()
    assert [*map(str, ebible.line_references())] == published


@pytest.mark.parametrize("source", ["usfm/fra-lsg", "bible/eng-bsb.tsv"])
def test_wolof_books_get_the_sources_that_the_mappings_give(corpora, source):
    def read(path):
        reader, paths = (usfm, sorted(path.iterdir())) if path.is_dir() else (verse_tables, [path])
        files = (InputFile(PurePosixPath(each.name), each.name, each.read_bytes()) for each in paths)
        return chapters.distinct_verses(each for file in files for each in reader.read_file(file))

    def originals(verses, is_english):
        places = ((*each.reference[:2], n) for each in verses for n in range(each.reference[2], each.reference[3] + 1))
        return {one for place in places for one in (ENGLISH if is_english(place[0]) else ORIGINAL).original(place)}

    target = [each for each in read(corpora / "usfm/wol-kyg") if not each.is_title]
    links = link_verses(Edition(read(corpora / source)), Edition(target))
    pairs = [link for link in links if link.is_pair and not link.is_unclear]
    assert sum(len(link.targets) for link in pairs) >= 0.98 * len(target)
    for link in pairs:
        sources = originals(link.sources, lambda book: "bsb" in source or book in ("JOL", "MAL"))
        assert sources & originals(link.targets, lambda book: False)
