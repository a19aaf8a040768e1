"""What the commands tell a lead who has not read the manual."""

VERSES = "1\nThen Paul went home\n\nPaulus angakë a nda\n\n"


def test_add_says_where_it_kept_a_file_that_it_changed(workspace):
    workspace.write("c/a", "[Person Anna] left.\n")
    (workspace.data / "c/annotation.conf").write_text("[entities]\nPerson\n[relations]\n[events]\n[attributes]\n")
    backup = workspace.root / "state/backups/c/annotation.conf.1"
    assert f"the old file is {backup}" in workspace.run("add", "c", "--task", "text").stderr


def test_suggest_points_to_names_until_one_has_a_type_however_it_is_spelt(workspace):
    workspace.write("v/one", VERSES)
    workspace.run("add", "v", "--task", "projection")
    assert "brat-assist names v" in workspace.run("suggest").stderr
    workspace.run("names", "v", "--type", "person", "Paul")
    assert "brat-assist names v" not in workspace.run("suggest").stderr
    assert workspace.pending("v/one") == [("Paul", "Person"), ("Paulus", "Person")]


def test_done_warns_of_documents_with_no_name(workspace):
    workspace.write("c/marked", "[Person Anna] left.\n")
    workspace.write("c/bare", "Boris left.\n")
    workspace.run("add", "c", "--task", "text")
    assert "--undo" not in workspace.run("done", "c/marked").stderr
    assert "No name is marked in 1" in workspace.run("done", "c/bare").stderr


def test_status_gives_a_problem_of_many_documents_once(workspace):
    for name in "abc":
        workspace.write(f"v/{name}", "Text with no verse numbers.\n")
    workspace.run("add", "v", "--task", "projection")
    told = workspace.run("status").stdout
    assert told.count("nothing can be projected") == 1
    assert "v/a.txt:1 and 2 more" in told
