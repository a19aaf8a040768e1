"""The suggesters' reasons in the annotator's language.

Suggesters know nothing of languages, and the ledger keeps their English. So a reason is matched against the forms
listed here, and one that is not among them stays English.
"""

import re
from collections.abc import Callable


def N_(message: str) -> str:
    """Mark a text for Babel without translating it yet."""
    return message


#: The first that fits counts. What stands for `grounds` is a reason itself.
_FORMS = (
    N_("from %(name)s (itself a suggestion): %(grounds)s"),
    N_("from %(name)s: %(grounds)s"),
    N_("%(grounds)s, together in %(count)s verses"),
    N_("together in %(count)s verses"),
    N_("same spelling"),
    N_("similar spelling"),
    N_("the words around it match"),
    N_("a likely word in a likely place"),
    N_("stands for %(name)s elsewhere"),
    N_("marked elsewhere in the translation"),
    N_("marked elsewhere in the source"),
    N_("on the lead's list of names"),
    N_("This name has been marked as %(type)s once."),
    N_("This name has been marked as %(type)s before."),
    N_("This name has been marked as %(type)s %(count)s times."),
    N_("Its spelling and the words around it are like those of other %(type)s names."),
    N_("It occurs in much the same verses as source names of type %(type)s."),
    N_("listed as a person"),
    N_("listed as a place"),
    N_("listed as an organisation"),
    N_("listed as %(type)s"),
    N_("a given name and a surname"),
    N_("an initial and a name"),
    N_("before a word for a kind of place"),
    N_("quoted before a word for a firm"),
)
_PATTERNS = {form: re.compile(re.sub(r"%\\\((\w+)\\\)s", r"(?P<\1>.{1,200})", re.escape(form))) for form in _FORMS}


def translated(reason: str, translate: Callable[[str], str]) -> str:
    """The reason with its own words translated, and the names and types in it as they are."""
    for form, pattern in _PATTERNS.items():
        if match := pattern.fullmatch(reason):
            values = match.groupdict()
            if "grounds" in values:
                values["grounds"] = translated(values["grounds"], translate)
            return translate(form) % values
    return reason
