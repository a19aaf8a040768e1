"""Finding the texts that need a translation. `python -m server.web.catalogue LANGUAGE` lists what is out of date."""

import sys
from collections.abc import Iterator
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.extract import DEFAULT_KEYWORDS, extract_from_file
from babel.messages.pofile import write_po

from server.web.languages import read_catalogues

#: A message's context, and its English: one text, or a singular and a plural.
Key = tuple[str | None, str | tuple[str, ...]]

_ROOT = Path(__file__).parents[2]
_PACKAGES = ("brat_plugin", "mongolian", "ner", "projector", "server")
_EXTRACTORS = {".py": "python", ".html": "jinja2.ext:babel_extract", ".js": "javascript"}
#: `UserError` and those of its subclasses that are given a message's ID.
ERRORS = ("UserError", "BratError", "Conflict", "DocumentBusy", "DocumentMissing")
_KEYWORDS = DEFAULT_KEYWORDS | dict.fromkeys(("Message", *ERRORS)) | {"plural": (1, 2)}


def marked_texts(folder: Path) -> Iterator[tuple[Key, Path]]:
    """Every text that the code in a folder tree marks for translation, with its file."""
    for path in sorted(path for path in folder.rglob("*") if path.suffix in _EXTRACTORS):
        found = extract_from_file(_EXTRACTORS[path.suffix], path, _KEYWORDS, options={"silent": "false"})
        yield from (((context, text), path) for _, text, _, context in found)


def all_marked_texts() -> dict[Key, Path]:
    return {key: path for package in _PACKAGES for key, path in marked_texts(_ROOT / package)}


def main(language: str, *folders: str) -> None:
    """Print the missing entries, of the given folders or of all, as a `.po` file, and then name the unused ones."""
    entries = {(each.context, each.id): path for path, found in read_catalogues(language) for each in found if each.id}
    marked, missing = all_marked_texts(), Catalog()
    for (context, text), path in marked.items():
        if (context, text) not in entries and path.relative_to(_ROOT).as_posix().startswith(folders or ""):
            missing.add(text, context=context)
    write_po(sys.stdout.buffer, missing, width=120, omit_header=True)
    for (_, text), path in entries.items():
        if (_, text) not in marked:
            print(f"Unused in {path.name}: {text!r}", file=sys.stderr)


if __name__ == "__main__":
    main(*sys.argv[1:])
