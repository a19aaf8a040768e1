"""Finding the record of a document whose files were renamed or moved."""

from brat_plugin.standoff.documents import signature
from server.project import Collection
from server.sets.names import is_copy
from server.storage.documents import DocumentRecord

#: How many documents with the same text are considered, so that a folder of copies is still read in linear time.
_CANDIDATES = 50


def renamed_record(
    collection: Collection, name: str, files_signature: str, text_digest: str, content: bytes
) -> DocumentRecord | None:
    """Take over the record of a document that had this text and has left its place.

    A record that had the name gets a hidden one, under which its own files can still claim it.
    """
    documents, candidates = collection.ledger.documents, []
    for old in documents.with_text(text_digest, _CANDIDATES):
        if is_copy(name) or is_copy(old.name):
            continue
        old_signature = signature(f"{collection.project.data}/{old.collection}/{old.name}")
        same_file, same_content = (
            _inode(old.signature) == _inode(files_signature) != _inode(old_signature),
            old.content == content,
        )
        same_collection = old.collection == collection.name
        if same_file or (not old_signature and (same_content or same_collection)):
            candidates.append((same_file, same_content, same_collection, old.id, old.collection, old.name))
    if not candidates:
        return None
    same_file, same_content, _, identifier, old_collection, old_name = max(candidates)
    with collection.ledger.transaction():
        holder, claimed = documents.find(collection.name, name), documents.find(old_collection, old_name)
        if (holder and not (same_file or same_content)) or claimed is None or claimed.id != identifier:
            return None
        if holder:
            documents.update(holder, name=f".replaced-{holder.id}", signature="", presence="missing")
        documents.update(claimed, collection=collection.name, name=name, signature="", presence="present")
    return claimed


def _inode(files_signature: str) -> str:
    """The inode of the `.txt`, which a rename keeps."""
    return files_signature.partition(":")[0]
