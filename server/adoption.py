"""Making a folder of Brat's data directory into a collection."""

import logging
from collections import Counter
from pathlib import Path

from brat_plugin import standoff
from brat_plugin.config.declarations import declarable
from brat_plugin.config.writing import Changes, configure
from brat_plugin.standoff.documents import DocumentFiles, document_names
from ner.errors import UserError
from ner.messages import Message
from server.documents import scanning
from server.project import Collection, Project, check_name, check_separate
from server.team.access import locate

log = logging.getLogger(__name__)


def add_collection(project: Project, name: str, task: str) -> tuple[Collection, Changes]:
    """Create or adopt a folder, whose spans are human work from now on. Returns the `.conf` files that changed too."""
    name = name.rstrip("/")
    check_name(name, Message("The collection"))
    check_separate(name, project.collections)
    if (known := project.collections.get(name)) and known.settings.task != task:
        raise UserError(
            "`%(name)s` is a %(task)s collection. Change its task in %(file)s.",
            name=name,
            task=known.settings.task,
            file=project.settings_file,
        )
    folder = project.data / name
    if not folder.resolve().is_relative_to(project.data):
        raise UserError("%(folder)s is a link that leads out of the data directory. Move the folder in.", folder=folder)
    if (holder := locate(project, folder)) and holder[0].name != name:
        raise UserError(
            "%(folder)s is a link into the collection `%(collection)s`. Copy the folder instead.",
            folder=folder,
            collection=holder[0].name,
        )
    folder.mkdir(parents=True, exist_ok=True)
    in_use = _types_in_use(folder)
    changed = configure(project.data, folder, task, in_use, project.state / "backups")
    collection = project.configure(name, task=task)
    if undeclarable := [kind for kind in in_use if not declarable(kind)]:
        log.warning(
            "Brat cannot declare the types %s, so their spans are kept but none is suggested. "
            "Rename them in the .ann files with A-Z, a-z, 0-9, _ and -.",
            ", ".join(undeclarable),
        )
    scanning.scan(collection)
    return collection, changed


def _types_in_use(folder: Path) -> list[str]:
    """The most frequent first."""
    counts: Counter[str] = Counter()
    for name in document_names(folder):
        try:
            lines = standoff.parse(DocumentFiles(f"{folder}/{name}", name).read_annotations())
        except (UserError, OSError):
            continue  # The scan reports it.
        counts.update(line.type for line in lines if line.fragments)
    return sorted(counts, key=lambda kind: (-counts[kind], kind))
