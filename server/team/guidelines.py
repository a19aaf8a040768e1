"""What the lead tells a collection's annotators: the plain text in `PROJECT/guidelines/COLLECTION.txt`."""

from ner.errors import UserError
from ner.files import decode, write_atomically
from server.project import Collection

#: In bytes. That is a hundred pages.
MAX_SIZE = 500_000


def guidelines(collection: Collection) -> str:
    """The text with plain line ends, or nothing if the lead has written none."""
    label = _label(collection)
    path = collection.project.root / label
    if not path.exists():
        return ""
    if path.stat().st_size > MAX_SIZE:
        raise UserError(f"{label} is larger than {MAX_SIZE // 1000} kB. Shorten it.")
    return "\n".join(decode(path.read_bytes(), label).removeprefix("\ufeff").splitlines()).strip()


def store_guidelines(collection: Collection, text: str) -> None:
    content = ("\n".join(text.splitlines()).strip() + "\n").encode()
    if len(content) > MAX_SIZE:
        raise UserError(f"The guidelines are larger than {MAX_SIZE // 1000} kB. Shorten them.")
    path = collection.project.root / _label(collection)
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, content)


def _label(collection: Collection) -> str:
    return f"guidelines/{collection.name}.txt"
