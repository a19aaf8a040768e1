"""Starting a collection from another project's tagger file."""

import hashlib
from pathlib import Path

from ner.messages import Message
from ner.runtime.files import write_atomically
from server.importing.storing import safe_name
from server.project import Collection
from server.tagger.file import SUFFIX, TaggerFile
from server.tagger.packing import NOT_FOR_TAGGING
from server.training.registry import check_parent_task


def start_from_tagger(collection: Collection, content: bytes, label: str) -> list[Message]:
    """Keep the file in the project, take its model, lists and settings, and say what was done.

    The collection's own lists and settings stay as they are.
    """
    project, tagger = collection.project, TaggerFile.from_bytes(content, label)
    check_parent_task(collection, label, tagger.task_name)
    tagger.suggester()  # So that a model that cannot be used is refused before anything changes.
    kept = f"taggers/{safe_name(Path(label).stem)}-{hashlib.sha256(content).hexdigest()[:8]}{SUFFIX}"
    with project.locks.hold("management"):
        lists = {collection.lists / name: each for name, each in tagger.lists.items()}
        differing = [path.name for path, each in lists.items() if path.exists() and path.read_bytes() != each]
        for path, each in {project.root / kept: content, **lists}.items():
            if not path.exists():
                path.parent.mkdir(parents=True, exist_ok=True)
                write_atomically(path, each)
        own = NOT_FOR_TAGGING | collection.task.model_fields_set
        settings = tagger.task.model_dump(mode="json", exclude=own, exclude_defaults=True)
        project.configure(collection.name, start_from=kept, **settings)
    notes = [Message("%(collection)s now starts from %(file)s.", collection=collection.name, file=label)]
    if differing:
        notes.append(Message("Your own lists were kept in place of the tagger's: %(lists)s.", lists=differing))
    types = collection.aliased_types()
    if unknown := [kind for kind in tagger.types.declared if not types.resolve(kind)]:
        notes.append(Message("To have these suggested too, add them to the entity types: %(types)s.", types=unknown))
    return notes
