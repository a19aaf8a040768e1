"""A folder of documents as one download.

Brat's own runs `tar`, which takes a folder's name for an option and packs all that lies below, logs and backups too.
"""

import io
import os
import tarfile
from collections.abc import Callable, Container
from pathlib import Path

from brat_plugin.config import conf
from brat_plugin.standoff.documents import document_names

#: The suffixes of the files that make up a document.
SUFFIXES = ("txt", "ann", "a1", "a2", "co", "rel")


def archive(
    data: Path, folder: Path, may_read: Callable[[Path], bool], *, with_conf: bool, omitted: Container[Path] = ()
) -> bytes:
    """A `.tar.gz` of a tree's documents, with the `.conf` files in force. `may_read` is asked about resolved paths."""
    stems = [folder / name for name in sorted(document_names(folder))]
    folders = {place for place in {folder, *(stem.parent for stem in stems)} if may_read(place.resolve())}
    names = (Path(f"{stem}.{suffix}") for stem in stems if stem.parent in folders for suffix in SUFFIXES)
    files = {path: path for path in names if path not in omitted}
    if with_conf:
        wanted = ((place, name) for place in sorted(folders) for name in conf.FILES)
        files |= {place / name: found for place, name in wanted if (found := conf.nearest(data, place, name))}
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz", compresslevel=3, dereference=True) as tar:
        for name, path in files.items():
            if (
                os.access(path, os.R_OK)
                and path.is_file()
                and (_is_in_checked_folder(name, path) or may_read(path.resolve()))
            ):
                # Through one descriptor, since the file may be replaced at any moment.
                with path.open("rb") as file:
                    tar.addfile(tar.gettarinfo(arcname=str(name.relative_to(folder.parent)), fileobj=file), file)
    return packed.getvalue()


def _is_in_checked_folder(name: Path, path: Path) -> bool:
    """Whether a file is no link and lies where its name says, so that the right to read its folder covers it."""
    return name == path and not path.is_symlink()
