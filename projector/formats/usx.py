"""The verses of USX, the XML form of USFM in which the Digital Bible Library gives out translations."""

import re

from lxml import etree

from ner.errors import UserError
from ner.formats.reading import InputFile
from projector.formats.references import VerseText
from projector.formats.usfm import Parser

#: The marker that each element stands for, if its `style` need not say so, and the attribute with what follows it.
_UNITS = {"book": ("id", "code"), "chapter": ("c", "number"), "verse": ("v", "number")}
_MARKERS = {"figure": "fig", "sidebar": "esb", "optbreak": "b"}
_WHITE_SPACE = re.compile(r"[ \t\r\n]+")


def is_usx(file: InputFile) -> bool:
    return bool(re.search(rb"<usx[\s>]", file.content[:500]))


def read_file(file: InputFile) -> list[VerseText]:
    """Entities that the file defines are not expanded, and nothing is fetched."""
    xml = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    try:
        root = etree.fromstring(file.content.lstrip(), xml)
    except etree.XMLSyntaxError as error:
        raise UserError(
            "%(file)s, line %(line)d, is not valid XML. Export or download it again.",
            file=file.label,
            line=error.lineno or 1,
            terminal=f"({error.msg})",
        ) from None
    parser = Parser(file.label)
    for event, element in etree.iterwalk(root, ("start", "end")):
        marker = _MARKERS.get(element.tag) or element.get("style") or ""
        if event == "end":
            parser.read_marker(marker, True, _words(element.tail))
        elif element.tag in _UNITS:
            marker, attribute = _UNITS[element.tag]
            parser.line = element.sourceline
            if not element.get("eid"):
                parser.read_marker(marker, False, element.get(attribute, ""))
        elif isinstance(element.tag, str):
            parser.read_marker(marker, False, _words(element.text))
    return parser.verses()


def _words(text: str | None) -> str:
    return _WHITE_SPACE.sub(" ", text or "")
