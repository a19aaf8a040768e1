"""Correcting a document's text in a browser."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from ner.errors import UserError
from ner.messages import Message, first_few
from server.annotation.stepping import take_step
from server.annotation.text_edits import follow, replace_text
from server.documents.locking import LockedDocument
from server.documents.offsets import has_new_words
from server.documents.records import Action
from server.project import Collection
from server.storage.texts import digest

_LINE_END = re.compile(r"(\r\n|\r|\n)")


class SpansWouldBeLost(UserError):
    """The correction takes away words that people have marked."""


def correct_text(
    collection: Collection, name: str, typed: str, shown: str, author: str, *, drop_spans: bool = False
) -> Action | None:
    """Replace the text whose digest is `shown`, with the spans following. None if nothing differs."""

    def change(locked: LockedDocument) -> bool:
        if (text := with_line_ends_of(locked.state.text, typed)) == locked.state.text:
            return False
        if digest(locked.state.text) != shown:
            raise UserError(
                "The text was changed elsewhere since you opened the page, so yours is not saved. "
                "Open the page again, and repeat your correction."
            )
        if not text.strip():
            raise UserError("The text is empty. To be rid of the document, delete it.")
        if not drop_spans and (stranded := follow(locked.state, text).stranded):
            names = first_few([line.tail for line in stranded], 10)
            raise SpansWouldBeLost(
                Message(
                    "Nothing is saved yet, since these marked names are no longer in the text: %(names)s.", names=names
                )
            )
        replace_text(locked, text, step.action, needs_review=has_new_words(locked.state.text, text), drop_stranded=True)
        return True

    description = Message("correcting the text of %(document)s", document=name)
    with take_step(collection, author, description, cause="repair", document=name) as step:
        return step.action if step.change(name, change) else None


def with_line_ends_of(old: str, typed: str) -> str:
    """A browser sends CRLF for every line end. Lines keep the end that they had, and new ones take the first line's."""
    old_lines, old_ends, lines = _LINE_END.split(old)[::2], _LINE_END.findall(old), _LINE_END.split(typed)[::2]
    ends = dict(_kept_ends(old_lines, old_ends, lines)) if len(set(old_ends)) > 1 else {}
    usual = old_ends[0] if old_ends else "\n"
    return "".join(line + ends.get(index, usual) for index, line in enumerate(lines[:-1])) + lines[-1]


def _kept_ends(old_lines: list[str], old_ends: list[str], lines: list[str]) -> Iterator[tuple[int, str]]:
    for _, old_start, old_end, start, end in SequenceMatcher(None, old_lines, lines).get_opcodes():
        yield from zip(range(start, end), old_ends[old_start:old_end], strict=False)
