def test_n_lists_and_marks_a_name_in_the_annotators_own_copy_alone(team, workspace):
    team.bob.mark("a", ("Lima", "Location"))
    team.ann.mark("a", ("Anna", "Person"))
    found = team.ann.client.post("/plugin/by-name", json={"document": "c/a", "words": "Lima", "most": 9}).json
    assert (found["here"], [place["document"] for place in found["places"]]) == ("a", ["a"])
    team.ann.take("a", {"kind": "spread", "spans": [found["places"][0] | {"type": "Person"}]})
    assert team.ann.names("a") == [("Anna", "Person"), ("Lima", "Person")]
    assert (team.bob.names("a"), workspace.human("c/a")) == ([("Lima", "Location")], [])
