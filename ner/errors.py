"""The one kind of error that users see."""

from collections.abc import Sequence


class UserError(Exception):
    """A fault the user can mend. Its text is a sentence that names the file, the cause and the next step."""


def some(names: Sequence[str], most: int) -> str:
    """The first few, and how many more there are, for a message."""
    return ", ".join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")
