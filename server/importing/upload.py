"""Importing files that a browser has sent."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import IO

from ner.errors import UserError
from server.importing.importer import ImportOptions, ImportReport, import_files
from server.project import Collection

#: A file's name, as the browser gave it, and its content.
Upload = tuple[str, IO[bytes]]


def import_uploads(
    collection: Collection,
    options: ImportOptions,
    files: Iterable[Upload],
    source: Iterable[Upload],
    target: Iterable[Upload],
) -> ImportReport:
    """As `import_files`. Its sentences call each file what the lead calls it, and not by where it was kept."""
    with tempfile.TemporaryDirectory(prefix="brat-assist-upload-") as folder:
        kept = re.compile(rf"{re.escape(folder)}/\d/")
        paths, *sides = (_saved(each, Path(folder, str(index))) for index, each in enumerate((files, source, target)))
        try:
            report = import_files(collection, paths, replace(options, source=sides[0], target=sides[1]))
        except UserError as error:
            raise UserError(kept.sub("", str(error))) from None
    return replace(report, notes=[kept.sub("", note) for note in report.notes])


def _saved(uploads: Iterable[Upload], folder: Path) -> list[Path]:
    folder.mkdir()
    paths = []
    for given, content in uploads:
        name = re.split(r"[/\\]", given)[-1]
        if not name.strip(".") or "\0" in name or len(os.fsencode(name)) > 250:
            raise UserError(f"The name of the file {given[:80]!r} cannot be used. Rename it.")
        if (folder / name).exists():
            raise UserError(f"Two of the files are called {name}. Rename one, or send their folders in a ZIP file.")
        with (folder / name).open("wb") as file:
            shutil.copyfileobj(content, file)
        paths.append(folder / name)
    return paths
