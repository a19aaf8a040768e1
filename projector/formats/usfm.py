"""The verses of USFM, the markup in which Bible translators work."""

import re

import regex

from ner.errors import UserError
from ner.formats.labelled import Labelled, lines_of
from ner.formats.reading import InputFile
from projector.formats.books import book_code
from projector.formats.references import NUMBERS, Reference, VerseText

_MARKER = re.compile(r"\\\+?([a-zA-Z][a-zA-Z0-9_-]*)?(\*|[ \t]?)")
#: Attributes follow a bar, perhaps over several lines: `\w grace|strong="G5485"\w*`, or `\w grace|gracious\w*` in the
#: markers that have a default one. Any other bar is text, as some scripts end their sentences with it.
_ATTRIBUTES = re.compile(
    r"\|[^\\|]*+(?=\\\+?(?:w[agh]?|rb|xt|jmp|ref|k|tl|wl)?\*)"
    r'|\|(?:\s*+[\w-]++ ?= ?"[^\\"]{0,2000}+")++(?:\s*+(?=\\\+?[\w-]*\*))?'
)
_NUMBERS = re.compile(rf"\s*{NUMBERS}\.?(?!\d)")
#: What stands between one of these and its closing marker is not the verse: notes, figures and sidebars.
_NOTES = frozenset(["f", "fe", "ef", "efe", "x", "ex", "fig", "esb"])
#: Nor are these: other numberings, references, a note's caller. One that is never closed ends at the next marker.
_LABELS = frozenset(["rq", "ca", "va", "vp", "cat", "fm"])
#: Paragraphs that are not scripture: titles, headings, introductions and remarks. In `\s5`, 5 only marks a chunk.
_NOT_SCRIPTURE = re.compile(
    r"s[1-4]?|(?:ide|usfm|sts|rem|h|toca?|mte?|ms|mr|sr|sp|sd|r|d|qa|qd|cl|cp|cd|lit|periph|restore|i[^t]\w*)\d?"
)
_PARAGRAPH = re.compile(
    r"s5|(?:p|m|po|pr|cls|pm[ocr]?|pi|mi|nb|pc|ph|b|q|qr|qc|qm|lh|li|lf|lim|tr|t[hc][rc]?)\d?(?:-\d)?"
)
#: Front matter, glossaries and the like, which may quote verses.
_PERIPHERAL = re.compile(r"FRT|INT|BAK|OTH|CNC|GLO|TDX|NDX|XX[A-G]")
_SPACES = re.compile(r"[ \t]{2,}|\t")
#: Stands where a note was, until it is known whether the words on either side need a space between them.
_GAP = "\0"
_GAP_IN_WORDS = re.compile(r"(?:(?<=\w)|(?<=\w[,;:.!?]))\0+(?=\w)")
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]")
_NO_TEXT = Labelled("")


def is_usfm(file: InputFile) -> bool:
    return bool(re.search(r"(?:^|\r)[ \t]*\\(id|c|v) ", file.text()[:5000], re.MULTILINE))


def read_file(file: InputFile) -> list[VerseText]:
    """Each verse on one line, without notes, headings or markers. A file may hold several books."""
    parser = Parser(file.label)
    text = _ATTRIBUTES.sub(lambda found: "\0" * found[0].count("\n"), "\n".join(lines_of(file.text())))
    for line in text.split("\n"):
        # The line ends inside attributes still count, so that errors name the right line.
        parser.line += 1
        first, *rest = _MARKER.split(line.replace("\0", "").replace("//", " ").replace("~", "\xa0"))
        parser.add_text(f" {first}")
        for marker, ending, words in zip(rest[::3], rest[1::3], rest[2::3], strict=True):
            parser.read_marker(marker or "", ending == "*", words)
        parser.line += line.count("\0")
    return parser.verses()


class Parser:
    """Collects verses from markers and the words between them. USX has the same markers."""

    def __init__(self, label: str) -> None:
        self.line = 0
        self._verses: list[tuple[VerseText, list[str]]] = []
        self._file, self._book, self._chapter = label, "", 1
        self._pieces: list[str] | None = None
        #: The note whose end we wait for, and whether we are in a paragraph that is not scripture.
        self._note, self._outside_scripture = "", False
        #: A label that has just been opened, and its words, which are the verse's after all unless it is closed next.
        self._label, self._label_words = "", ""

    def verses(self) -> list[VerseText]:
        self._end_label(closed=False)
        return [
            verse._replace(content=Labelled(_clean("".join(pieces)), unlabelled=True))
            for verse, pieces in self._verses
            if not _PERIPHERAL.fullmatch(verse.reference.book)
        ]

    def read_marker(self, marker: str, closes: bool, words: str = "") -> None:
        """Take a marker, and the words up to the next."""
        if self._label:
            self._end_label(closed=closes and marker == self._label)
        if closes or marker == "esbe":
            self._note = "" if self._note in (marker, marker[:3]) else self._note
        elif marker in ("id", "c", "v"):
            self._note, self._outside_scripture = "", False
            words = self._start_unit(marker, words)
        elif _PARAGRAPH.fullmatch(marker) and self._note != "esb":
            # A note that was never closed ends with its paragraph or its verse.
            self._note, self._outside_scripture, words = "", False, f" {words}"
            self._pieces = None if self._is_in_title() else self._pieces
        elif not self._note:
            self._open(marker)
        self.add_text(words)

    def add_text(self, words: str) -> None:
        if self._label:
            self._label_words += words
        elif self._pieces is not None and not (self._note or self._outside_scripture):
            self._pieces.append(words)

    def _open(self, marker: str) -> None:
        if marker in _NOTES:
            self.add_text(_GAP)
            self._note = marker
        elif marker in _LABELS:
            self._label = marker
        elif marker == "d" and self._book == "PSA" and (self._pieces is None or self._is_in_title()):
            self._outside_scripture = False
            self._start_verse(0, 0, is_title=True)
        elif _NOT_SCRIPTURE.fullmatch(marker):
            self._outside_scripture = True

    def _end_label(self, closed: bool) -> None:
        words, self._label, self._label_words = self._label_words, "", ""
        self.add_text(_GAP if closed else words)

    def _is_in_title(self) -> bool:
        return bool(self._verses) and self._verses[-1][0].is_title and any(map(str.strip, self._verses[-1][1]))

    def _start_unit(self, marker: str, words: str) -> str:
        """Go to a book, a chapter or a verse, and return the words after its number."""
        self._pieces = None
        if marker == "id":
            self._book, self._chapter = book_code(words.strip()[:3]), 1
            return ""
        if not (numbers := _NUMBERS.match(words)):
            raise UserError(
                "%(file)s, line %(line)d, has no number after %(marker)s. Add it.",
                file=self._file,
                line=self.line,
                marker=f"\\{marker}",
            )
        if marker == "c":
            self._chapter = int(numbers[1])
        else:
            self._start_verse(int(numbers[1]), int(numbers[2] or 0))
        return words[numbers.end() :]

    def _start_verse(self, first: int, last: int, is_title: bool = False) -> None:
        self._pieces = []
        reference = Reference(self._book, self._chapter, first, max(first, last))
        self._verses.append((VerseText(reference, _NO_TEXT, self._file, self.line, is_title), self._pieces))


def _clean(text: str) -> str:
    """A note between two words parts them, unless their script is written without spaces."""
    if _GAP in text:
        text = _GAP_IN_WORDS.sub(_space_between, text).replace(_GAP, "")
    return _SPACES.sub(" ", text).strip(" \xa0")


def _space_between(gap: re.Match[str]) -> str:
    return "" if _UNSPACED.match(gap.string, gap.end()) else " "
