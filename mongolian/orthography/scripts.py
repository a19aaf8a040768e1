"""Which of Mongolian's spellings a text is in, and the paper's Latin spelling read as traditional script."""

import re

NNBSP = "\u202f"
VOWEL_SEPARATOR = "\u180e"
SELECTORS = "\u180b\u180c\u180d\u180f"
#: The letters of traditional script, for use inside a character class.
LETTERS = "\u1820-\u1842"

TRADITIONAL = re.compile(f"[{LETTERS}]")
CYRILLIC = re.compile("[\u0400-\u04ff]")
#: ē, p, w, f, k and the letters after it, which no native word has, and r or l at the start.
LOAN_LETTER = re.compile("[\u1827\u182b\u1838-\u1842]|^[\u1837\u182f]")
NATIVE = re.compile(f"[{LETTERS}\u0400-\u04ff]")

# The paper gives U+1829 as `ng`, which `fold` reads alike, and has no examples of U+1838, U+183B or U+183E to U+1842.
_LATIN_LETTERS = "aeiwvouEnNbphgmlsxtdqjyrWfkKczHRLZC"
_LATIN_MARKS = {"_": VOWEL_SEPARATOR, "-": NNBSP, "'": "\u180b", '"': "\u180c", "`": "\u180d"}
_FROM_LATIN = str.maketrans(_LATIN_LETTERS, "".join(map(chr, range(0x1820, 0x1843))))
_MARK = re.compile(
    r"""(?<![\w'"`])(?P<quote>["'])(?P<quoted>[^\n]{1,500}?)(?P=quote)(?![\w'"`])"""
    r"""|(?<=[A-Za-z])['"`]+_?|(?<=[A-Za-z])_|(?<=\S)-(?=[A-Za-z])|(?<= )-(?=[a-z])"""
)
# The spelling has no capitals, and of the letters that it writes with one only these two start a word.
_FOREIGN = re.compile(r"(?<![\w'`])[A-DF-VX-Z][A-Za-z]*")
_FROM_MARKS = str.maketrans(_LATIN_MARKS)


def from_latin(text: str) -> str:
    """The paper's spelling in traditional script, code point for code point. Quotation marks stay what they are."""
    return _MARK.sub(_read_mark, text).translate(_FROM_LATIN)


def _read_mark(match: re.Match[str]) -> str:
    if quote := match["quote"]:
        return quote + _MARK.sub(_read_mark, match["quoted"]) + quote
    return match[0].translate(_FROM_MARKS)


def to_native_script(text: str) -> str:
    """The text in traditional script or Cyrillic, with the same offsets.

    Latin letters are the paper's spelling where the text has no others, except in capitalised foreign words.
    """
    if NATIVE.search(text):
        return text
    letters = list(from_latin(text))
    for word in _FOREIGN.finditer(text):
        letters[word.start() : word.end()] = word[0]
    return "".join(letters)
