"""The operating system's causes of an error, as phrases that can be translated."""

from ner.messages import Message

_CAUSES = {
    cause.id: cause
    for cause in (
        Message("No space left on device"),
        Message("Disk quota exceeded"),
        Message("Permission denied"),
        Message("Operation not permitted"),
        Message("No such file or directory"),
        Message("Read-only file system"),
        Message("Is a directory"),
        Message("Not a directory"),
        Message("Input/output error"),
        # Ours, for an `.ann` that we could replace but should not.
        Message("it is read-only"),
    )
}


def cause_of(error: OSError) -> Message | str:
    """A message for a common cause, and otherwise the system's own words."""
    cause = error.strerror or str(error)
    return _CAUSES.get(cause, cause)
