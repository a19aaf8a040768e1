"""Finding the texts that need a translation."""

from collections.abc import Iterator
from contextlib import redirect_stderr
from io import StringIO
from pathlib import Path

from babel.messages.extract import DEFAULT_KEYWORDS, extract_from_file

#: A message's context, and its English: one text, or a singular and a plural.
Key = tuple[str | None, str | tuple[str, ...]]

ROOT = Path(__file__).parents[3]
_PACKAGES = ("brat_plugin", "mongolian", "ner", "projector", "server")
_EXTRACTORS = {".py": "python", ".html": "jinja2.ext:babel_extract", ".js": "javascript"}
#: `UserError` and those of its subclasses that are given a message's ID.
ERRORS = ("UserError", "BratError", "Conflict", "DocumentBusy", "DocumentMissing")
_KEYWORDS = DEFAULT_KEYWORDS | dict.fromkeys(("Message", *ERRORS)) | {"plural": (1, 2)}


def marked_texts(place: Path) -> Iterator[tuple[Key, Path]]:
    """Every text that the code in a file or a folder tree marks for translation, with its file."""
    for path in sorted(path for path in (place, *place.rglob("*")) if path.suffix in _EXTRACTORS):
        # Babel warns of every f-string in a call, though only the ID must be literal. A test checks that it is.
        with redirect_stderr(StringIO()):
            found = extract_from_file(_EXTRACTORS[path.suffix], path, _KEYWORDS, options={"silent": "false"})
        yield from (((context, text), path) for _, text, _, context in found)


def all_marked_texts() -> dict[Key, Path]:
    return {key: path for package in _PACKAGES for key, path in marked_texts(ROOT / package)}


def annotator_texts() -> dict[Key, Path]:
    """The texts that an annotator can meet, which have more translations than the lead's pages."""
    lines = Path(__file__).with_name("annotator_texts.txt").read_text("utf-8").splitlines()
    paths = [ROOT / line for line in lines if line and not line.startswith("#")]
    if gone := [path for path in paths if not path.exists()]:
        raise FileNotFoundError(gone[0])
    return {key: file for path in paths for key, file in marked_texts(path)}
