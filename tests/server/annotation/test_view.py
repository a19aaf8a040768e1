"""What the plugin is shown of parallel text, and how often a request reads each document."""

import re
import secrets
from collections import Counter

import pytest

from server.annotation.steps import Seen, Step, apply_steps
from server.annotation.view import view
from server.documents.locking import LockedDocument

SOURCE = ["Then [Person Paul] spoke.", "And [Person Silas] slept.", "They left [Location Philippi] at dawn."]
TARGET = ["Ndo Paulus akobo.", "Ai Silas abombo.", "Bakodo Filipi kikidigi."]


def numbered(verses, numbers):
    return "".join(f"{number} {verse}\n" for number, verse in zip(numbers, verses, strict=True))


def project(workspace, documents):
    workspace.run("add", "bible", "--task", "projection")
    for name, marked in documents.items():
        workspace.write(f"bible/{name}", marked)
    workspace.run("suggest")


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ("\n\n".join(SOURCE), "\n".join(TARGET), [["Paul"], ["Silas"], ["Philippi"]]),
        ("\n".join(SOURCE), "\n\n".join(TARGET), [["Paul"], ["Silas"], ["Philippi"]]),
        (
            numbered(SOURCE, "123"),
            numbered([" ".join(TARGET[:2]), TARGET[2]], ["1-2", "3"]),
            [["Paul", "Silas"], ["Philippi"]],
        ),
    ],
    ids=["blank lines in the source", "blank lines in the target", "a range"],
)
def test_the_source_verse_shown_is_the_one_that_a_suggestion_was_projected_from(workspace, source, target, expected):
    project(workspace, {"acts.en": source, "acts.ewo": target})
    with workspace.project() as opened:
        shown = view(opened.collection("bible"), "acts.ewo", "ann", patience=1)

    def projected_into(verse):
        return [each["source"] for each in shown["entities"] if verse["start"] <= each["start"] < verse["end"]]

    def words(bounds):
        return shown["sourceText"][slice(*bounds)]

    for verse, names in zip(shown["verses"], expected, strict=True):
        assert [words(bounds) for bounds in projected_into(verse)] == names
        assert [name for name in ("Paul", "Silas", "Philippi") if name in words(verse["source"])] == names


@pytest.mark.parametrize("paired", [True, False])
def test_accepting_a_name_reads_each_document_once_and_undo_takes_its_source_back(workspace, monkeypatch, paired):
    source = [re.sub(r"\[\w+ |\]", "", verse) for verse in SOURCE]
    if paired:
        documents = {"acts.en": numbered(source, "123"), "acts.ewo": numbered(TARGET, "123")}
    else:
        verses = (f"\n{one}\n\n{other}\n" for one, other in zip(source, TARGET, strict=True))
        documents = {"acts": numbered(verses, "123")}
    project(workspace, documents | {"taught.en": numbered(SOURCE, "123")})
    source_name, name = min(documents), max(documents)
    assert ("Paul", "Person") in workspace.pending(f"bible/{source_name}")
    # A translation follows its source, so of two equal names it is the one that stays in this dictionary.
    pending = {
        line.tail: line for line in sorted(workspace.marks(f"bible/{name}").pending.values(), key=lambda e: e.span)
    }
    steps = [
        Step(id=secrets.token_hex(8), kind="accept", spans=[Seen(id=line.id, **line.span._asdict(), words=line.tail)])
        for line in (pending["Paulus"], pending["Silas"])
    ]
    reads, sync = Counter(), LockedDocument.sync_from_disk
    monkeypatch.setattr(LockedDocument, "sync_from_disk", lambda self: reads.update([self.name]) or sync(self))

    with workspace.project() as opened:
        collection = opened.collection("bible")
        batch = apply_steps(collection, name, steps, "ann")
        shown = view(collection, name, "ann", patience=1, read=batch.documents)
        assert (reads, batch.refusals) == (dict.fromkeys(documents, len(steps)), {})
        assert shown == view(collection, name, "ann", patience=1)
        assert {("Paul", "Person"), ("Silas", "Person")} <= set(workspace.human(f"bible/{source_name}"))

        apply_steps(collection, name, [Step(id=secrets.token_hex(8), kind="undo", undoes=steps[0].id)], "ann")
    assert ("Paul", "Person") in workspace.pending(f"bible/{source_name}")
    assert ("Silas", "Person") in workspace.human(f"bible/{source_name}")
