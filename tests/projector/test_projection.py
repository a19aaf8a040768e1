import subprocess
import sys
import unicodedata

import pytest

from ner.errors import UserError
from ner.model import Model
from ner.spans import Source
from ner.suggester import Setup
from ner.types import Types
from projector.corpus.layouts import LONGEST_VERSE
from projector.task import ProjectionTask

UNSEEN = ("Then [Person Barnabas] praised [Misc God] in [Location Joppa].", "Ndò Barnabas angalugu Zamba a Yoppe.")
NAMES = [("Barnabas", "Person"), ("Zamba", "Misc"), ("Yoppe", "Location")]


def test_names_are_projected_with_their_types_and_bounds(build, learnt):
    names = ["Petrus", "Yerusalem", "Zamba", "Filipus", "Mfufub Nsisim", "Petrus", "Zamba", "Yosef", "Yosef", "Zamba"]
    assert [words for words, _ in build.suggested(learnt, build.base())][:10] == names


def test_a_verse_the_model_never_saw_is_projected_with_sources_and_reasons(build, learnt):
    new = build.chapter("new", UNSEEN)
    suggestions = build.suggestions(learnt, new)
    assert build.suggested(learnt, new) == NAMES
    assert [one.source for one in suggestions] == [Source("new", span) for span in new.spans]
    assert [str(one.reason) for one in suggestions[:2]] == [
        "from Barnabas: same spelling",
        "from God: together in 3 verses",
    ]


def test_it_suggests_before_any_model(build):
    assert build.suggested(build.suggester(learn=False), build.chapter("new", UNSEEN)) == NAMES


def test_two_mentions_of_one_name_get_a_span_each(build, learnt):
    verse = (
        "[Person Peter] saw [Person Philip] and [Person Peter] spoke.",
        "Petrus angayen Filipus ai Petrus angakòbò.",
    )
    assert [words for words, _ in build.suggested(learnt, build.chapter("new", verse))] == [
        "Petrus",
        "Filipus",
        "Petrus",
    ]


@pytest.mark.parametrize(
    ("translation", "name"), [("Wathi kuJosefa hamba.", "kuJosefa"), ("Он сказал Иосифу.", "Иосифу")]
)
def test_prefixes_and_other_scripts_are_seen_through(build, translation, name):
    new = build.chapter("new", ("He spoke to [Person Joseph].", translation))
    assert build.suggested(build.suggester(learn=False), new) == [(name, "Person")]


def test_a_known_name_is_marked_where_the_source_has_a_pronoun(build, learnt):
    last = build.suggestions(learnt, build.base())[-1]
    assert (str(last.reason), last.source) == ("stands for Peter elsewhere", None)
    assert last.span.start == build.base().text.rindex("Petrus")


def test_part_of_a_longer_name_that_was_not_found_is_not_suggested_alone(build, learnt):
    verse = ("Then he came to the [Location Great Western Meeting House of God].", "Ndò angazu a nda Zamba.")
    assert build.suggested(learnt, build.chapter("new", verse)) == []


def test_a_name_with_no_counterpart_is_unmatched_until_someone_names_one(build, learnt):
    source = "The people went to the town of [Location Nain]."
    lacking = build.chapter("new", (source, "Bod bëngakë a tisòn."))
    assert build.suggested(learnt, lacking) == []
    assert learnt.suggest(["new"])[0].unmatched == list(lacking.spans)
    learnt.observe([build.chapter("new", (source, "Bod bëngakë a [Location tisòn]."))])
    assert learnt.suggest(["new"])[0].unmatched == []


def test_uncertainty_names_only_the_uncertain_words(build, learnt):
    learnt.observe(
        [build.chapter("new", ("Then [Person Peter] saw the [Misc Temple].", "Ndò Petrus angayen Nda Mbë."))]
    )
    uncertainty = learnt.suggest(["new"])[0].uncertainty
    assert "nda" in uncertainty and "petrus" not in uncertainty


def modern(text):
    return text.translate(str.maketrans({"ë": "ə\u0301", "ò": "ɔ\u0300", "ṅ": "ŋ"}))


@pytest.mark.parametrize("respell", [lambda text: unicodedata.normalize("NFD", text), modern])
def test_other_spellings_of_the_translation_give_the_same_suggestions(build, respell):
    def found(change):
        verses = [*build.verses, ("Then [Person Jacob] came.", "Ndò Yakòb angazu."), ("[Misc God] is", "Ṅti anë")]
        document = build.chapter("a", *((source, change(target)) for source, target in verses))
        suggestions = build.suggestions(build.suggester(document), document)
        return [(document.text[a:b], kind, confidence) for (a, b, kind), confidence, *_ in suggestions]

    assert found(respell) == [(respell(words), *rest) for words, *rest in found(str)]


