"""The lead edits the text of a document that several people annotate."""

from server.storage.texts import digest
from tests.server.sets.conftest import TEXT

ANNA, LIMA, EVE = ("Anna", "Person"), ("Lima", "Location"), ("Eve", "Person")


def save(team, text):
    team.lead.visitor.open("/edit/c/a", method="POST", data={"text": text, "digest": digest(TEXT)})


def test_undoing_the_deletion_of_a_sentence_brings_its_names_back_in_the_copies(team):
    team.ann.finish("a", ANNA, LIMA)
    team.bob.mark("a", ANNA)
    save(team, TEXT.partition("\n")[2])
    team.bob.mark("a", LIMA)
    assert team.ann.names("a") == team.bob.names("a") == [LIMA]
    team.lead.visitor.open("/history/c/a").press("Undo")
    assert team.ann.names("a") == team.bob.names("a") == [ANNA, LIMA]
    assert team.ann.view("a")["status"]["done"]


def test_a_finished_copy_that_gains_a_sentence_is_read_again_before_the_merge(team, workspace):
    team.ann.finish("a", ANNA)
    save(team, TEXT + "Also Eve came.\n")
    team.bob.finish("a", ANNA, EVE)
    assert (workspace.human("c/a"), team.ann.view("a")["status"]["done"], team.ann.next()) == ([], False, "a")
    team.ann.finish("a", EVE)
    assert (workspace.human("c/a"), workspace.marks("c/a").done) == ([ANNA, EVE], True)
    assert "Annotators' work merged" in team.lead.visitor.open("/history/c/a").rows[0][2]


def test_a_mended_typo_leaves_a_finished_copy_done(team, workspace):
    team.ann.finish("a", ANNA)
    save(team, TEXT.replace("flew", "flow"))
    team.bob.finish("a", ANNA)
    assert workspace.marks("c/a").done
