"""Turning the bytes of a user's file into text, and refusing by name what is no text."""

import codecs
import re
from collections.abc import Sequence
from functools import lru_cache

from ner.errors import UserError
from ner.messages import Message, Value, first_few
from ner.runtime.files import decode

#: What Notepad and Excel write in western Europe and Africa, in Mongolia and Russia, and in China.
_CODE_PAGES = ("utf_16", "utf_32", "utf_16_le", "utf_16_be", "cp1252", "cp1251", "gb18030")
#: What Windows Explorer writes the names of a ZIP's files in, in the same places.
_DOS_CODE_PAGES = ("cp850", "cp866", "gb18030")
#: Text in these is valid UTF-8 too.
_SEVEN_BIT = ("iso-2022", "utf-7")
_ADVICE = Message(
    "Save it as UTF-8.",
    terminal="Or import it apart from other encodings, with `--encoding cp1251` or the like.",
    page=Message("Or choose its encoding in the preview."),
)
_AS_WORD = Message("Open it in Word or LibreOffice, and save it as .docx or as plain text.")
_COPY_TEXT = Message("Copy its text into a Word or plain text file, and check the letters.")
_TYPE_TEXT = Message("Type its text into a Word or plain text file.")
_AS_TEXT = Message("Save its content as .docx, .xlsx or plain text.")
#: How each kind of file starts, what it is, and what to do with it.
_OTHER_KINDS = (
    (rb"\s*%PDF-", Message("a PDF file"), _COPY_TEXT),
    (rb"(\xef\xbb\xbf)?\s*\{\\rtf", Message("an RTF file"), _AS_WORD),
    (rb"\xd0\xcf\x11\xe0", Message("an old or password-protected Office file, such as .doc"), _AS_WORD),
    (rb"PK\x03\x04.{26}mimetypeapplication/vnd.oasis.opendocument.text", Message("an OpenDocument text"), _AS_WORD),
    (rb"PK\x03\x04.{26}mimetypeapplication/epub", Message("an EPUB book"), _COPY_TEXT),
    (rb"PK\x03\x04", Message("a packed file, such as a ZIP archive or a presentation"), _AS_TEXT),
    (rb"Rar!\x1a|7z\xbc\xaf|\xfd7zXZ|BZh\d1AY", Message("an archive other than ZIP"), Message("Unpack it first.")),
    (rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP", Message("a picture"), _TYPE_TEXT),
    (rb"ID3[\2-\4]|OggS\0|RIFF....WAVE|\0...ftyp", Message("a recording"), _TYPE_TEXT),
    (rb"PAR1\x15|ARROW1\0", Message("a Parquet or Arrow table"), Message("Save it as JSON Lines.")),
)


def read_text(content: bytes, label: Value) -> tuple[str, str]:
    """The text without a byte-order mark, and the encoding that it was in. `label` names the file in errors."""
    encoding = detect_encoding(content, label)
    return decode_as(content, label, encoding).lstrip("\ufeff"), encoding


def detect_encoding(content: bytes, label: Value, declared: str = "") -> str:
    """A web page's `declared` encoding counts unless the bytes are UTF-8: editors convert a page and leave its head."""
    _refuse_other_kinds(content, label)
    # UTF-16 with no byte-order mark can be valid UTF-8, but has a zero byte in every space.
    may_be_utf8 = content.count(b"\0") <= max(1, len(content) // 100) and not declared.startswith(_SEVEN_BIT)
    if content.startswith(codecs.BOM_UTF8) or (may_be_utf8 and _is_utf8(content)):
        return "utf-8"
    return declared or _likeliest_encoding(content, _CODE_PAGES)


def file_name_encoding(names: bytes) -> str:
    """Of the names in an archive, joined by spaces."""
    return "utf-8" if _is_utf8(names) else _likeliest_encoding(names + b" ", _DOS_CODE_PAGES)


def decode_as(content: bytes, label: Value, encoding: str) -> str:
    """The exact text, with its line ends and any UTF-8 byte-order mark."""
    _refuse_other_kinds(content, label)
    try:
        text = decode(content, label, encoding, _ADVICE)
        if encoding != "utf-8":
            text.encode()  # UTF-7 can spell half of a character.
    except (LookupError, ValueError):
        raise UserError(
            "%(file)s cannot be read in the encoding `%(encoding)s`. %(advice)s",
            file=label,
            encoding=encoding,
            advice=_ADVICE,
        ) from None
    if "\0" in text:
        raise UserError(
            "%(file)s holds NUL characters, so it is not %(encoding)s text. %(advice)s",
            file=label,
            encoding=encoding.upper(),
            advice=_ADVICE,
        )
    return text


def encoding_note(encoding: str, labels: Sequence[Value]) -> Message:
    return Message(
        "Read as %(encoding)s, not UTF-8: %(files)s. Check the letters.", encoding=encoding, files=first_few(labels, 3)
    )


def _is_utf8(content: bytes) -> bool:
    """Also where it is damaged in places: that must be refused with its line, and not read as another encoding."""
    text = content.decode(errors="replace")
    if not (damaged := text.count("\ufffd") - content.count("\ufffd".encode())):
        return True
    return len(text) - len(text.encode("ascii", "ignore")) >= 3 * damaged


@lru_cache(maxsize=1)
def _likeliest_encoding(content: bytes, candidates: tuple[str, ...]) -> str:
    from charset_normalizer import from_bytes

    # The library judges a few words far better when they are repeated.
    sample = content * 8 if len(content) < 500 else content
    best = from_bytes(sample, cp_isolation=[*candidates], threshold=1, preemptive_behaviour=False).best()
    return codecs.lookup(best.encoding).name if best else "utf-8"


def _refuse_other_kinds(content: bytes, label: Value) -> None:
    for signature, kind, advice in _OTHER_KINDS:
        if re.match(signature, content[:200], re.DOTALL):
            raise UserError(
                "%(file)s is %(kind)s, which cannot be read here. %(advice)s", file=label, kind=kind, advice=advice
            )
