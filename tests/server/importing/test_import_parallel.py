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


def test_ranges_are_merged_and_gaps_are_named(bible):
    english = "".join(f"ACT 1:{number}\te{number}\n" for number in (1, 2, 3, 4, 5)) + "ACT 2:1\tx\nRUT 1:1\ty\n"
    said = sides(bible, english, "ACT 1:1-2\tt1\nACT 1:2-3\tt2\nACT 1:5\tt5\nACT 1:6\tt6\n")
    assert bible.texts() == {"ACT-001": "ACT 1\n\n1-3\ne1 e2 e3\n\nt1 t2\n\n5\ne5\n\nt5\n\n6\n\nt6\n\n"}
    assert "no translation, and were left out: 3 (ACT 1:4, ACT 2:1, RUT 1:1)" in said
    assert "no source, and came in without one: 1 (ACT 1:6)" in said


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
        (EWONDO.replace("MAT", "Matayo"), "Name the books alike"),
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


@pytest.mark.parametrize(
    "table",
    [
        "Livre;Chapitre;Verset;Ewondo;Anglais\nLuc;4;1;Noa akë.;Noa went.\n;;2;Toa.;Stay.\n",
        "Réf.;Traduction en éwondo;Español\nLucas 4,1;Noa akë.;Noa went.\nLc 4,2;Toa.;Stay.\n",
        "Luc 4,1,Noa went.,Noa akë.\nLuc 4,2,Stay.,Toa.\n",
        "Lucas,4,1,Noa went.,Noa akë.\nLucas,4.0,2.0,Stay.,Toa.\n",
    ],
)
def test_tables_in_other_languages(bible, table):
    bible.bring(bible.file("a.csv", table))
    assert bible.texts() == {"LUK-004": "LUK 4\n\n1\nNoa went.\n\nNoa akë.\n\n2\nStay.\n\nToa.\n\n"}


def test_source_column_is_known_by_its_words(bible):
    bible.bring(bible.file("a.csv", "Luc 4,1;Noa akë.;Il alla dans les champs et vit des moutons.\n"))
    assert bible.texts()["LUK-004"].endswith("moutons.\n\nNoa akë.\n\n")


def test_range_mark_joins_a_line_to_the_one_before(bible):
    sides(bible, "One.\nTwo.\nThree.\n", "Mbog ai bè.\n<range>\nLa.\n")
    assert bible.texts() == {"a-001": "a, from line 1\n\n1-2\nOne. Two.\n\nMbog ai bè.\n\n3\nThree.\n\nLa.\n\n"}


@pytest.mark.parametrize("blank_lines", [0, 41_899 - 23_240])
def test_ebible_file_has_its_references_by_line(bible, blank_lines):
    sides(bible, ENGLISH, "\n" * 23_238 + "Paulus; a.\nToa.\n" + "\n" * blank_lines)
    assert bible.texts() == {"MAT-002": CHAPTER}


def test_paratext_project_is_read_by_its_versification_without_its_other_files(bible):
    book = "\\id MAT\n\\c 3\n\\v 7 Paulus; a.\n\\v 8 Toa.\n"
    for name, text in {
        "41MAT.SFM": book,
        "PrintDraft/41MAT-draft.SFM": book.replace("Toa", "Older"),
        "A9GLO.SFM": "\\id GLO\n\\c 1\n\\v 1 A word.\n",
        "hyphenatedWords.txt": "Pau=lus\n",
        "wordlist.csv": "word,count\nPaulus,1\n",
        "Settings.xml": "<ScriptureText/>",
        "custom.vrs": "MAT 3:7-8 = MAT 2:1-2\n",
    }.items():
        bible.file(f"project/{name}", text)
    said = bible.bring("--source", bible.file("a.tsv", ENGLISH), "--target", bible.folder / "in/project")
    assert bible.texts() == {"MAT-003": 'MAT 3\n\n7\nPaul said, "Go.\n\nPaulus; a.\n\n8\nStay."\n\nToa.\n\n'}
    assert "MAT 3:7-8 = MAT 2:1-2" in said
    assert "hyphenatedWords.txt" in said
