import pytest

LESSONS = """\
Yesterday [Person Anna] flew to [Location Paris] again.
The teacher [Person Boris] lives in [Location Lima] now.
Later [Person Clara] walked to [Location Oslo] alone.
It rained all day and nobody came.
The doctor [Person Dario] works in [Location Quito] now.
"""


@pytest.fixture
def news(workspace):
    """The collection `c`, with one done document and two that have suggestions."""
    workspace.write("c/taught", LESSONS * 3)
    workspace.write("c/a", "Yesterday Anna flew to Lima again.\n")
    workspace.write("c/sub/b", "Yesterday Anna flew to Oslo again.\n")
    workspace.run("add", "c", "--task", "text")
    workspace.run("done", "c/taught")
    workspace.run("suggest")
    assert workspace.pending("c/a") == [("Anna", "Person"), ("Lima", "Location")]
    return workspace
