"""Giving a collection or a type another name in every table."""

import json
import secrets

from server.storage.database import Table


class Renames(Table):
    def collection(self, old: str, new: str) -> None:
        """Rows that an earlier collection left under the new name get a hidden one."""
        sql = "SELECT t.name FROM sqlite_master t, pragma_table_info(t.name) c WHERE t.type = ? AND c.name = ?"
        with self._database.transaction():
            tables = [table for (table,) in self._database.query(sql, "table", "collection")]
            if not any(self._database.value(f"SELECT 1 FROM {table} WHERE collection = ?", old) for table in tables):
                return
            for source, target in ((new, f".replaced-{secrets.token_hex(8)}"), (old, new)):
                for table in tables:
                    self._database.query(f"UPDATE {table} SET collection = ? WHERE collection = ?", target, source)

    def document(self, collection: str, name: str, new_collection: str, new_name: str) -> None:
        """The row of a vanished document that had the new name gets a hidden one."""
        where = "WHERE collection = ? AND name = ?"
        with self._database.transaction():
            sql = f"UPDATE documents SET name = '.replaced-' || id, signature = '', presence = 'missing' {where}"
            self._database.query(sql, new_collection, new_name)
            sql = f"UPDATE documents SET collection = ?, name = ?, signature = '', opened_at = 0 {where}"
            self._database.query(sql, new_collection, new_name, collection, name)
            if new_collection == collection:
                sql = """
                    UPDATE OR REPLACE imported_documents SET name = ?
                    WHERE name = ? AND import IN (SELECT id FROM imports WHERE collection = ?)
                """
                self._database.query(sql, new_name, name, collection)

    def type(self, collection: str, old: str, new: str) -> None:
        """In past decisions and scores."""
        own = "document IN (SELECT id FROM documents WHERE collection = ?)"
        with self._database.transaction():
            self._database.query(f"UPDATE decisions SET type = ? WHERE type = ? AND {own}", new, old, collection)
            for identifier, stored in self._database.query(f"SELECT id, scores FROM trials WHERE {own}", collection):
                if old in (scores := json.loads(stored)):
                    scores[new] = [*map(sum, zip(scores.pop(old), scores.get(new, (0, 0, 0)), strict=True))]
                    self._database.update("trials", identifier, scores=json.dumps(scores))
