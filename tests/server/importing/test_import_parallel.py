import pytest

CHAPTER = 'MAT 2\n\n1\nPaul said, "Go.\n\nPaulus; a.\n\n2\nStay."\n\nToa.\n\n'
ENGLISH = 'MAT 2:1\tPaul said, "Go.\nMAT 2:2\tStay."\n'
EWONDO = "MAT 2:1\tPaulus; a.\nMAT 2:2\tToa.\n"


def sides(bible, source, target, *options, suffix=".txt", **how):
    files = "--source", bible.file(f"a.en{suffix}", source), "--target", bible.file(f"a.ewo{suffix}", target)
    return bible.bring(*files, *options, **how)


@pytest.mark.parametrize(
    "english",
    [
        ENGLISH,
        ENGLISH.replace("\t", " "),
        "\ufeffMy Bible\r\n\r\nRef\tText\r\n" + ENGLISH.replace("\n", "\r\n\t\r\n"),
        'Matthew 2.2\t"Stay."""\nMatt. 2:1\t"Paul said, ""Go."\n',
        '\\id MAT\n\\c 2\n\\s A heading\n\\p\n\\v 1 Paul said,\\f + \\ft A note.\\f*\n\\q1 "Go. \\v 2 Stay."',
    ],
    ids=["clean", "spaces", "windows", "spreadsheet", "usfm"],
)
def test_verses_are_matched_by_reference(bible, english):
    sides(bible, english, EWONDO)
    assert bible.texts() == {"MAT-002": CHAPTER}


def test_speech_over_several_verses_is_not_taken_for_a_quoted_cell(bible):
    sides(bible, 'MAT 2:1\t"Go.\nMAT 2:2\tStay."\n', EWONDO)
    assert bible.texts() == {"MAT-002": CHAPTER.replace("Paul said, ", "")}


@pytest.mark.parametrize(
    ("table", "options"),
    [
        ('ref,English,Ewondo\nMAT 2:1,"Paul said, ""Go.",Paulus; a.\nMAT 2:2,"Stay.""",Toa.\n', ()),
        (
            "\ufeffTitle;;\r\n;;\r\nBulu;Verse;English\r\n"
            '"Paulus; a.";MAT 2:1;"Paul said, ""Go."\r\nToa.;MAT 2:2;"Stay."""',
            (),
        ),
        ('Book\tChapter\tVerse\tB\tA\nMAT\t2\t1\tPaulus; a.\tPaul said, "Go.\nMAT\t2\t2\tToa.\tStay."', ("a", "4")),
    ],
    ids=["clean", "spreadsheet", "named columns"],
)
def test_table_with_a_column_for_each_side(bible, table, options):
    bible.bring(bible.file("a.CSV", table), *(("--source", options[0], "--target", options[1]) if options else ()))
    assert bible.texts() == {"MAT-002": CHAPTER}


def test_table_whose_sides_are_unclear_is_refused(bible):
    assert "--source 2" in bible.bring(bible.file("a.csv", "ref,Bulu,Fang\nMAT 1:1,a b,c d\n"), fails=True)


def test_ranges_are_merged_and_gaps_are_summarised_by_book(bible):
    english = "".join(f"ACT 1:{number}\te{number}\n" for number in (1, 2, 3, 4, 5)) + "ACT 2:1\tx\nRUT 1:1\ty\n"
    said = sides(bible, english, "ACT 1:1-2\tt1\nACT 1:2-3\tt2\nACT 1:5\tt5\nACT 1:6\tt6\n")
    assert bible.texts() == {"ACT-001": "ACT 1\n\n1-3\ne1 e2 e3\n\nt1 t2\n\n5\ne5\n\nt5\n\n6\n\nt6\n\n"}
    assert "no translation, and were left out: 3 (ACT 2, RUT 1)" in said
    assert "no source, and came in without one: 1 (ACT 1)" in said


def test_chapter_that_is_there_is_mended_and_not_repeated(bible):
    sides(bible, ENGLISH, EWONDO)
    assert "1 repeated" in sides(bible, ENGLISH, EWONDO)
    assert "keep the work on them: MAT-002" in sides(bible, ENGLISH, EWONDO.replace("Toa", "Tobo"))
    assert bible.texts() == {"MAT-002": CHAPTER.replace("Toa", "Tobo")}


@pytest.mark.parametrize(
    ("target", "message"),
    [
        (EWONDO + "MAT 2:1\tOther.\n", "line 3, has MAT 2:1 again"),
        (EWONDO + "MAT two\tOther.\n", "line 3, has 'MAT two' for a reference"),
        (EWONDO.replace("MAT", "Mateus"), "Name the books alike"),
        ("Paulus.\nToa.\n", "a.ewo.txt has no verse references"),
    ],
)
def test_references_that_cannot_be_matched_are_refused(bible, target, message):
    assert message in sides(bible, ENGLISH, target, fails=True)


def test_line_aligned_files_keep_step_across_a_missing_line(bible):
    sides(bible, "One.\nTwo.\n3.\nFour.\n", "Mbog.\r\n\r\n3.\r\nNyin.\r\n\r\n")
    assert bible.texts() == {"a-001": "a, from line 1\n\n1\nOne.\n\nMbog.\n\n4\nFour.\n\nNyin.\n\n"}


def test_files_of_unequal_length_are_refused_with_both_counts(bible):
    said = sides(bible, "One.\nTwo.\nThree.\n", "Mbog.\nBè.\n", fails=True)
    assert "a.en.txt has 3 lines" in said
    assert "a.ewo.txt has 2" in said
    assert not bible.texts()


def test_labels_of_two_conll_files_come_along(bible):
    sides(bible, "Then O\nPaul B-Person\n", "Paulus B-Person\n", "--done", suffix=".conll")
    bible.export("names")
    assert "Paul,Paulus,Person" in bible.out.read_text()


def test_one_language_is_refused_in_a_parallel_collection(bible):
    assert "--source FILE --target FILE" in bible.bring(bible.file("a.txt", "Paulus akë.\n"), fails=True)


def test_usfm_books_give_the_verses_of_the_published_tables(bible, corpora):
    bible.bring("--source", corpora / "usfm/eng-t4t", "--target", corpora / "usfm/swh-onen")
    bible.workspace.run("done", "c")
    bible.export("parallel")
    table = dict(line.split("\t") for line in (corpora / "bible/swh-onen.tsv").read_text("utf-8").splitlines())
    verses = {f"ACT {int(each['document'][4:])}:{each['reference']}": each for each in bible.records()}
    assert "ACT 1:24-25" in verses
    assert len(verses.keys() & table.keys()) > 900
    assert all(each["target"].split() == table[key].split() for key, each in verses.items() if key in table)
    assert not any("\\" in text for text in bible.texts().values())
