"""Taking an import back. A document that somebody has worked on since stays as it is."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from brat_plugin.standoff.annotations import Annotations
from brat_plugin.standoff.documents import document_names
from ner.errors import UserError
from ner.messages import Message, first_few, plural
from ner.runtime.files import write_atomically
from server.documents import scanning
from server.documents.locking import LockedDocument, change_document, lock_document
from server.documents.records import Action
from server.importing.versions import records_file
from server.management.bin import discard_documents
from server.project import Collection
from server.storage.imports import ImportedDocument, ImportRow
from server.storage.texts import digest
from server.suggestions.imported import refresh_predictions

_NAMES_LISTED = 5


@dataclass
class TakenBack:
    removed: list[str] = field(default_factory=list)
    #: Those that have their earlier text again, or have lost another system's suggestions.
    reverted: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)

    def sentences(self) -> Iterator[Message]:
        if not self.kept:
            yield Message("The import is taken back.")
        if self.removed:
            yield plural("%(count)s document is in the bin.", "%(count)s documents are in the bin.", len(self.removed))
        if self.kept:
            yield Message(
                "Kept, because they were worked on or changed since the import: %(documents)s.",
                documents=first_few(self.kept, _NAMES_LISTED),
            )


def work_digest(annotations: Annotations) -> str:
    """It changes with whatever people do to an `.ann`, except for rejections, and with nothing that a model does."""
    lines = annotations.without(annotations.replaceable).unstamped().lines
    return digest(ascii((annotations.done, sorted(line.content for line in lines))))


def configuration_changes(
    collection: Collection, before: Mapping[Path, bytes], after: Mapping[Path, bytes]
) -> dict[str, list[str]]:
    """Those to the collection's own `.conf` files, as the ledger keeps them."""
    folder = collection.folder.resolve()
    return {
        path.relative_to(folder).as_posix(): [content.decode("latin-1"), after[path].decode("latin-1")]
        for path, content in before.items()
        if path.is_relative_to(folder) and after.get(path, content) != content
    }


def take_back(collection: Collection, identifier: int, author: str = "") -> TakenBack:
    """Move what an import added into the bin, and put back what it updated. It can be run again for what was kept."""
    imports = collection.ledger.imports
    with collection.project.locks.hold("import"):
        row = next((each for each in imports.listed(collection.name) if each.id == identifier), None)
        if row is None:
            raise UserError(
                "%(collection)s has no import %(number)d.",
                collection=collection.name,
                number=identifier,
                terminal=f"`brat-assist imports {collection.name}` lists them.",
            )
        if row.taken_back:
            raise UserError("That import has been taken back already.")
        scanning.scan(collection)
        if row.system:
            imports.mark_taken_back(row.id)
            names = imports.predicted_documents(collection.name, row.id)
            for name in names:
                change_document(collection, name, refresh_predictions)
            return TakenBack(reverted=names)
        result = _take_documents_back(collection, row, author)
        if not result.kept:
            _restore_configuration(collection, row)
            imports.mark_taken_back(row.id)
        return result


def revert_updates(collection: Collection, identifier: int, author: str) -> None:
    """For an import that has failed halfway. The caller must hold the import lock."""
    for imported in collection.ledger.imports.documents(identifier):
        if imported.old_text is not None:
            _give_up(collection, imported.name, imported, author)


def _take_documents_back(collection: Collection, row: ImportRow, author: str) -> TakenBack:
    ledger, group, result = collection.ledger, collection.task.document_group, TakenBack()
    deciding = {each.document for each in ledger.decisions.standing(collection.name) if each.time >= row.time}
    deciding |= {each.document for each in ledger.sets.of_collection(collection.name) if each.started}
    listed = collection.documents()
    decided = {each.name for each in listed if each.id in deciding}
    untouched: dict[str, str] = {}
    for name, imported in (found := _locate(collection, row.id)).items():
        if name in decided or not _give_up(collection, name, imported, author):
            result.kept.append(name)
        elif imported.old_text is None:
            untouched[name] = imported.name
        else:
            result.reverted.append(name)
            ledger.imports.mark_documents_taken_back(row.id, [imported.name])
    # Work on one file of a pair needs the other.
    others = (each.name for each in listed if each.name not in found and (each.done or each.spans))
    needed = {*map(group, (*result.kept, *others))}
    for name in untouched:
        (result.kept if group(name) in needed else result.removed).append(name)
    if result.removed:
        discard_documents(collection, result.removed, author)
        ledger.imports.mark_documents_taken_back(row.id, [untouched[name] for name in result.removed])
    return result


def _locate(collection: Collection, identifier: int) -> dict[str, ImportedDocument]:
    """An import's documents by their present names, less those that are gone, or that a later import added again."""
    imports = collection.ledger.imports
    present, by_text = set(document_names(collection.folder)), collection.ledger.texts.document_names(collection.name)
    added_again = imports.digests_added_after(collection.name, identifier)
    return {
        name: each
        for each in imports.documents(identifier)
        if (name := each.name if each.name in present else by_text.get(each.digest)) and each.digest not in added_again
    }


def _give_up(collection: Collection, name: str, imported: ImportedDocument, author: str) -> bool:
    """Whether the document is as the import left it. If so, an update is reverted."""
    try:
        with lock_document(collection, name) as locked:
            is_same = (locked.record.digest, work_digest(locked.state.annotations)) == (imported.digest, imported.work)
            if locked.state.lost or not is_same:
                return False
            if imported.old_text is not None:
                locked.change(partial(_revert, imported=imported, author=author))
            return True
    except UserError:
        return False


def _revert(locked: LockedDocument, imported: ImportedDocument, author: str) -> None:
    assert imported.old_text is not None and imported.old_annotations is not None
    if work_digest(locked.state.annotations) != imported.work:  # Somebody saved it in the same moment.
        raise UserError("%(document)s.txt has just changed.", document=locked.files.label)
    old = Annotations.parse(imported.old_annotations)
    suggestions = {key: each for key, each in locked.state.suggestions.items() if key in old.human}
    annotations = locked.state.annotations.with_lines(old.lines)
    locked.write(annotations, Action("found", author), text=imported.old_text, suggestions=suggestions, done=old.done)
    if imported.old_records is None:
        records_file(locked).unlink(missing_ok=True)
    else:
        write_atomically(records_file(locked), imported.old_records)


def _restore_configuration(collection: Collection, row: ImportRow) -> None:
    """Unless it has been changed since, or a document that stays uses a type that the import declared."""
    files = {
        collection.folder / name: [each.encode("latin-1") for each in pair] for name, pair in row.configuration.items()
    }
    if not files or any(not path.is_file() or path.read_bytes() != after for path, (_, after) in files.items()):
        return
    before, after = (
        {word for pair in files.values() for word in pair[side].decode(errors="replace").split()} for side in (0, 1)
    )
    remaining = (Annotations.parse(path.read_bytes()) for path in collection.folder.rglob("*.ann"))
    used = {line.type for each in remaining for line in each.without(each.replaceable).lines}
    if used.isdisjoint(after - before):
        for path, (content, _) in files.items():
            write_atomically(path, content)
