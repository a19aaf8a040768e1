"""The one kind of error that users see."""


class UserError(Exception):
    """A fault the user can mend. Its text is a sentence that names the file, the cause and the next step."""
