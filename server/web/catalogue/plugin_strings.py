"""The plugin's texts in another language, for its scripts to look up."""

from functools import cache

from babel.messages.extract import extract_from_file

from brat_plugin.install import STATIC
from ner.errors import UserError
from server.web.catalogue.languages import LANGUAGES, language_for, translations


@cache
def plugin_messages() -> list[str]:
    """Every text that the scripts mark with `_()`."""
    found = (row[1] for path in STATIC.rglob("*.js") for row in extract_from_file("javascript", path))
    return sorted({message for message in found if isinstance(message, str)})


def plugin_strings(language: str) -> dict[str, str]:
    """Those of the texts that read differently in the language."""
    if not (code := language_for(language)):
        raise UserError(
            "There is no translation into `%(language)s`. Choose one of: %(known)s.", language=language, known=LANGUAGES
        )
    translate = translations(code).gettext
    return {message: text for message in plugin_messages() if (text := translate(message)) != message}
