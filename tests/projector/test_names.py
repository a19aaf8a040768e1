from dataclasses import replace

import pytest

from ner.errors import UserError
from ner.suggester import Setup
from ner.types import Types
from projector.names.kinds import entity_types

BIBLE = [
    ("Then Peter went to Jerusalem.", "Ndò Petrus angakë a Yerusalem."),
    ("The people praised God in Jericho.", "Bod bëngalugu Zamba a Yeriko."),
    ("And Philip spoke to the Pharisees.", "Ai Filipus angakòbò ai Farisea."),
    ("Then God spoke to Joseph, and He said so.", "Ndò Zamba angakòbò ai Yosef, adzo nala."),
    ("And Joseph praised God.", "Ai Yosef angalugu Zamba."),
]
JUDAH = [("Then Judah spoke.", "Ndò Yuda angakòbò."), ("He dwelt in Judah.", "Angatòbò a Yuda.")]


def names(build, *verses, name="GEN-001", **setup):
    document = build.chapter(name, *verses)
    return build.suggested(build.suggester(build.chapter("bible", *BIBLE), document, **setup), document)


@pytest.fixture
def terms(tmp_path):
    """Made-up terms in Paratext's form."""
    rows = [
        ("a\tPN\tperson", "GEN 1:1\tGEN 9:1", "Judah"),
        ("b\tPN\tarea", "GEN 1:2", "Judah"),
        ("c\tPN\tsettlement", "GEN 1:1", "Zanoach"),
        ("d\tPN\tperson", "GEN 9:9", "So"),
        ("e\tFL\ttrees", "GEN 1:1", "Cedar"),
    ]
    for file, lines in zip(("Major-metadata", "Major-vrefs", "en-Major-glosses"), zip(*rows, strict=True), strict=True):
        (tmp_path / f"{file}.txt").write_text("\n".join(lines) + "\n")
    return tmp_path


def test_unlabelled_bible_gets_typed_names_on_both_sides(build):
    assert names(build, *BIBLE[:4]) == [
        *[("Peter", "Person"), ("Jerusalem", "Location"), ("Petrus", "Person"), ("Yerusalem", "Location")],
        *[("God", "Misc"), ("Jericho", "Location"), ("Zamba", "Misc"), ("Yeriko", "Location")],
        *[("Philip", "Person"), ("Filipus", "Person")],
        *[("God", "Misc"), ("Joseph", "Person"), ("Zamba", "Misc"), ("Yosef", "Person")],
    ]


def test_french_source_has_names_after_an_apostrophe(build):
    found = names(build, ("Moïse sortit d’Égypte avec le fils d’Ophnaï.", "Moses angakodo Egipten ai man Ofnai."))
    assert found[:3] == [("Moïse", "Person"), ("Égypte", "Location"), ("Ophnaï", "Person")]


def test_word_that_is_always_capitalised_is_a_name_typed_by_its_context(build):
    found = names(build, ("And Zabdiel dwelt in Beth-zatha God-fearing.", "Ai Zabdiel angatòbò a Betzata."))
    assert found[:3] == [("Zabdiel", "Person"), ("Beth-zatha", "Location"), ("God", "Misc")]


@pytest.mark.parametrize(
    ("declared", "deity", "people"),
    [
        (("PER", "MISC"), "MISC", None),
        (("Person", "Misc", "Deity", "Group"), "Deity", "Group"),
        (("People",), None, None),
        (("Person", "People"), None, "People"),
    ],
)
def test_deities_and_peoples_take_the_types_that_the_collection_has(declared, deity, people):
    types = entity_types(Types(declared))
    assert (types.get("deity"), types.get("people")) == (deity, people)


def test_text_that_is_no_bible_gets_nothing_from_the_list(build):
    news = build.chapter(
        "news",
        ("Then David Cameron met Merkel in Egypt and Israel.", "Ndò David Cameron ayen Merkel a Egipten ai Israel."),
        ("And Paul Biya left Brussels for Rome.", "Ai Paul Biya akodo Brussels a Roma."),
        ("So the Commission wrote to Mark Rutte.", "Ndò Komision atil Mark Rutte."),
    )
    assert build.suggested(build.suggester(news), news) == []


