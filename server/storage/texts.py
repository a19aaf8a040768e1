"""The table `texts`: the versions that each document's text has had, so that old offsets can be moved."""

import hashlib
import json
import zlib
from collections.abc import Iterable, Iterator

from server.storage.database import Table
from server.storage.documents import IN_COLLECTION


def digest(text: str) -> str:
    """What the ledger knows a version of a text by."""
    return hashlib.blake2b(text.encode(), digest_size=12).hexdigest()


class Texts(Table):
    def add(self, document: int, text: str) -> None:
        """Keep a version, as the newest."""
        self._database.insert("texts", document=document, digest=digest(text), content=zlib.compress(text.encode(), 1))

    def find(self, document: int, digest: str) -> str | None:
        content = self._database.value("SELECT content FROM texts WHERE document = ? AND digest = ?", document, digest)
        return None if content is None else zlib.decompress(content).decode()

    def of(self, document: int) -> list[str]:
        """All of them, the newest first."""
        rows = self._database.query("SELECT content FROM texts WHERE document = ? ORDER BY id DESC", document)
        return [zlib.decompress(content).decode() for (content,) in rows]

    def of_untouched(self, collection: str, names: Iterable[str]) -> Iterator[tuple[str, str]]:
        """The name and present text of each of these that is not done and has no human target span or decision."""
        sql = """
            SELECT name, content FROM documents
            JOIN texts ON document = documents.id AND texts.digest = documents.digest
            WHERE collection = ? AND name IN (SELECT value FROM json_each(?)) AND presence = 'present'
            AND NOT (done OR spans OR unsure) AND done_digest = ''
            AND NOT EXISTS (SELECT 1 FROM decisions WHERE decisions.document = documents.id)
        """
        rows = self._database.query(sql, collection, json.dumps([*names]))
        return ((name, zlib.decompress(content).decode()) for name, content in rows)

    def document_names(self, collection: str) -> dict[str, str]:
        """For the digest of each version in a collection, the document that had it."""
        sql = f"SELECT texts.digest, name FROM texts JOIN documents ON documents.id = document WHERE {IN_COLLECTION}"
        return dict(self._database.query(sql, collection))
