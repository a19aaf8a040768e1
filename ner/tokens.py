"""Words and punctuation, in any script."""

import regex

from ner.spans import Bounds

#: The scripts that are written without spaces. Each of their characters is a token, since no dictionary is at hand.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
#: Combining marks and joiners stay inside a word; a byte-order mark or a zero-width space is no token.
TOKEN = regex.compile(rf"[^\W{UNSPACED}]+|\w\p{{M}}*|[^\w\s\ufeff\u200b]")


def tokenise(text: str) -> list[Bounds]:
    return [match.span() for match in TOKEN.finditer(text)]
