"""What the lead tells a collection's annotators: the plain text in `PROJECT/guidelines/COLLECTION.txt`."""

from ner.errors import UserError
from ner.runtime.files import decode, write_atomically
from server.project import Collection

#: In bytes. That is a hundred pages.
MAX_SIZE = 500_000


def guidelines(collection: Collection) -> str:
    """What annotators read: the line of guidance of each type that has one, and then the lead's text."""
    guidance = collection.settings.guidance
    lines = "\n".join(f"{kind}: {guidance[kind]}" for kind in collection.types() if kind in guidance)
    return f"{lines}\n\n{written_guidelines(collection)}".strip()


def written_guidelines(collection: Collection) -> str:
    """The text with plain line ends, or nothing if the lead has written none."""
    path = collection.paths.guidelines
    file = path.relative_to(collection.project.root).as_posix()
    if not path.exists():
        return ""
    if path.stat().st_size > MAX_SIZE:
        raise UserError("%(file)s is larger than %(most)s kB. Shorten it.", file=file, most=MAX_SIZE // 1000)
    return "\n".join(decode(path.read_bytes(), file).removeprefix("\ufeff").splitlines()).strip()


def store_guidelines(collection: Collection, text: str) -> None:
    content = ("\n".join(text.splitlines()).strip() + "\n").encode()
    if len(content) > MAX_SIZE:
        raise UserError("The guidelines are larger than %(most)s kB. Shorten them.", most=MAX_SIZE // 1000)
    path = collection.paths.guidelines
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, content)