def test_a_name_may_run_over_a_line_break(build, learnt):
    new = build.chapter("new", ("The [Misc Holy Spirit] came.", "Ndò Mfufub\r\nNsisim angazu."))
    assert build.suggested(learnt, new) == [("Mfufub\r\nNsisim", "Misc")]


def test_paired_files_project_onto_every_translation(build, learnt):
    source = build.document("b.en", f"1 {UNSEEN[0]}\n")
    one, other = build.document("b.ewo", f"1 {UNSEEN[1]}\n"), build.document("b.sw", "1 Barnaba alimsifu Mungu Yafa.\n")
    learnt.observe([one, other])
    assert learnt.observe([source]) >= {"b.ewo", "b.sw"}
    assert build.suggested(learnt, one) == NAMES
    assert build.suggestions(learnt, other)[0].source == Source("b.en", source.spans[0])
    assert {"b.ewo", "b.sw"} <= learnt.observe([], ["b.en"])
    assert not any(suggestion.source for suggestion in build.suggestions(learnt, one))


def test_a_repeated_verse_number_gets_no_name_suggested_twice(build, learnt):
    source = build.document("b.en", "3 [Person Peter] came.\n4 [Misc God] spoke.\n5 They went.\n")
    target = build.document("b.ewo", "3 Petrus angazu.\n4 Zamba angakòbò.\n3 Bod bëngakë.\n")
    learnt.observe([source])
    assert build.suggested(learnt, target) == [("Petrus", "Person"), ("Zamba", "Misc")]


def test_choosing_another_source_language_calls_for_a_new_alignment(build):
    def suggester(language):
        task = ProjectionTask(source_language=language)
        built = task.suggester(Setup(build.types))
        built.observe([task.document("a.fr", "1 Il vint.\n2 Il vit.\n"), task.document("a.ewo", "1 Azu.\n2 Ayen.\n")])
        return built

    mended = suggester("fr")
    mended.use(suggester("en").learn())
    assert mended.needs_learning()


def test_straight_and_curly_apostrophes_give_the_same_suggestions(build):
    def found(mark):
        verse = (f"He left Solomon{mark}s Porch for [Location Egypt].", f"Il alla d{mark}Ulam en l{mark}Egypte.")
        document = build.chapter("a", verse)
        suggester = build.suggester(document, names={"Solomon's Porch": "Location"})
        return [suggestion[:2] for suggestion in build.suggestions(suggester, document)]

    assert found("’") == found("'")


def test_an_undeclared_type_is_never_suggested(build, learnt):
    narrow = build.task.suggester(Setup(Types(("PER",))))
    narrow.use(learnt.learn())
    assert {kind for _, kind in build.suggested(narrow, build.base())} == {"PER"}


def test_a_verse_past_the_limit_is_reported_and_still_gets_known_names(build, learnt):
    long = build.chapter("new", ("[Person Barnabas] and God " + "came " * LONGEST_VERSE, "Barnabas ai Zamba"))
    assert build.suggested(learnt, long) == [("God", "Misc"), ("Zamba", "Misc")]
    assert "too long" in str(build.task.flaws("new", long.text)[0].message)


def test_odd_verses_do_no_harm(build):
    odd = build.chapter("odd", ("[Misc ?]", "!"), ("[Person A]", "\u200b\u0301"), ("[Person 😀 Bo]", "😀"), ("x", ""))
    assert build.suggester(odd, build.document("empty", ""), full=True).suggest(["empty"])[0].suggestions == []


def test_with_no_translation_there_is_nothing_to_learn(build):
    suggester = build.suggester(build.chapter("a", ("[Person Peter] came.", "")), learn=False)
    assert not suggester.needs_learning()
    with pytest.raises(UserError, match="no translated verse"):
        suggester.learn()


def test_a_model_of_another_method_is_ignored_and_learnt_anew(build, learnt):
    learnt.use(Model({"network": {}}))
    assert learnt.needs_learning()
    assert build.suggested(learnt, build.chapter("new", UNSEEN)) == NAMES


def test_a_collection_can_choose_the_network(build):
    pytest.importorskip("torch")
    assert type(ProjectionTask(method="network").suggester(Setup(build.types))).__name__ == "NetworkSuggester"


def test_the_task_alone_loads_no_numeric_library():
    code = "import sys, projector.task; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
