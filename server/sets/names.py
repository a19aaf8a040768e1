"""Where an annotator's copy of a document lies: `news/.sets/ann-49915e0d/one` is Ann's copy of `news/one`.

Brat, scans and the watcher pass over a hidden folder, while the document's own `.conf` files still apply in it.
"""

import hashlib
import re

FOLDER = ".sets"
_OWNER = re.compile(r"(?<![^/])\.sets/\w[\w-]*/(?=[^/]+$)")


def copy_name(document: str, folder: str) -> str:
    """The name of a document's copy in one annotator's folder."""
    parent, slash, last = document.rpartition("/")
    return f"{parent}{slash}{FOLDER}/{folder}/{last}"


def own_copy_name(document: str, person: str) -> str:
    """A person's folder is readable, and differs for names that differ only in capitals or signs."""
    letters = re.sub(r"[^A-Za-z0-9]", "", person)[:20] or "set"
    return copy_name(document, f"{letters}-{hashlib.sha256(person.encode()).hexdigest()[:8]}")


def original_name(name: str) -> str:
    """The name that people know a copy by. Any other name stays as it is."""
    return _OWNER.sub("", name) if FOLDER in name else name


def is_copy(name: str) -> bool:
    return original_name(name) != name
