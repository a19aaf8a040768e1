"""The file formats of other tools, one module each. They know nothing of projects.

To add one, write its module and list it in `FORMATS`. This module must stay quick to import, as `--help` needs it.
"""

from ner.formats.format import Format
from ner.messages import Message

PAGE_SUFFIXES = (".htm", ".html", ".xhtml")
#: MHTML, and Safari's web archive.
BUNDLE_SUFFIXES = (".mht", ".mhtml", ".webarchive")
WORD_SUFFIXES = (".docx",)
WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")

#: Also the format of any file that no other recognises.
TEXT = Format(
    "text", Message("Plain text"), other_suffixes=(".txt", ".text"), reader="ner.formats.prose.plain:read_file"
)
HTML = Format(
    "html",
    Message("Web page"),
    (*PAGE_SUFFIXES, *BUNDLE_SUFFIXES),
    recogniser="ner.formats.saved_pages:is_page",
    reader="ner.formats.prose.html:read_file",
)
JSONL = Format(
    "jsonl",
    "JSON Lines",
    (".jsonl", ".ndjson", ".json"),
    recogniser="ner.formats.jsonl:is_jsonl",
    reader="ner.formats.jsonl:read_file",
    exports="segments",
    writer="ner.formats.jsonl:write_segments",
    description=Message("One sentence a line, as doccano reads it"),
    options=("split", "tokens", "scheme", "side"),
)
CONLL = Format(
    "conll",
    "CoNLL",
    (".conll", ".conllu", ".bio", ".iob", ".iob2", ".bioes"),
    other_suffixes=(".train", ".dev", ".test"),
    recogniser="ner.formats.conll:is_conll",
    heuristic=True,
    reader="ner.formats.conll:read_file",
    exports="segments",
    writer="ner.formats.conll:write_segments",
    description=Message("One word a line, for spaCy and most other tools"),
    options=("split", "scheme", "side"),
)
#: The collections' own format, which the server copies in and out as whole folders.
BRAT = Format(
    "brat",
    "Brat",
    (".ann", ".a1", ".a2", ".conf"),
    exports="documents",
    description=Message("Text and annotation files, with relations and notes"),
    options=("split",),
)

FORMATS = (TEXT, HTML, JSONL, CONLL, BRAT)
