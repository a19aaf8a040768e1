"""Errors that are no bug of ours, in words for the person who can mend them."""

import errno

from ner.errors import UserError
from ner.messages import Message
from ner.runtime.os_errors import cause_of
from server.storage.ledger import LedgerError, explain_ledger_error

#: What users' input or the machine can cause.
EXPECTED_ERRORS = (UserError, OSError, LedgerError)


def explain(error: Exception) -> Message:
    """A message for any error. One that is not expected is named as a bug."""
    if isinstance(error, UserError):
        return error.message
    if isinstance(error, LedgerError):
        return explain_ledger_error(error)
    if not isinstance(error, OSError):
        return Message("An internal error occurred: %(error)s. The server's log has the details.", error=repr(error))
    file, cause = str(error.filename) if error.filename else Message("A file"), cause_of(error)
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return Message("%(file)s: %(cause)s. Free some space and try again.", file=file, cause=cause)
    return Message("%(file)s: %(cause)s. Mend that and try again.", file=file, cause=cause)
