"""Who finished which document, and when people were at work, from `snapshots` and `decisions`."""

from typing import NamedTuple

from server.storage.database import Table

#: Every Done of the documents of a collection that are done now, or were when they were deleted.
_DONES = """
    snapshots JOIN documents ON documents.id = snapshots.document
    WHERE collection = ? AND done AND reviewable AND cause = 'done' AND finished = 1
"""


class Finish(NamedTuple):
    name: str
    author: str
    time: float


class Credit(NamedTuple):
    """A done document, the one person for whom it counts, and when that person first finished it."""

    document: int
    name: str
    author: str
    time: float
    #: Of the text as it then was.
    digest: str


class Work(Table):
    def finishers(self, collection: str) -> list[Finish]:
        """The latest Done of each done document, the oldest first. One that was imported as done has none."""
        sql = f"SELECT name, author, time, max(snapshots.id) AS latest FROM {_DONES} GROUP BY document ORDER BY latest"
        return [Finish(*row[:3]) for row in self._database.query(sql, collection)]

    def credits(self, collection: str) -> list[Credit]:
        """Of several who finished a document, it counts for the one with most decisions in it, and else the latest."""
        sql = f"""
            SELECT document, name, author, time, coalesce(nullif(new_text, ''), digest) FROM (
                SELECT document, name, author, min(time) AS time, new_text, digest FROM {_DONES}
                GROUP BY document, author
            ) AS own ORDER BY (
                SELECT count(*) FROM decisions WHERE document = own.document AND author = own.author AND NOT undone
            ), time
        """
        return list({row[0]: Credit(*row) for row in self._database.query(sql, collection)}.values())

    def decisions(self, collection: str, start: float, end: float) -> list[tuple[str, int, int]]:
        """Each author, with their decisions that stand from this period and how many of those were made in bulk."""
        sql = """
            SELECT author, count(*), sum(bulk) FROM decisions JOIN documents ON documents.id = document
            WHERE collection = ? AND NOT undone AND time >= ? AND time < ? GROUP BY author
        """
        return self._database.query(sql, collection, start, end)

    def moments(self, collection: str, start: float, end: float) -> list[tuple[str, float]]:
        """The author and the time of every change in this period, undone or not, that one known person made."""
        sql = """
            SELECT author, time FROM snapshots JOIN documents ON documents.id = document
            WHERE collection = ? AND time >= ? AND time < ? AND author != '' AND NOT instr(author, ', ')
        """
        return self._database.query(sql, collection, start, end)
