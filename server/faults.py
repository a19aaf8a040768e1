"""Faults of the machine, in words for the person who can mend them."""

import errno
import sqlite3

from server.database import Restored


def explain(error: Exception) -> str:
    """A sentence about an error that is no bug of ours."""
    if isinstance(error, sqlite3.Error) and not isinstance(error, Restored):
        if getattr(error, "sqlite_errorcode", None) in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_SHMSIZE):
            return "The disk that holds the project's state is full. Free some space; nothing was lost."
        return f"The ledger cannot be used: {error}. Check the project's `state` folder; the .ann files are unharmed."
    if isinstance(error, OSError):
        advice = "Free some space" if error.errno in (errno.ENOSPC, errno.EDQUOT) else "Mend that"
        return f"{error.filename or 'A file'}: {error.strerror or error}. {advice} and try again."
    return str(error)
