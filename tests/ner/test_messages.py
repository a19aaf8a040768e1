import json
from gettext import NullTranslations
from pathlib import Path

from ner.messages import Audience, Message, first_few, from_json, joined, plural, to_json


class Shouting(NullTranslations):
    def gettext(self, message):
        return message.replace("has", "HAS").replace("more", "MORE").replace("Reload", "RELOAD")


PAGE = Audience(Shouting(), lambda number: f"{number:_}", on_page=True)


def test_parameters_are_neither_translated_nor_read_as_placeholders():
    message = Message("%(file)s has %(what)s.", file="has %(more)s", what=Message("more"))
    assert message.render(PAGE) == "has %(more)s HAS MORE."


def test_numbers_are_grouped_unless_they_are_labels():
    message = plural("Line %(line)d: %(count)s name", "Line %(line)d: %(count)s names", 2000, line=1234)
    assert (str(message), message.render(PAGE)) == ("Line 1234: 2,000 names", "Line 1234: 2_000 names")


def test_a_terminal_and_a_page_each_get_their_own_advice():
    message = joined([Message("It failed.", terminal="Say `--force`.", page=Message("Reload.")), Message("Sorry.")])
    assert (str(message), message.render(PAGE)) == ("It failed. Say `--force`. Sorry.", "It failed. RELOAD. Sorry.")


def test_a_stored_message_can_still_be_translated():
    message = Message("%(file)s has %(names)s.", file=Path("a.txt"), names=first_few(["a", Message("more"), "c"], 2))
    assert from_json(json.loads(to_json(message))).render(PAGE) == "a.txt HAS a, MORE and 1 MORE."


def test_a_sentence_that_the_first_release_stored_is_shown_as_it_is():
    assert str(from_json("from 100% Paul: same spelling")) == "from 100% Paul: same spelling"
