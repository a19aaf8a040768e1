"""Brat's client as we serve it: patched where it takes a name for markup, or for part of an address."""

import re
from functools import cache
from pathlib import Path

from brat_plugin.host.process import PAGE
from ner.errors import UserError

#: The page of Comparison mode, which shows a document of two collections side by side.
COMPARISON_PAGE = "diff.xhtml"
_ESCAPED = r"+ Util.escapeHTML(String(\1)) +"
#: For each file, patterns and what takes their place. Brat's own files are never changed.
PATCHES = {
    # The reading view needs none of Brat's scripts, which are most of a first visit, so the plugin starts them.
    PAGE: [(r"(?s)head\.js\(.*dispatcher\.post\('init'\);\s*\}\);", r"window.startBrat = function() { \g<0> };")],
    # The list of documents puts names into attributes.
    "client/src/util.js": [(r"var escapeHTML = function\(str\) \{", r"\g<0> return escapeHTMLandQuotes(str);")],
    "client/src/visualizer.js": [
        (r"\$svg\.append\('<!-- document: .*", ""),
        # The plugin finds the direction of each document. Brat knows only that of a whole collection.
        (r"var rtlmode = false", r"\g<0>, rtlConfigured = false"),
        (r"(?<=rtlmode = )textDirection == 'rtl'", r"rtlConfigured = \g<0>"),
        (
            r"dispatcher\.post\('newSourceData', \[sourceData\]\);",
            r"\g<0> rtlmode = rtlConfigured || !!sourceData.rightToLeft;",
        ),
        # Messages about a faulty .ann quote IDs, words and the document's name.
        (r"(?<=' )\+ (data\.document|mod\[\d\]|attr\[\d\]|eventDesc\.id|role\.targetId|fragment\.text) \+", _ESCAPED),
        (r"(?:(?<='Annotation ' )|(?<=from normalization ' ))\+ (target|id) \+", _ESCAPED),
    ],
    "client/src/visualizer_ui.js": [
        # It quotes the account's name, and covers the text of every document that is opened from the dashboard.
        (r"dispatcher\.post\('messages', \[\[\['Welcome back.*", ""),
        (r"Util\.paramArray\(match\w*\)", r"Util.escapeHTML(String(\g<0>))"),
        (r"""(?<=data-doc="' \+ )docname""", "CSS.escape(docname)"),
        # Its list of documents refuses a name with a question mark.
        (r"(?<=\(\[\^\\/)\?(?=\]\*\)\$/)", ""),
    ],
    # A name's own `?`, `#` and `%` stay encoded in the address until that has been split.
    "client/src/url_monitor.js": [
        (r"(?<=url_hash = )this\.collection \+ this\.document", r"encodeURIComponent(\g<0>).replace(/%2F/g, '/')"),
        (r"hash = decodeURIComponent\(hash\);", ""),
        (r"pathAndArgs\[0\] \|\| ''", r"decodeURIComponent(\g<0>)"),
    ],
    COMPARISON_PAGE: [
        (r'jquery-theme/jquery-ui"', 'jquery-theme/jquery-ui.css"'),
        # The plugin listens to it, as on the main page.
        (r"var dispatcher =", "window.dispatcher ="),
        (r"args\.diff\[0\]\[0\]", "args.diff[0].join('~')"),
        (r"\[\[ diffColl \]\]", "[encodeURIComponent(diffColl).split('~')]"),
        # The Content Security Policy knows a script by its bytes, which an XML entity would change.
        (r"&lt;collection&gt;", "COLLECTION"),
    ],
    # The labels of attributes.
    "client/src/annotator_ui.js": [
        (r"Util\.escapeQuotes\(", "Util.escapeHTML("),
        (r"\$widget\.attr\('data-bare'\)", r"Util.escapeHTML(\g<0>)"),
    ],
}


def apply_patches(path: str, script: str) -> str:
    """The script or page at that path of Brat's tree, patched. Raises `UserError` if a patch matches nothing."""
    for pattern, replacement in PATCHES[path]:
        script, matches = re.subn(pattern, replacement, script)
        if not matches:
            raise UserError(
                "This version of Brat is not supported: its %(file)s has nothing that matches %(pattern)s.",
                file=path,
                pattern=pattern,
                terminal="Use the Brat that is installed with brat-assist.",
            )
    return script


@cache
def check_patches(root: Path) -> None:
    """Refuse a Brat that cannot be patched, before a browser asks for its scripts and is left with a blank page."""
    for path in PATCHES:
        apply_patches(path, (root / path).read_text("utf-8"))
