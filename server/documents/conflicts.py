"""Files that a merge left unresolved. They are refused whole, so that neither side is read as anybody's decision."""

import re

from brat_plugin.standoff.documents import DocumentFiles, is_conflict_copy
from ner.errors import UserError

_OPENING = re.compile(rb"^(?:\xef\xbb\xbf)?<{7} ", re.MULTILINE)
_ANY_MARKER = re.compile(rb"^(?:\xef\xbb\xbf)?(?:[<|>]{7} |={7}\r?$)", re.MULTILINE)


class Conflict(UserError):
    """Two versions of a document wait for somebody to merge them."""


def refuse_conflict_copy(files: DocumentFiles) -> None:
    if is_conflict_copy(files.stem):
        raise Conflict(
            "%(document)s is a conflict copy that a sync tool made, so it is not counted. "
            "Carry what it adds over to the original and delete it, or put it in the original's place.",
            document=files.label,
        )


def refuse_merge_markers(files: DocumentFiles, text: str, annotations: bytes) -> None:
    """A row of equals signs is ordinary in a text, so there it takes both an opening and a closing marker."""
    text_bytes = text.encode() if "\n>>>>>>> " in text else b""
    for suffix, content, marker in ((".txt", text_bytes, _OPENING), (".ann", annotations, _ANY_MARKER)):
        if found := marker.search(content):
            line = content.count(b"\n", 0, found.start()) + 1
            raise Conflict(
                "%(file)s has the markers of a merge conflict, from line %(line)d. "
                "Finish the merge; until then the document is left alone.",
                file=files.label + suffix,
                line=line,
            )
