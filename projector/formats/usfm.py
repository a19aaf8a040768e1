"""The verses of USFM, the markup in which Bible translators work."""

import re

from ner.errors import UserError
from ner.formats.labelled import Labelled, lines_of
from ner.formats.reading import InputFile
from projector.formats.references import NUMBERS, Reference, VerseText, book_code

_MARKER = re.compile(r"\\\+?([a-zA-Z][a-zA-Z0-9-]*)?(\*|[ \t]?)")
_NUMBERS = re.compile(rf"\s*{NUMBERS}\.?(?!\d)")
#: What stands between one of these and its closing marker is not the verse: notes, figures, other numberings.
_NOTES = frozenset(["f", "fe", "ef", "x", "ex", "fig", "rq", "ca", "va", "vp", "cat", "fm"])
#: Paragraphs that are not scripture: titles, headings, introductions, remarks and sidebars.
_NOT_SCRIPTURE = re.compile(
    r"(?:ide|usfm|sts|rem|h|toca?|mte?|ms|mr|s|sr|sp|sd|r|d|qa|qd|cl|cp|cd|lit|periph|restore|i[^t]\w*)\d?"
)
_PARAGRAPH = re.compile(r"(?:p|m|po|pr|cls|pm[ocr]?|pi|mi|nb|pc|ph|b|q|qr|qc|qm|lh|li|lf|lim|tr|t[hc][rc]?)\d?")
_SPACES = re.compile(r"[ \t]{2,}|\t")


def is_usfm(file: InputFile) -> bool:
    return bool(re.search(r"(?:^|\r)[ \t]*\\(id|c|v) ", file.text()[:5000], re.MULTILINE))


def read_file(file: InputFile) -> list[VerseText]:
    """Each verse on one line, without notes, headings or markers. A file may hold several books."""
    parser = _Parser(file.label)
    for parser.line, line in enumerate(lines_of(file.text()), 1):
        first, *rest = _MARKER.split(line)
        parser.add_text(f" {first}")
        for marker, ending, words in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
            parser.read_marker(marker or "", ending == "*", words)
    texts = (_SPACES.sub(" ", "".join(pieces).replace("//", " ")) for _, _, pieces in parser.verses)
    return [
        VerseText(reference, Labelled(verse.replace("~", "\xa0").strip(" \xa0"), unlabelled=True), file.label, line)
        for (reference, line, _), verse in zip(parser.verses, texts, strict=True)
    ]


class _Parser:
    def __init__(self, label: str) -> None:
        self.line = 0
        self.verses: list[tuple[Reference, int, list[str]]] = []
        self._label, self._book, self._chapter = label, "", 1
        self._pieces: list[str] | None = None
        #: The marker whose end we wait for, and whether we are in a paragraph that is not scripture.
        self._note, self._outside_scripture = "", False

    def read_marker(self, marker: str, closes: bool, words: str) -> None:
        """Take a marker, and the words up to the next."""
        if closes:
            self._note = "" if marker == self._note else self._note
        elif marker in ("id", "c", "v"):
            # A note that was never closed ends with its verse.
            self._note, self._outside_scripture = "", False
            words = self._start_unit(marker, words)
        elif marker == "esbe":
            self._note = ""
        elif self._note:
            return
        elif marker in _NOTES or marker == "esb":
            self._note = marker
        elif _PARAGRAPH.fullmatch(marker):
            self._outside_scripture, words = False, f" {words}"
        elif _NOT_SCRIPTURE.fullmatch(marker):
            self._outside_scripture = True
        # Attributes, as in `\w grace|strong="G5485"\w*`, follow a bar.
        self.add_text(words if closes or marker == "v" or _PARAGRAPH.fullmatch(marker) else words.partition("|")[0])

    def add_text(self, words: str) -> None:
        if self._pieces is not None and not (self._note or self._outside_scripture):
            self._pieces.append(words)

    def _start_unit(self, marker: str, words: str) -> str:
        """Go to a book, a chapter or a verse, and return the words after its number."""
        self._pieces = None
        if marker == "id":
            self._book, self._chapter = book_code(words.strip()[:3]), 1
            return ""
        if not (numbers := _NUMBERS.match(words)):
            raise UserError(
                "%(file)s, line %(line)d, has no number after %(marker)s. Add it.",
                file=self._label,
                line=self.line,
                marker=f"\\{marker}",
            )
        first = int(numbers[1])
        if marker == "c":
            self._chapter = first
        else:
            self._pieces = []
            reference = Reference(self._book, self._chapter, first, max(first, int(numbers[2] or 0)))
            self.verses.append((reference, self.line, self._pieces))
        return words[numbers.end() :]
