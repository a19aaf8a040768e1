"""Sentences from below the web, in the annotator's language: the suggesters' reasons, and refusals.

The code that writes them knows nothing of languages, and the ledger keeps their English. So a sentence is matched
against the forms listed here, and one that is not among them stays English.
"""

import re

from flask_babel import get_locale

from server.faults import explain
from server.web.languages import translations


def N_(message: str) -> str:
    """Mark a text for Babel without translating it yet."""
    return message


#: The first that fits counts. What stands for `grounds` is a reason itself.
REASONS = (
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
#: Those that an annotator can meet.
REFUSALS = (
    N_("The text has changed, and “%(words)s” is no longer where it was."),
    N_("Somebody else has removed “%(words)s” meanwhile."),
    N_("Somebody else has corrected “%(words)s” meanwhile."),
    N_("Somebody else has changed “%(words)s” meanwhile."),
    N_("Somebody else has marked “%(words)s” meanwhile."),
    N_("The text has changed since it was shown, so nothing was saved. Read it again first."),
    N_("The server cannot read this request. Reload the page."),
    N_("New suggestions have just arrived. Review them, then finish the document."),
    N_("In %(file)s, “%(words)s” takes part in %(link)s. Delete that in Brat first."),
    N_("That span is no longer in %(file)s: somebody else has removed it."),
    N_("`%(type)s` is not a type of %(name)s. Declare it in annotation.conf first."),
    N_("%(bounds)s is not a stretch of words in %(file)s. Select them again."),
    N_("That part of %(file)s has been changed since, so it cannot be undone. Correct it by hand."),
    N_("%(file)s is done. Reopen it first."),
    N_("There is no document %(file)s. Check its name."),
    N_("There is no folder “%(name)s” that this account may open. Choose one from the list, or ask a lead."),
    N_("Something keeps writing %(file)s. Try again when it has finished."),
    N_("%(file)s cannot be read (%(cause)s). Mend that."),
    N_("%(file)s cannot be written (%(cause)s). It is unchanged; mend that."),
    N_("%(file)s was not saved: %(cause)s. Tell the lead, then repeat the edit."),
    N_("The disk that holds the project's state is full. Free some space; nothing was lost."),
    N_("The ledger cannot be used: %(cause)s. Check the project's `state` folder; the .ann files are unharmed."),
    N_("The server is stopping, so nothing was changed. Try again when it is back."),
    N_("Brat stopped during this request, and nothing was changed. See %(file)s."),
    N_(
        "Brat took more than %(count)s seconds and was stopped; nothing was changed. "
        "Try a simpler search or a shorter document."
    ),
    N_("A password needs %(least)s to %(most)s characters. Choose another."),
    N_(
        "The project's state/accounts.json is damaged, so nobody can sign in. "
        "Restore it from a backup, or delete it and run `brat-assist user add`."
    ),
)
_PATTERNS = {
    form: re.compile(re.sub(r"%\\\((\w+)\\\)s", r"(?P<\1>.{1,200})", re.escape(form))) for form in REASONS + REFUSALS
}


def translated(sentence: str, language: str) -> str:
    """The sentence with its own words translated, and the names and types in it as they are."""
    for form, pattern in _PATTERNS.items():
        if match := pattern.fullmatch(sentence):
            values = match.groupdict()
            if "grounds" in values:
                values["grounds"] = translated(values["grounds"], language)
            return translations(language).gettext(form) % values
    return sentence


def worded(error: Exception) -> str:
    """A refusal or a fault of the machine, in the language of the request."""
    return translated(explain(error), str(get_locale()))
