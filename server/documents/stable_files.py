"""Reading a document's files at a moment when no other program is writing them."""

import time
from typing import NamedTuple

from brat_plugin.standoff.documents import STALL, DocumentFiles, signature
from ner.errors import UserError
from ner.runtime.os_errors import cause_of
from server.documents.conflicts import refuse_conflict_copy, refuse_merge_markers
from server.project import Collection
from server.storage.documents import DocumentRecord
from server.team.access import check_inside


class DocumentMissing(UserError):
    """There is no such document."""


class DocumentBusy(UserError):
    """Somebody else keeps writing the document."""


class StableFiles(NamedTuple):
    signature: str
    text: str
    #: The bytes of the `.ann`.
    content: bytes


def read_stable_files(
    collection: Collection,
    name: str,
    files: DocumentFiles,
    record: DocumentRecord | None,
    *,
    quiet: float,
    deadline: float,
) -> StableFiles:
    """Files that differ from their record are read once they have been unchanged for `quiet` seconds.

    Raises `DocumentBusy` if that would be after the deadline, which is on the monotonic clock.
    """
    while True:
        if not (current := signature(files.stem)):
            raise DocumentMissing("There is no document %(document)s.txt. Check its name.", document=files.label)
        unchanged = record is not None and record.signature == current
        refuse_conflict_copy(files)
        check_inside(collection, name)
        wait = 0.0 if unchanged else quiet - files.age()
        if wait <= 0 and (found := _read_files(files, current)):
            if not unchanged and record and _is_half_saved(found.content, record.content):
                files.await_truncation()
                wait = STALL * quiet - files.age()
            if wait <= 0 and signature(files.stem) == current:
                refuse_merge_markers(files, found.text, found.content)
                return found
        if time.monotonic() + wait > deadline:
            raise DocumentBusy(
                "Something keeps writing %(document)s. Try again when it has finished.", document=files.label
            )
        time.sleep(min(max(wait, 0), quiet))


def _read_files(files: DocumentFiles, expected_signature: str) -> StableFiles | None:
    """None if they have just been moved, which is no fault of the document."""
    try:
        return StableFiles(expected_signature, files.read_text(), files.read_annotations())
    except OSError as error:
        if signature(files.stem) != expected_signature:
            return None
        raise UserError(
            "%(document)s cannot be read (%(cause)s). Mend that.", document=files.label, cause=cause_of(error)
        ) from error


def _is_half_saved(content: bytes, recorded: bytes) -> bool:
    """Whether a file looks like one that Brat is in the middle of saving."""
    return len(content) < len(recorded) and not content.endswith(b"\n")
