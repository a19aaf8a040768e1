"""The verses are model-written, and only look like Zulu and Wolof."""

import pytest

from ner.spans import Span

NAMES = ["Petros", "Filipos", "Simoni", "Tomasi", "Davide", "Samuweli", "Danyeli", "Barnaba", "Timoti", "Stefanu"]
NEW = ("Then [Person Gamaliel] saw [Person Ananias].", "Khona kukaGamaliyeli wabona u-Ananiya.")


def taught(build, pattern, names=NAMES):
    verses = [(f"Then [Person {name}] spoke.", pattern.format(name)) for name in names]
    return build.chapter("taught", *verses, done=True)


def words(build, lesson, *verses):
    document = build.chapter("new", *verses)
    return [name for name, _ in build.suggested(build.suggester(lesson, document), document)]


def test_trimmed_prefix_is_left_off_names_and_prefixes_not_yet_seen(build):
    assert words(build, taught(build, "Khona u[Person {}] wathi."), NEW) == ["Gamaliyeli", "Ananiya"]


def test_kept_prefix_is_taken_in(build):
    assert words(build, taught(build, "Khona [Person u{}] wathi."), NEW) == ["kukaGamaliyeli", "u-Ananiya"]


def test_two_trimmed_prefixes_are_no_convention(build):
    assert words(build, taught(build, "Khona u[Person {}] wathi.", NAMES[:2]), NEW)[0] == "kukaGamaliyeli"


def test_prefix_that_no_capital_shows_is_learnt_by_its_letters(build):
    lesson = taught(build, "Khona ba[Person {}] wathi.", [name.lower() for name in NAMES])
    assert words(build, lesson, ("Then [Person Gamaliel] spoke.", "Khona bagamaliel wathi.")) == ["gamaliel"]


@pytest.mark.parametrize(
    ("pattern", "wanted"), [("Noonu [Person {} gi] wax.", "Gamaliyel gi"), ("Noonu [Person {}] gi wax.", "Gamaliyel")]
)
def test_trailing_article_follows_the_team(build, pattern, wanted):
    verse = ("Then [Person Gamaliel] spoke.", "Noonu Gamaliyel gi wax.")
    assert words(build, taught(build, pattern), verse) == [wanted]


def test_preposition_before_other_names_is_not_cut_from_one_that_has_it(build):
    verse = ("Then [Person von Humboldt] spoke.", "Dann sprach von Humboldt.")
    assert words(build, taught(build, "Dann sprach man von [Person {}]."), verse) == ["von Humboldt"]


def test_tag_follows_the_team(build):
    suggester = build.suggester(taught(build, "Khona u[Person {}] wathi."))
    assert [one.span for one in suggester.tag(["Waya kuSimoni."])[0]] == [Span(7, 13, "Person")]


def test_trimming_a_prefix_does_not_count_against_the_name(build):
    verse = ("Then [Person Simon] spoke.", "Khona uSimoni wathi.")
    whole, new = build.chapter("old", *[(verse[0], "Khona {uSimoni} wathi.")] * 4), build.chapter("new", verse)
    trimmed = [Span(start + 1, end, "Person") for start, end in whole.rejected]
    corrected = build.task.document("old", whole.text, [*whole.spans, *trimmed], whole.rejected)
    (suggestion,) = build.suggestions(build.suggester(corrected, new), new)
    assert (new.text[slice(*suggestion.span.bounds)], suggestion.confidence > 0.8) == ("Simoni", True)


def test_rejected_name_does_not_come_back_without_its_prefix(build):
    verse = ("Then [Person Gamaliel] spoke.", "Khona {uGamaliyeli} wathi.")
    assert words(build, taught(build, "Khona u[Person {}] wathi."), verse) == []


def test_only_the_teams_cuts_are_conventional(build):
    lesson, slip = taught(build, "Khona u[Person {}] wathi."), build.chapter("slip", ("So.", "Khona uJ[Person esu]."))
    cuts = build.task.conventional_cuts([lesson, slip])
    assert cuts == {("taught", span.start) for span in lesson.on("target", lesson.spans)}
    assert not build.task.conventional_cuts([taught(build, "Khona u[Person {}] wathi.", NAMES[:1])])


@pytest.mark.parametrize(
    ("whole", "bare"),
    [("uJesu", "Jesu"), ("U-Abrahama", "Abrahama"), ("KwabaseRoma", "Roma"), ("kaJesu Kristu", "Jesu Kristu")],
)
def test_prefix_is_taken_off_and_put_back(build, whole, bare):
    text, span = f"La {whole}.", Span(3, 3 + len(whole), "Person")
    cut = build.task.toggle_prefix(text, span)
    assert text[cut.start : cut.end] == bare
    assert build.task.toggle_prefix(text, cut) == span


@pytest.mark.parametrize("word", ["Jesu", "Beth-Shemesh", "LORD", "bëfarisea"])
def test_word_that_shows_no_prefix_has_no_cut(build, word):
    assert build.task.toggle_prefix(word, Span(0, len(word), "Person")) is None


@pytest.mark.parametrize("first", ["Gamaliyel", "[Person Gamaliyel]"])
def test_name_that_the_translation_repeats_is_suggested_each_time(build, learnt, first):
    verse = ("Then [Person Gamaliel] spoke, and he went.", f"Ndò {first} angakòbò, ai Gamaliyel angakë.")
    found = build.suggested(learnt, build.chapter("new", verse))
    assert found == [("Gamaliyel", "Person")] * (1 + (first == "Gamaliyel"))
