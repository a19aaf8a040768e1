import pytest

#: Petrus has the same verb twice, which must not join his name.
ENGLISH = ["[Person Peter] went to [Location Samaria].", "Then [Person Peter] spoke.", "Later Peter slept."]
EWONDO = ["Petrus angakë a Samaria.", "Ndò Petrus angakòbò.", "A mvus Petrus angakë oyò."]


@pytest.fixture(params=["interleaved", "paired"])
def verses(request, workspace):
    """The workspace, and the documents that hold the English and the Ewondo."""
    if request.param == "paired":
        english, ewondo = "v/acts.en", "v/acts.ewo"
        workspace.write(english, "\n".join(ENGLISH) + "\n")
        workspace.write(ewondo, "\n".join(EWONDO) + "\n")
    else:
        english = ewondo = "v/acts"
        pairs = enumerate(zip(ENGLISH, EWONDO, strict=True), 1)
        workspace.write(english, "".join(f"{number}\n{source}\n\n{target}\n\n" for number, (source, target) in pairs))
    workspace.run("add", "v", "--task", "projection")
    workspace.run("suggest")
    return workspace, english, ewondo


def test_both_sides_get_suggestions_with_nothing_done(verses):
    workspace, english, ewondo = verses
    assert workspace.pending(ewondo).count(("Petrus", "Person")) == 3
    assert ("Peter", "Person") in workspace.pending(english)


def test_accepting_a_span_confirms_its_english_source(verses):
    workspace, english, ewondo = verses
    workspace.accept(ewondo, "Petrus")
    workspace.run("suggest")
    assert workspace.human(english).count(("Peter", "Person")) == 3


def test_a_pending_english_suggestion_does_not_block_done(verses):
    workspace, english, ewondo = verses
    workspace.run("done", ewondo, "--reject")
    status = workspace.status("v")
    assert (status["documents"], status["done"], status["pending"]) == (1, 1, 0)
    assert workspace.pending(english) == [("Peter", "Person")]
