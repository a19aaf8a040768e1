"""What the lead tells a collection's annotators: the plain text in `PROJECT/guidelines/COLLECTION.txt`."""

from ner.errors import UserError
from ner.files import decode
from server.project import Collection

#: In bytes. That is a hundred pages.
MAX_SIZE = 500_000


def guidelines(collection: Collection) -> str:
    """The text with plain line ends, or nothing if the lead has written none."""
    label = f"guidelines/{collection.name}.txt"
    path = collection.project.root / label
    if not path.exists():
        return ""
    if path.stat().st_size > MAX_SIZE:
        raise UserError(f"{label} is larger than {MAX_SIZE // 1000} kB. Shorten it.")
    return "\n".join(decode(path.read_bytes(), label).removeprefix("\ufeff").splitlines()).strip()
