"""`python -m server.web.catalogue LANGUAGE [FOLDER…]` lists the translations that are missing or unused."""

import sys

from babel.messages.catalog import Catalog
from babel.messages.pofile import write_po

from server.web.catalogue.extraction import ROOT, all_marked_texts, annotator_texts
from server.web.catalogue.languages import read_catalogues


def main(language: str, *folders: str) -> None:
    """Print the missing entries, as a `.po` file, and then name the unused ones.

    Folders limit the missing entries to theirs, and the word `annotators` to those that an annotator can meet.
    """
    entries = {(each.context, each.id): path for path, found in read_catalogues(language) for each in found if each.id}
    marked, missing = all_marked_texts(), Catalog()
    wanted, folders = (annotator_texts(), ()) if folders == ("annotators",) else (marked, folders)
    for (context, text), path in wanted.items():
        if (context, text) not in entries and path.relative_to(ROOT).as_posix().startswith(folders or ""):
            missing.add(text, context=context)
    write_po(sys.stdout.buffer, missing, width=120, omit_header=True)
    for key, path in entries.items():
        if key not in marked:
            print(f"Unused in {path.name}: {key[1]!r}", file=sys.stderr)


if __name__ == "__main__":
    main(*sys.argv[1:])
