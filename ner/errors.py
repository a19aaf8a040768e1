"""The one kind of error that users see."""

from ner.messages import Message, Value


class UserError(Exception):
    """A fault that the user can mend. Its message names the file, the cause and the next step.

    It takes a `Message`, or the arguments of one.
    """

    def __init__(self, message: str | Message, /, **values: Value) -> None:
        self.message = message if isinstance(message, Message) else Message(message, **values)
        super().__init__(self.message)
