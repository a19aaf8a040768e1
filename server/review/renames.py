"""Finding the record of a document whose files were renamed or moved."""

from brat_plugin.documents import signature
from server.project import Collection
from server.review.ledger import Record

#: How many documents with the same text are considered, so that a folder of copies is still read in linear time.
_CANDIDATES = 50


def renamed_record(collection: Collection, name: str, seen: str, wording: str, content: bytes) -> Record | None:
    """Take over the record of a document that had this text and has left its place.

    `seen` is the files' signature. A record that had the name is set aside, where its own files can still claim it.
    """
    project, database = collection.project, collection.project.database
    sql = """
        SELECT id, collection, name, signature, content = ? FROM documents JOIN contents USING (id)
        WHERE digest = ? ORDER BY documents.id DESC LIMIT ?
    """
    candidates = []
    for identifier, home, old_name, old_seen, same_content in database.query(sql, content, wording, _CANDIDATES):
        there = signature(f"{project.data}/{home}/{old_name}")
        same_file = _inode(old_seen) == _inode(seen) != _inode(there)
        if same_file or (not there and (same_content or home == collection.name)):
            candidates.append((same_file, same_content, home == collection.name, identifier, home, old_name))
    if not candidates:
        return None
    same_file, same_content, _, identifier, home, old_name = max(candidates)
    with database.transaction():
        holder = Record.find(database, collection.name, name)
        claimed = Record.find(database, home, old_name)
        if (holder and not (same_file or same_content)) or claimed is None or claimed.id != identifier:
            return None
        if holder:
            holder.set(name=f".replaced-{holder.id}", signature="")
        claimed.set(collection=collection.name, name=name, signature="changed")
    return claimed


def _inode(seen: str) -> str:
    """That of the text, which a rename keeps."""
    return seen.partition(":")[0]
