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
    """As `import_files`. Messages call each file by its own name, without the temporary folder."""
    with tempfile.TemporaryDirectory(prefix="brat-assist-upload-") as folder:
        paths, *sides = (_save(each, Path(folder, str(index))) for index, each in enumerate((files, source, target)))
        options = replace(options, source=sides[0], target=sides[1], label_of=lambda path: path.name)
        return import_files(collection, paths, options)


def _save(uploads: Iterable[Upload], folder: Path) -> list[Path]:
    folder.mkdir()
    paths = []
    for given, content in uploads:
        name = re.split(r"[/\\]", given)[-1]
        if not name.strip(".") or "\0" in name or len(os.fsencode(name)) > 250:
            raise UserError("The name of the file %(file)s cannot be used. Rename it.", file=repr(given[:80]))
        if (folder / name).exists():
            raise UserError(
                "Two of the files are called %(file)s. Rename one, or send their folders in a ZIP file.", file=name
            )
        with (folder / name).open("wb") as file:
            shutil.copyfileobj(content, file)
        paths.append(folder / name)
    return paths