def test_name_that_a_labelled_source_leaves_out_is_not_suggested(build):
    assert ("Moses", "Person") not in names(build, ("Then Moses spoke.", "Ndò Moses angakòbò."), *build.verses)


def test_suggestion_that_a_reviewer_skips_stays(build):
    reviewed = [("Then [Person Peter] spoke.", "Ndò [Person Petrus] angakòbò.")] * 6
    assert names(build, ("Then Moses spoke.", "Ndò Moses angakòbò."), *reviewed) == [("Moses", "Person")] * 2


def test_what_people_have_said_comes_before_the_list(build):
    assert names(build, BIBLE[0], names={"Peter": "Misc", "Jerusalem": ""}) == [("Peter", "Misc"), ("Petrus", "Misc")]
    assert names(build, ("To [Location Philip].", "A."), BIBLE[2])[0] == ("Philip", "Location")
    assert names(build, *[("To {Philip}.", "A.")] * 3, BIBLE[2]) == []


def test_word_that_the_lead_calls_no_name_is_not_suggested_though_it_was_accepted(build):
    accepted = ("Then [Person Moses] spoke.", "Ndò [Person Moses] angakòbò.")
    assert names(build, accepted, ("And Moses went.", "Ai Moses angakë."), names={"Moses": ""}) == []


def test_leads_list_works_without_a_model_and_outranks_the_shipped_one(build, tmp_path):
    (tmp_path / "places.txt").write_text("Peter\nKribi\n")
    verse = ("Then Peter went to Kribi.", "Ndò Petrus angakë a Kribi.")
    for learn in (False, True):
        assert [kind for _, kind in names(build, verse, lists=tmp_path, learn=learn)] == ["Location"] * 4


def test_list_with_no_usable_type_is_refused(build, tmp_path):
    (tmp_path / "organisations.txt").write_text("Sanhedrin\n")
    with pytest.raises(UserError, match="Sanhedrin"):
        build.suggester(lists=tmp_path, learn=False)


def test_biblical_terms_say_which_bearer_a_verse_means_even_after_one_is_accepted(build, terms):
    accepted = ("And [Person Judah] went.", "Ai angakë.")
    for verses in (JUDAH, [*JUDAH, accepted]):
        assert [kind for _, kind in names(build, *verses, lists=terms)] == ["Person"] * 2 + ["Location"] * 2


def test_biblical_terms_type_another_spelling_and_leave_ordinary_words(build, terms):
    found = names(build, ("So then Zanoah spoke.", "Ndò Zanoa angakòbò."), lists=terms)
    assert found == [("Zanoah", "Location"), ("Zanoa", "Location")]


def test_incomplete_biblical_terms_are_refused(build, terms):
    (terms / "Major-vrefs.txt").unlink()
    with pytest.raises(UserError, match="incomplete"):
        build.suggester(lists=terms, learn=False)


def test_new_list_makes_a_new_model_due(build, terms):
    setup, bible = Setup(build.types), build.chapter("bible", *BIBLE)
    model = build.suggester(bible).learn()
    for lists in (None, terms):
        suggester = build.task.suggester(replace(setup, lists=lists))
        suggester.observe([bible])
        suggester.use(model)
        assert suggester.needs_learning() == bool(lists)


def test_capital_that_starts_a_line_of_poetry_makes_no_name(build):
    psalm = [("Ils crient et chantent, Invoquent le roi de Tsoba, Et Dieu répond, Et il et vient et parle.", "A.")]
    assert [name for name, _ in names(build, *psalm)][:2] == ["Tsoba", "Dieu"]


@pytest.mark.parametrize(("chapter", "number", "wanted"), [("GEN-043", 8, "Person"), ("PSA-076", 2, "Location")])
def test_ancestor_is_a_person_in_genesis_and_a_land_later(build, corpora, chapter, number, wanted):
    document = build.document(chapter, f"{number}\nThen Israel heard it.\n\nA.\n")
    suggester = build.suggester(build.chapter("bible", *BIBLE), document, lists=corpora / "bible-terms")
    assert build.suggested(suggester, document) == [("Israel", wanted)]
