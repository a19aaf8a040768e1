"""Mending which source stands with which translation. The work on the translation stays, and a step undoes it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING
from zlib import crc32

from ner.documents import Document
from ner.errors import UserError
from ner.messages import Message, first_few, plural
from ner.parallel import Verse
from ner.suggester import Progress, no_progress
from server.annotation.stepping import take_step
from server.annotation.text_edits import replace_text
from server.documents import scanning
from server.documents.locking import LockedDocument, lock_document
from server.documents.records import Action
from server.formats import detect_format
from server.importing.inputs import Inputs
from server.project import Collection

if TYPE_CHECKING:
    from ner.parallel import PairingEditor, RepairedText

_DOCUMENTS_LISTED = 10


@dataclass
class Plan:
    """What pairing a collection again would do."""

    #: Each document that would change: a checksum of its present text, and its new one.
    texts: dict[str, tuple[str, "RepairedText"]] = field(default_factory=dict)
    notes: list[Message] = field(default_factory=list)

    @property
    def summary(self) -> Message:
        if not self.texts:
            return Message("No verse needs another source.")
        return plural(
            "%(count)s document has verses that need another source: %(documents)s.",
            "%(count)s documents have verses that need another source: %(documents)s.",
            len(self.texts),
            documents=first_few([*self.texts], _DOCUMENTS_LISTED),
        )


@dataclass
class Outcome:
    action: Action
    documents: int = 0
    #: Spans in sources that left their document.
    dropped: int = 0
    refusals: list[Message] = field(default_factory=list)

    @property
    def messages(self) -> list[Message]:
        changed = plural("%(count)s document was re-paired.", "%(count)s documents were re-paired.", self.documents)
        dropped = plural(
            "%(count)s span went with a source verse that left its chapter.",
            "%(count)s spans went with source verses that left their chapters.",
            self.dropped,
        )
        return [changed, *[dropped] * bool(self.dropped), *self.refusals]


def pairing_editor(collection: Collection) -> "PairingEditor":
    if editor := collection.task.pairing_editor():
        return editor
    raise UserError("%(collection)s holds one language, so it has no pairs.", collection=collection.name)


def checksum(text: str) -> str:
    return f"{crc32(text.encode()):08x}"


def read_document(collection: Collection, name: str) -> Document:
    with lock_document(collection, name) as locked:
        return locked.state.document


def editable_verses(collection: Collection, document: Document) -> list[Verse]:
    """Its verses, if they can be paired by hand."""
    pairing_editor(collection)
    if {segment.side for segment in document.segments} != {"source", "target"}:
        raise UserError(
            "%(document)s does not hold both sides. In a pair of files, change the verse numbers in the source's text.",
            document=document.name,
        )
    return collection.task.verses([document])


def plan_pairing(collection: Collection, source: Sequence[Path] = (), progress: Progress = no_progress) -> Plan:
    """Pair the verses as an import would, with the collection's own sources or those of these files."""
    editor, plan, inputs = pairing_editor(collection), Plan(), Inputs(None, str)
    files = [(file, detect_format(file)) for path in source for file in inputs.read(path)]
    if source and not files:
        raise UserError("%(path)s holds no USFM, text or table files. Check its name.", path=source[0])
    scanning.scan(collection)
    rows, documents = collection.documents(), {}
    for index, row in enumerate(rows):
        progress(Message("reading"), index / len(rows))
        try:
            documents[row.name] = read_document(collection, row.name)
        except UserError as error:
            plan.notes.append(error.message)
    for name, text in editor.pair_again([*documents.values()], files, plan.notes).items():
        plan.texts[name] = checksum(documents[name].text), text
    return plan


def apply_plan(collection: Collection, plan: Plan, author: str = "") -> Outcome:
    with take_step(collection, author, Message("re-pairing verses"), cause="repair", bulk=True) as step:
        outcome = Outcome(step.action)
        for name, (seen, text) in plan.texts.items():
            try:
                outcome.dropped += step.change(name, partial(_replace, seen=seen, new=text, action=step.action))
                outcome.documents += 1
            except UserError as error:
                outcome.refusals.append(error.message)
    return outcome


def plan_shift(collection: Collection, document: Document, verse: int, source: int, last: int) -> Plan:
    """Give a verse the source of another, and go on in step to the `last`. All count `editable_verses` from 0."""
    count = len(editable_verses(collection, document))
    if not (0 <= verse <= last < count and 0 <= source < count):
        raise UserError("Choose a source and a translation in this document, and a last verse that is not before it.")
    text = pairing_editor(collection).shift(document, verse, source, last)
    return Plan({document.name: (checksum(document.text), text)} if text.text != document.text else {})


def check_unchanged(document: Document, seen: str) -> None:
    if checksum(document.text) != seen:
        raise UserError("The text of %(document)s has changed meanwhile. Look at it again.", document=document.name)


def _replace(locked: LockedDocument, seen: str, new: "RepairedText", action: Action) -> int:
    check_unchanged(locked.state.document, seen)
    return len(
        replace_text(locked, new.text, action, needs_review=False, drop_stranded=True, map_bounds=new.map_bounds)
    )
