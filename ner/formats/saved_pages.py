"""The ways in which browsers save a web page: alone, with a folder beside it, or in one file with its pictures."""

import codecs
import re
from collections.abc import Iterable

from ner.errors import UserError
from ner.formats import PAGE_SUFFIXES
from ner.formats.reading import InputFile

#: Of MHTML. Python's parser keeps an object for each line and each part.
MAX_LINES, MAX_PARTS = 2_000_000, 10_000
#: What browsers add to a page's name for its folder, in the languages of their menus.
_FOLDERS = ("_files", ".files", "_fichiers", "-Dateien", "_archivos", "_arquivos", "_ficheiros", "_bestanden")
#: A comment, which declares nothing, or a declaration with the name of the encoding.
_DECLARATION = re.compile(
    rb"""<!--.*?(?:-->|\Z)|<(?:meta\b[^<>]{0,200}?charset|\?xml\b[^<>]{0,50}?encoding)\s*=\s*["']?\s*([\w-]+)""",
    re.IGNORECASE | re.DOTALL,
)
#: Browsers read these names as wider encodings.
_WIDER = {"iso-8859-1": "cp1252", "us-ascii": "cp1252", "gb2312": "gb18030", "gbk": "gb18030"}
_PAGE = re.compile(rb"(\xef\xbb\xbf)?\s*(<\?xml[^>]*>\s*)?<(!doctype html|html)", re.IGNORECASE)


def is_page(file: InputFile) -> bool:
    return starts_as_page(file.content)


def starts_as_page(content: bytes) -> bool:
    return bool(_PAGE.match(content))


def asset_folders(names: Iterable[str]) -> set[str]:
    """The names that the folders of scripts, pictures and frames would have, for the pages among these files."""
    stems = (name.rpartition(".")[0] for name in names if name.lower().endswith(PAGE_SUFFIXES))
    return {stem + ending for stem in stems for ending in _FOLDERS}


def extract_page(content: bytes, label: str) -> tuple[bytes, str]:
    """The main page of a bundle, and the encoding that the bundle gives it, if any."""
    import email
    import plistlib

    try:
        if content.startswith(b"bplist"):
            main = plistlib.loads(content)["WebMainResource"]
            page, encoding = main["WebResourceData"], main.get("WebResourceTextEncodingName", "")
        elif max(content.count(b"\n"), content.count(b"\r")) > MAX_LINES or content.count(b"\n--") > MAX_PARTS:
            raise UserError(
                "%(file)s has more than %(lines)s lines or %(parts)s parts. Save it as HTML only.",
                file=label,
                lines=MAX_LINES,
                parts=MAX_PARTS,
            )
        else:
            parts = email.message_from_bytes(content.removeprefix(codecs.BOM_UTF8)).walk()
            part = next(part for part in parts if part.get_content_type() == "text/html")
            page, encoding = part.get_payload(decode=True), part.get_content_charset("")
    except (LookupError, RecursionError, StopIteration, TypeError, ValueError):
        page = encoding = None
    if not (isinstance(page, bytes) and isinstance(encoding, str)):
        raise UserError("%(file)s holds no web page. Save the page again, or remove this file.", file=label)
    return page, encoding


def declared_encoding(content: bytes, bundled: str = "") -> str | None:
    """As a browser takes it: a byte-order mark counts first, then what the bundle says, then the page's declaration."""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    own = next(filter(None, _DECLARATION.findall(content, 0, 65536)), b"").decode().lower()
    name = bundled.lower() or ("utf-8" if own == "utf-16" else own)
    return _WIDER.get(name, name) if name and not content.startswith(codecs.BOM_UTF8) else None
