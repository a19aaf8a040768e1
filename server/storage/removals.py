"""The table `accepted_removals`, and the documents from which people have removed many names."""

from server.storage.database import Table
from server.storage.documents import IN_COLLECTION


class Removals(Table):
    def suspects(self, collection: str, least: int) -> list[tuple[int, str, int]]:
        """The documents that had at least this many human spans removed one by one, and no fewer than they have left.

        Each with its ID, its name, and the snapshot up to which the lead has accepted that.
        """
        sql = f"""
            SELECT documents.id, name, coalesce(accepted.snapshot, 0) AS since
            FROM decisions JOIN documents ON documents.id = decisions.document
            LEFT JOIN accepted_removals AS accepted ON accepted.document = documents.id
            WHERE {IN_COLLECTION} AND lost IS NULL AND kind = 'rejected' AND NOT (suggested OR bulk OR undone)
            AND decisions.snapshot > since
            GROUP BY documents.id HAVING count(*) >= max(?, spans) ORDER BY name
        """
        return self._database.query(sql, collection, least)

    def accept(self, document: int, snapshot: int) -> None:
        self._database.query("INSERT OR REPLACE INTO accepted_removals VALUES (?, ?)", document, snapshot)
