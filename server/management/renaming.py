"""Renaming a collection or a document. Limits, history, models, lists and guidelines follow."""

import re

from brat_plugin.config.editing import copy_inherited_files
from ner.errors import UserError
from ner.messages import Message
from server.documents import scanning
from server.management import moving
from server.project import Collection, Project, check_name, check_separate
from server.team.access import check_inside

#: Brat's links, or some file systems, cannot hold these.
_UNSAFE = re.compile(r'[\\:*?"<>|#%&]')


def rename_collection(collection: Collection, new: str, author: str) -> Collection:
    """The collection's runner must be stopped."""
    project, old = collection.project, collection.name
    with project.locks.hold("import"), project.locks.hold("management"):
        _check_new_name(new, Message("The collection"))
        check_collection_name_free(project, new)
        moving.check_nobody_works_on(collection, author)
        copy_inherited_files(project.data, collection.folder)
        children = [each.paths for each in project.collections.values() if each.settings.start_from == old]
        parents = [(child.parent_model(old), child.parent_model(new)) for child in children]
        with moving.moved_collection(project, old, new), moving.moved_files(parents):
            project.rename_collection(old, new)
    return project.collections[new]


def check_collection_name_free(project: Project, name: str) -> None:
    if name in project.collections:
        raise UserError("There is a collection `%(name)s` already. Rename or delete that first.", name=name)
    check_separate(name, project.collections)


def rename_document(collection: Collection, name: str, new: str, author: str) -> dict[str, str]:
    """Rename a document's group, such as both files of a pair, to `new`. Returns each old name with its new one."""
    with collection.project.locks.hold("management"):
        _check_new_name(new, Message("The document"))
        group = collection.task.document_group(name)
        scanning.scan(collection, [name])
        members = [row.name for row in collection.documents() if collection.task.document_group(row.name) == group]
        if name not in members:
            raise UserError("There is no document %(document)s.txt. Check its name.", document=name)
        names = {each: new + each.removeprefix(group) for each in members}
        if new == group:
            return names
        for target in names.values():
            check_inside(collection, target)
        moving.check_free(collection, names.values())
        moving.check_nobody_works_on(collection, author, members)
        if not set(collection.types(name)) <= set(collection.types(new)):
            raise UserError("The folder of %(document)s has other entity types. Choose another.", document=new)
        for source, target in names.items():
            moving.move_document(collection, (collection.name, source), (collection.name, target))
    return names


def _check_new_name(name: str, what: Message) -> None:
    check_name(name, what)
    if unsafe := _UNSAFE.search(name):
        raise UserError("A name cannot hold the sign %(sign)s. Choose another.", sign=unsafe[0])
