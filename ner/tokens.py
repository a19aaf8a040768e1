"""Words and punctuation, in any script."""

import regex

from ner.spans import Bounds

#: Combining marks and joiners stay inside a word; a byte-order mark or a zero-width space is no token.
TOKEN = regex.compile(r"\w+|[^\w\s\ufeff\u200b]")


def tokenise(text: str) -> list[Bounds]:
    return [match.span() for match in TOKEN.finditer(text)]
