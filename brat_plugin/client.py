"""Brat's scripts as we serve them: mended where they take a name from a file or a link for markup."""

import re

_ESCAPED = r"+ Util.escapeHTML(String(\1)) +"
#: For each script, patterns and what takes their place. Brat's own files are never changed.
MENDS = {
    # The list of documents puts names into attributes.
    "client/src/util.js": [(r"var escapeHTML = function\(str\) \{", r"\g<0> return escapeHTMLandQuotes(str);")],
    "client/src/visualizer.js": [
        (r"\$svg\.append\('<!-- document: .*", ""),
        # Messages about a faulty .ann quote IDs, words and the document's name.
        (r"(?<=' )\+ (data\.document|mod\[\d\]|attr\[\d\]|eventDesc\.id|role\.targetId|fragment\.text) \+", _ESCAPED),
        (r"(?:(?<='Annotation ' )|(?<=from normalization ' ))\+ (target|id) \+", _ESCAPED),
    ],
    "client/src/visualizer_ui.js": [
        # It quotes the account's name, and covers the text of every document that is opened from the dashboard.
        (r"dispatcher\.post\('messages', \[\[\['Welcome back.*", ""),
        (r"Util\.paramArray\(match\w*\)", r"Util.escapeHTML(String(\g<0>))"),
        (r"""(?<=data-doc="' \+ )docname""", "CSS.escape(docname)"),
    ],
    # The labels of attributes.
    "client/src/annotator_ui.js": [
        (r"Util\.escapeQuotes\(", "Util.escapeHTML("),
        (r"\$widget\.attr\('data-bare'\)", r"Util.escapeHTML(\g<0>)"),
    ],
}


def mended(path: str, script: str) -> str:
    """The script at that path of Brat's tree."""
    for pattern, replacement in MENDS[path]:
        script = re.sub(pattern, replacement, script)
    return script
