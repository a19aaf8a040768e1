"""The tables `imports`, `imported_documents` and `predictions`: what each import did, so that it can be taken back."""

import json
import time
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ner.spans import Span
from server.storage.database import Table


class ImportRow(NamedTuple):
    """The migration explains each column."""

    id: int
    time: float
    author: str
    files: list[str]
    system: str
    documents: int
    configuration: dict[str, list[str]]
    taken_back: bool


class ImportedDocument(NamedTuple):
    """A document that an import added, or else updated."""

    name: str
    digest: str
    work: str
    old_text: str | None = None
    old_annotations: bytes | None = None
    old_records: bytes | None = None


class Predictions(NamedTuple):
    """What one system predicted for one document, each span with its confidence."""

    system: str
    text: str
    spans: dict[Span, float]


_DOCUMENT_COLUMNS = ", ".join(ImportedDocument._fields)
_JOINED = "imported_documents AS imported JOIN imports ON imports.id = import"


class Imports(Table):
    def add(
        self,
        collection: str,
        author: str,
        files: Sequence[str],
        documents: int,
        *,
        system: str = "",
        configuration: Mapping[str, Sequence[str]] = {},
    ) -> int:
        columns = {"files": json.dumps(files), "configuration": json.dumps(dict(configuration)), "system": system}
        return self._database.insert(
            "imports", collection=collection, time=time.time(), author=author, documents=documents, **columns
        )

    def listed(self, collection: str) -> list[ImportRow]:
        """The newest first."""
        sql = f"SELECT {', '.join(ImportRow._fields)} FROM imports WHERE collection = ? AND documents ORDER BY id DESC"
        rows = self._database.query(sql, collection)
        return [ImportRow(*row)._replace(files=json.loads(row[3]), configuration=json.loads(row[6])) for row in rows]

    def forget(self, identifier: int) -> None:
        """For an import that failed and left nothing: it is not listed, and its texts count as taken back."""
        self._database.query("UPDATE imported_documents SET taken_back = 1 WHERE import = ?", identifier)
        self._database.update("imports", identifier, documents=0)

    def mark_taken_back(self, identifier: int) -> None:
        self._database.update("imports", identifier, taken_back=True)

    def add_document(self, identifier: int, document: ImportedDocument) -> None:
        self._database.insert("imported_documents", **{"import": identifier}, **document._asdict())

    def documents(self, identifier: int) -> list[ImportedDocument]:
        """Those that were not taken back."""
        sql = f"SELECT {_DOCUMENT_COLUMNS} FROM imported_documents WHERE import = ? AND NOT taken_back ORDER BY name"
        return [ImportedDocument(*row) for row in self._database.query(sql, identifier)]

    def mark_documents_taken_back(self, identifier: int, names: Sequence[str]) -> None:
        sql = (
            "UPDATE imported_documents SET taken_back = 1 WHERE import = ? AND name IN (SELECT value FROM json_each(?))"
        )
        self._database.query(sql, identifier, json.dumps(names))

    def digests_taken_back(self, collection: str) -> set[str]:
        sql = f"SELECT digest FROM {_JOINED} WHERE collection = ? AND imported.taken_back"
        return {digest for (digest,) in self._database.query(sql, collection)}

    def digests_added_after(self, collection: str, identifier: int) -> set[str]:
        sql = f"""
            SELECT digest FROM {_JOINED}
            WHERE collection = ? AND import > ? AND old_text IS NULL AND NOT imported.taken_back
        """
        return {digest for (digest,) in self._database.query(sql, collection, identifier)}

    def add_predictions(self, identifier: int, document: int, text: str, spans: Mapping[Span, float]) -> None:
        stored = json.dumps([(*span, confidence) for span, confidence in spans.items()])
        self._database.insert("predictions", **{"import": identifier}, document=document, text=text, spans=stored)

    def predictions(self, document: int) -> list[Predictions]:
        """Those of imports that stand, the oldest first."""
        sql = """
            SELECT system, text, spans FROM predictions JOIN imports ON imports.id = import
            WHERE document = ? AND NOT taken_back ORDER BY import
        """
        return [
            Predictions(system, text, {Span(*each[:3]): each[3] for each in json.loads(spans)})
            for system, text, spans in self._database.query(sql, document)
        ]

    def predicted_documents(self, collection: str, identifier: int) -> list[str]:
        sql = """
            SELECT name FROM predictions JOIN documents ON documents.id = document
            WHERE import = ? AND collection = ? AND presence = 'present' ORDER BY name
        """
        return [name for (name,) in self._database.query(sql, identifier, collection)]
