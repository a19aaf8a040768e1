"""Finding the record of a document whose files were renamed or moved."""

from brat_plugin.documents import signature
from server.project import Collection
from server.storage.documents import DocumentRecord

#: How many documents with the same text are considered, so that a folder of copies is still read in linear time.
_CANDIDATES = 50


def renamed_record(collection: Collection, name: str, seen: str, wording: str, content: bytes) -> DocumentRecord | None:
    """Take over the record of a document that had this text and has left its place.

    `seen` is the files' signature. A record that had the name is set aside, where its own files can still claim it.
    """
    documents, candidates = collection.ledger.documents, []
    for old in documents.with_text(wording, _CANDIDATES):
        there = signature(f"{collection.project.data}/{old.collection}/{old.name}")
        same_file, same_content = _inode(old.signature) == _inode(seen) != _inode(there), old.content == content
        is_here = old.collection == collection.name
        if same_file or (not there and (same_content or is_here)):
            candidates.append((same_file, same_content, is_here, old.id, old.collection, old.name))
    if not candidates:
        return None
    same_file, same_content, _, identifier, home, old_name = max(candidates)
    with collection.ledger.transaction():
        holder, claimed = documents.find(collection.name, name), documents.find(home, old_name)
        if (holder and not (same_file or same_content)) or claimed is None or claimed.id != identifier:
            return None
        if holder:
            documents.update(holder, name=f".replaced-{holder.id}", signature="", presence="missing")
        documents.update(claimed, collection=collection.name, name=name, signature="", presence="present")
    return claimed


def _inode(seen: str) -> str:
    """That of the text, which a rename keeps."""
    return seen.partition(":")[0]
