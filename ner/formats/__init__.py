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
    description=Message("One sentence or record a line, for Python programs"),
    options=("split", "tokens", "scheme", "side"),
    holds_records=True,
)
DOCCANO = Format(
    "doccano",
    "doccano",
    (".jsonl",),
    exports="segments",
    writer="ner.formats.jsonl:write_for_doccano",
    description=Message("JSON Lines, with offsets as doccano counts them"),
    options=("split", "side"),
    holds_records=True,
)
LABEL_STUDIO = Format(
    "label-studio",
    "Label Studio",
    (".json",),
    recogniser="ner.formats.tools.label_studio:is_label_studio",
    shares_suffix=True,
    reader="ner.formats.tools.label_studio:read_file",
    exports="segments",
    writer="ner.formats.tools.label_studio:write_segments",
    description=Message("Tasks with their annotations, in JSON"),
    options=("split", "side"),
    holds_records=True,
)
WEBANNO = Format(
    "webanno",
    "WebAnno TSV (INCEpTION)",
    other_suffixes=(".tsv",),
    recogniser="ner.formats.tools.webanno:is_webanno",
    reader="ner.formats.tools.webanno:read_file",
)
WORD = Format("word", "Word", WORD_SUFFIXES, reader="ner.formats.office:read_word")
ARTICLES = Format(
    "articles",
    Message("Table of articles"),
    other_suffixes=(".csv", ".tsv", ".tab"),
    recogniser="ner.formats.prose.articles:is_articles",
    heuristic=True,
    one_language=True,
    reader="ner.formats.prose.articles:read_file",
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

FORMATS = (TEXT, WORD, HTML, JSONL, CONLL, DOCCANO, LABEL_STUDIO, WEBANNO, ARTICLES, BRAT)
